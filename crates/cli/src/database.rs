//! The connection to PostgreSQL.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use hbsig::store::PostgresStore;
use zeroize::Zeroizing;

/// The store that the connection string in `variable` names.
///
/// Neither the string nor the variable's name is ever shown: either may hold a password.
pub fn store(variable: &OsStr) -> Result<PostgresStore> {
    let text = std::env::var(variable).ok().filter(|text| !text.trim().is_empty());
    let text = Zeroizing::new(text.context(
        "the variable of --database-env is not set; give its name, and never the connection string",
    )?);
    Ok(PostgresStore::open(&text)?)
}

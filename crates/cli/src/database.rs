//! The connection to PostgreSQL.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use hbsig::store::PostgresStore;
use hbsig::store::client::Config;
use hbsig::store::client::config::SslMode;
use native_tls::{Certificate, TlsConnector};
use postgres_native_tls::MakeTlsConnector;
use zeroize::Zeroizing;

use crate::input::read_start;
use crate::output::show;

/// The store that the connection string in `variable` names.
///
/// Neither the string nor the variable's name is ever shown: either may hold a password.
pub fn store(variable: &OsStr) -> Result<PostgresStore> {
    let text = std::env::var(variable).ok().filter(|text| !text.trim().is_empty());
    let text = Zeroizing::new(text.context(
        "the variable of --database-env is not set; give its name, and never the connection string",
    )?);
    // The client knows no `verify-full`, and its `require` verifies as much.
    let text = Zeroizing::new(text.trim().replace("sslmode=verify-full", "sslmode=require"));
    let config: Config = text.parse().map_err(|_| {
        anyhow!(
            "the variable of --database-env holds no connection string that can be read; sslmode is \
             disable, prefer, require or verify-full, and PGSSLROOTCERT names the root certificates"
        )
    })?;
    let (timeout, tls) = (config.get_connect_timeout().copied(), connector(config.get_ssl_mode())?);
    let store = PostgresStore::with_config(config, MakeTlsConnector::new(tls));
    Ok(timeout.into_iter().fold(store, PostgresStore::timeout))
}

fn connector(mode: SslMode) -> Result<TlsConnector> {
    let mut builder = TlsConnector::builder();
    // A client that would go on without TLS gains nothing by refusing a certificate.
    builder.danger_accept_invalid_certs(mode == SslMode::Prefer);
    if let Some(path) =
        std::env::var_os("PGSSLROOTCERT").filter(|path| !path.is_empty() && path != "system")
    {
        let name = || format!("PGSSLROOTCERT {}", show(Path::new(&path)));
        let pem = read_start(Path::new(&path), 4 << 20).context("PGSSLROOTCERT")?;
        let roots =
            Certificate::stack_from_pem(hbsig::decode_text(&pem).as_bytes()).with_context(name)?;
        ensure!(!roots.is_empty(), "{}: this holds no certificate in PEM", name());
        builder.disable_built_in_roots(true);
        for root in roots {
            builder.add_root_certificate(root);
        }
    }
    builder.build().context("starting TLS")
}

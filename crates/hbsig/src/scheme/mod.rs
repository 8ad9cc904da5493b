//! The schemes, behind one interface. A new scheme is a module here, and a line in `all`.

// A build may leave out every scheme that has use for some part of the interface.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

#[cfg(feature = "hbss")]
mod few_time;
mod interface;
mod lms;
mod own_numbers;
mod root;
mod sphincs;
mod stateful;
mod xmss;

use std::sync::Arc;

use hbs_core::internal::Row;
pub use interface::Misfit;
pub(crate) use interface::{
    Algorithm, AnyStore, Files, Indices, Next, Public, Secret, Signing, Stored,
};

pub(crate) use self::lms::{of_key, of_signature};
use crate::error::Error;

/// Every named set of this build.
pub(crate) fn all() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    let all = sphincs::sets().chain(xmss::sets()).chain(lms::sets());
    #[cfg(feature = "hbss")]
    let all = all.chain(few_time::sets());
    all
}

/// The set that a type stands for, whether or not this build lists its family.
pub(crate) fn of_row(row: &Row) -> Arc<dyn Algorithm> {
    match row {
        Row::Sphincs(named) => sphincs::set(named),
        Row::Xmss(named) => xmss::set(named),
        Row::Lms(scheme) => lms::set(**scheme),
    }
}

/// Reads the name of a set that is not listed, or gives `None` if it is of no scheme's form.
type Parser = fn(&str) -> Option<Result<Arc<dyn Algorithm>, Error>>;

/// The parsers of the schemes whose names carry their numbers.
pub(crate) const PARSERS: &[Parser] = &[
    sphincs::parse,
    lms::parse,
    #[cfg(feature = "hbss")]
    few_time::parse,
];

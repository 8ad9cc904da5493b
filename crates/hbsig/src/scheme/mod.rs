//! The schemes, behind one interface. A new scheme is a module here, and a line in `all`.

// A build may leave out every scheme that has use for some part of the interface.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

#[cfg(feature = "hbss")]
mod few_time;
mod interface;
mod root;
mod sphincs;
mod xmss;

use std::sync::Arc;

pub use interface::Misfit;
pub(crate) use interface::{Algorithm, AnyStore, Files, Next, Public, Secret, Signing, Stored};

use crate::error::Error;

/// Every named set of this build.
pub(crate) fn all() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    let all = sphincs::sets().chain(xmss::sets());
    #[cfg(feature = "hbss")]
    let all = all.chain(few_time::sets());
    all
}

/// Reads the name of a set that is not listed, or gives `None` if it is of no scheme's form.
type Parser = fn(&str) -> Option<Result<Arc<dyn Algorithm>, Error>>;

/// The parsers of the schemes whose names carry their numbers.
pub(crate) const PARSERS: &[Parser] = &[
    #[cfg(feature = "hbss")]
    few_time::parse,
];

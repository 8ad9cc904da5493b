//! What the schemes are made of: WOTS+, FORS, Merkle trees and the hypertree.

#[cfg(feature = "parallel")]
pub(crate) mod cut;
pub(crate) mod forest;
pub(crate) mod fors;
pub(crate) mod hypertree;
pub(crate) mod kept;
pub(crate) mod parsed;
pub(crate) mod plain;
#[cfg(feature = "parallel")]
pub(crate) mod share;
pub(crate) mod tree;
pub(crate) mod verify;
pub(crate) mod wots;

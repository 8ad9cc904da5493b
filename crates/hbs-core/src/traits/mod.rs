//! The traits of other crates on the typed keys and signatures, a file for each crate.

#[cfg(feature = "pkcs8")]
mod pkcs8;
#[cfg(feature = "serde")]
mod serde;
pub(crate) mod verifying;

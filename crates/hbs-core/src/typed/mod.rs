//! What the sets of every scheme have as types: names, public keys and signatures, with the traits of
//! other crates on them.

pub(crate) mod info;
#[cfg(feature = "pkcs8")]
pub(crate) mod pkcs8;
#[cfg(feature = "serde")]
mod serde;
pub(crate) mod set;
#[cfg(feature = "alloc")]
pub(crate) mod signature;
pub(crate) mod verifying;
pub(crate) mod verifying_key;

//! The stateless scheme: SPHINCS+, and SLH-DSA of FIPS 205.

mod key;
pub(crate) mod parameters;
#[cfg(feature = "pkcs8")]
mod pkcs8;
pub(crate) mod plain;
#[cfg(feature = "parallel")]
mod plan;
#[cfg(feature = "rsp")]
pub mod rsp;
pub(crate) mod scheme;
#[cfg(feature = "alloc")]
pub(crate) mod secret;
mod set;
#[cfg(feature = "alloc")]
mod signing_traits;
mod table;
mod upper_layers;
mod verifying_traits;

pub use key::SigningKey;
pub use parameters::{HashCalls, Parameters};
pub use set::early;
pub use set::{
    Size128_24, Size128f, Size128s, Size192_24, Size192f, Size192s, Size256_24, Size256f, Size256s,
    Sphincs, SphincsSet,
};

pub use crate::hash::sphincs::{Dialect, HMsgKey, MessageHashes, PrfMsgKey, SphincsHash};

//! The stateless scheme: SPHINCS+, and SLH-DSA of FIPS 205.

pub(crate) mod hash;
mod key;
pub(crate) mod parameters;
#[cfg(feature = "parallel")]
mod plan;
pub(crate) mod scheme;
#[cfg(feature = "alloc")]
pub(crate) mod secret;
mod set;
#[cfg(feature = "alloc")]
mod signing_traits;
mod table;
mod upper_layers;

pub use key::SigningKey;
#[doc(hidden)]
pub use set::early;
pub use set::{
    Size128_24, Size128f, Size128s, Size192_24, Size192f, Size192s, Size256_24, Size256f, Size256s,
    Sphincs, SphincsSet,
};

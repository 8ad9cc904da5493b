//! The stateful schemes: XMSS and XMSS^MT (RFC 8391, NIST SP 800-208).
//!
//! Verification needs no allocator. Signing needs the feature `alloc`, and a
//! [`Store`](crate::state::Store) that remembers which one-time keys are spent.

#[cfg(feature = "alloc")]
mod batch;
#[cfg(feature = "alloc")]
mod cache;
pub(crate) mod hash;
#[cfg(feature = "alloc")]
mod key;
pub(crate) mod scheme;
mod set;
#[cfg(feature = "alloc")]
mod settings;
#[cfg(feature = "alloc")]
pub(crate) mod signer;
mod table;

#[cfg(feature = "alloc")]
pub use key::{SecretKey, SigningKey};
pub use set::{Xmss, XmssMt, XmssSet};
#[cfg(feature = "alloc")]
pub use settings::Settings;

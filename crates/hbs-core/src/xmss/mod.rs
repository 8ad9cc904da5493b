//! The stateful schemes: XMSS and XMSS^MT (RFC 8391, NIST SP 800-208).
//!
//! Verification needs no allocator. Signing needs the feature `alloc`, and a
//! [`Store`](crate::state::Store) that remembers which one-time keys are spent.

#[cfg(feature = "alloc")]
mod batch;
pub(crate) mod plain;
pub(crate) mod scheme;
mod set;
#[cfg(feature = "alloc")]
mod signing;
mod table;

pub use crate::hash::xmss::XmssHash;
pub use set::{Xmss, XmssMt, XmssSet};

#[cfg(feature = "alloc")]
pub use crate::stateful::key::{SecretKey, SigningKey};
#[cfg(feature = "alloc")]
pub use crate::stateful::settings::Settings;

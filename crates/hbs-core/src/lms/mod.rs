//! The stateful schemes LMS and HSS (RFC 8554, NIST SP 800-208, RFC 9858).
//!
//! Keys and signatures have the forms of HSS, also for one tree. Verification needs no allocator.
//! Signing needs the feature `alloc`, and a [`Store`](crate::state::Store) that remembers which
//! one-time keys are spent. The crate `hbs-standard` has the hashes and the named sets.

pub(crate) mod family;
mod name;
pub(crate) mod plain;
pub(crate) mod scheme;
mod set;
#[cfg(feature = "alloc")]
mod signing;
mod tree;
mod verify;

pub use set::{Hss, Lms, LmsSet};

#[cfg(feature = "alloc")]
pub use crate::stateful::key::{SecretKey, SigningKey};
#[cfg(feature = "alloc")]
pub use crate::stateful::settings::Settings;

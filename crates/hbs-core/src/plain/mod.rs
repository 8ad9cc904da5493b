//! The constructions of the standards, over any type with the `digest` traits.
//!
//! They hash one value at a time, so they are several times slower than the named sets, and they
//! are only as constant-time as the hash that they are given. A hash too short for the set's `N`
//! is a compile-time error.
//!
//! | type | for | construction |
//! | --- | --- | --- |
//! | [`Xof`] | SPHINCS+ | as SLH-DSA-SHAKE |
//! | [`Block`] | SPHINCS+ | as SLH-DSA-SHA2 |
//! | [`Keyed`] | XMSS | as RFC 8391 |

mod sphincs;
mod xmss;

pub use sphincs::{Block, Xof};
pub use xmss::Keyed;

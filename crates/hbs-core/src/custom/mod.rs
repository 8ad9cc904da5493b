//! SPHINCS+ and XMSS over functions of your own.
//!
//! Write the functions for one input, as a specification does, and the schemes do the rest:
//!
//! | scheme | implement | and use as the construction |
//! | --- | --- | --- |
//! | SPHINCS+, framed as in FIPS 205 | [`SphincsFunctions`] | [`ForSphincs`] |
//! | XMSS and XMSS^MT | [`XmssFunctions`] | [`ForXmss`] |
//!
//! They run one at a time, so they are several times slower than the named sets. Whether they are
//! secure is yours to argue. To put another hash into a construction of the standards, see
//! [`plain`](crate::plain).
//!
//! This example writes out FIPS 205, section 11.1, and so gets SLH-DSA-SHAKE:
//!
//! ```
#![doc = include_str!("../../examples/own_construction.rs")]
//! ```

mod sphincs;
mod xmss;

pub use sphincs::{Address, ForSphincs, SphincsFunctions};
pub use xmss::ForXmss;

pub use crate::xmss::hash::XmssFunctions;

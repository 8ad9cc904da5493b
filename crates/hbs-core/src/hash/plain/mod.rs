//! The constructions on one value at a time, straight from the standards. They are what a
//! microcontroller runs, and what the lanes are tested against.

mod custom;
mod hashes;
mod lms;
mod over_digest;
mod sphincs;
mod xmss;

pub use custom::ForXmss;
pub use hashes::{ByKernel, ForMessages, PlainHash};
pub use lms::PlainLms;
pub use over_digest::{Block, Keyed, Xof};
pub use sphincs::{PlainSphincs, TwoHashes};
pub use xmss::PlainXmss;

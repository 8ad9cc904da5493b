//! SHA-2 and SHAKE on many short messages at once, for the hbsig crates.
//!
//! This crate holds kernels alone, and they may change in any release. To hash a message, use the
//! crates `sha2` and `shake`; to sign one, use `hbs-standard`.
//!
//! ```
//! use hbs_lanes::{Cpu, Family, LaneHash, Secrecy, Visitor, Word};
//!
//! struct Report;
//! impl Visitor for Report {
//!     fn visit<H: LaneHash>(self, _: H) {
//!         println!("SHA-256 takes {} messages at a time here", H::Word::LANES);
//!     }
//! }
//! hbs_sha::Sha256.wide(Cpu::detect(), Secrecy::Public, Report);
//! ```

#![no_std]
#![forbid(unsafe_code)]

mod constants;
mod keccak;
mod sha2;
mod shake;

pub use {
    sha2::single::Single,
    sha2::{Sha256, Sha512},
    shake::{Shake, Shake128, Shake256},
};

//! Constructions: how PRF, F, H and T are made from a hash function.
//!
//! Each is written once over `LaneHash`, so a new hash needs only its kernel.

mod compile;
pub mod formats;
mod lane_form;
pub mod lms;
mod masks;
pub mod messages;
mod once;
mod setup;
pub mod sphincs;
pub mod xmss;

pub use compile::{Recipe, run_verifier};
pub use hbs_lanes::{COMPACT, Family};
pub use once::hash_once;
pub use setup::Kernels;

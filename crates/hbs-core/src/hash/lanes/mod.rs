//! The constructions on many values at once. Each is written once over `LaneHash`, so a new hash
//! needs only its kernel.

mod lane_form;
pub mod lms;
mod masks;
mod once;
mod setup;
pub mod sphincs;
pub mod xmss;

pub use once::hash_once;
pub use setup::Kernels;

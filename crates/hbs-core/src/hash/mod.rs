//! The tweakable hash: its trait, its addresses, and its constructions, one value at a time in
//! `plain` and many at once in `lanes`, which `scheduler` fills.

pub(crate) mod address;
mod compile;
pub(crate) mod engine;
pub mod formats;
pub mod lanes;
pub mod messages;
pub(crate) mod one_lane;
pub mod plain;
pub(crate) mod scheduler;
pub(crate) mod simd;
pub(crate) mod sphincs;
pub(crate) mod tweakable;
pub(crate) mod xmss;

pub use compile::Recipe;

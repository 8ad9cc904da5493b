//! The traits of the Rust ecosystem, on keys by name.

mod encodings;
#[cfg(feature = "serde")]
mod serde;
mod signing;
mod typed;
#[cfg(feature = "hbss")]
mod typed_hbss;

pub use signing::Signature;

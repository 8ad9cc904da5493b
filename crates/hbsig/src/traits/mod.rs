//! The traits of the Rust ecosystem, on keys by name.

mod encodings;
mod signing;

pub use signing::Signature;

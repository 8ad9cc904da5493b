//! The kept tree, which is how every signer trades memory for time.
//!
//! It keeps the nodes of one tree from a *floor* upward, and rebuilds what lies below when a path
//! needs it. No node is secret, and no choice of floor changes a byte of a signature.

#[cfg(feature = "alloc")]
mod owned;
mod shape;
mod tree;

#[cfg(feature = "alloc")]
pub(crate) use owned::{Header, OwnedTree};
pub use shape::{Shape, tree_bytes};
pub use tree::{KeptTree, Progress};

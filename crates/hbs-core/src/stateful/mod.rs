//! The signer of every scheme with one-time keys: XMSS, XMSS^MT, LMS and HSS.
//!
//! Each is some layers of trees of Winternitz keys, used in order. The indices, the kept trees and
//! every use of a one-time key are here. A scheme only says how it hashes and where bytes lie.

#[cfg(feature = "alloc")]
mod cache;
#[cfg(feature = "alloc")]
pub(crate) mod counter;
#[cfg(feature = "alloc")]
pub(crate) mod key;
#[cfg(feature = "alloc")]
pub(crate) mod process;
#[cfg(feature = "alloc")]
pub(crate) mod scheme;
pub(crate) mod set;
#[cfg(feature = "alloc")]
pub(crate) mod settings;
#[cfg(feature = "alloc")]
pub(crate) mod signer;
#[cfg(feature = "alloc")]
pub mod store;
#[cfg(feature = "alloc")]
mod trees;

//! The signer of every scheme with one-time keys: XMSS, XMSS^MT, LMS and HSS.
//!
//! Each is some layers of trees of Winternitz keys, used in order. The indices, the kept trees and
//! every use of a one-time key are here. A scheme only says how it hashes and where bytes lie.

mod cache;
pub(crate) mod key;
pub(crate) mod scheme;
pub(crate) mod settings;
pub(crate) mod signer;
mod trees;

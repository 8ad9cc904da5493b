//! What a key file says, before any scheme has looked at it.

use hbs_core::PreHash;
use zeroize::Zeroizing;

use super::Certificate;
use crate::set::Set;

/// Tells apart the files that a split makes of one stateful key, and so their states.
pub(crate) type Share = [u8; 16];

/// A public key.
pub(crate) struct PublicRecord {
    pub set: Set,
    /// The raw key. That of an XMSS set may still start with the set's number.
    pub bytes: Vec<u8>,
    /// The pre-hash that its identifier names.
    pub prehash: Option<PreHash>,
    pub certificate: Option<Certificate>,
}

impl PublicRecord {
    pub fn new(set: Set, bytes: &[u8]) -> Self {
        Self { set, bytes: bytes.to_vec(), prehash: None, certificate: None }
    }
}

/// A secret key.
pub(crate) struct SecretRecord {
    pub set: Set,
    pub bytes: Zeroizing<Vec<u8>>,
    /// The pre-hash that its identifier names.
    pub prehash: Option<PreHash>,
    pub extendable: bool,
    pub share: Share,
    /// The public key that the file gives beside it, which must be its own.
    pub public_key: Option<Vec<u8>>,
}

impl SecretRecord {
    pub fn new(set: Set, bytes: &[u8]) -> Self {
        let bytes = bytes.to_vec().into();
        Self { set, bytes, prehash: None, extendable: false, share: [0; 16], public_key: None }
    }
}

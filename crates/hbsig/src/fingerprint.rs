//! Short names for public keys.

use std::{fmt, str::FromStr};

use sha2::{Digest, Sha256};

use crate::error::Error;

/// What a public key is known by, in whatever form it is stored: the SHA-256 of its set's name, a
/// zero byte, and the key. It is shown and parsed as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(pub(crate) [u8; 32]);

/// Takes bytes in order, a piece at a time.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

impl Fingerprint {
    /// The fingerprint of the key that `write` passes to its sink.
    pub(crate) fn of(
        name: &str,
        write: impl FnOnce(Sink<'_>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut hash = Sha256::new_with_prefix(name).chain_update([0]);
        write(&mut |piece| {
            hash.update(piece);
            Ok(())
        })?;
        Ok(Self(hash.finalize().into()))
    }

    /// The digest.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// The first 16 hex digits, by which people can tell their keys apart. An attacker could make a
    /// key that shares so few, so pin the whole fingerprint.
    pub fn short(&self) -> String {
        hex::encode(&self.0[..8])
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(digits: &str) -> Result<Self, Error> {
        let bytes = hex::FromHex::from_hex(digits.trim());
        bytes.map(Self).map_err(|_| Error::format("a fingerprint has 64 hex digits"))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({self})")
    }
}

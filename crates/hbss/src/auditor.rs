//! A signer's check of the links that it has stored, one at a time and in little memory.

use alloc::{vec, vec::Vec};

use hbs_core::Error;
use sha2::{Digest, Sha512};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::ReadAt;
use crate::epochs::{Epochs, statement};
use crate::hashes::Domain;
use crate::key::SecretKey;
use crate::verify::PublicKey;

/// A link as it is stored.
pub struct StoredLink<'a> {
    /// The epoch whose key it certifies, from 1 on.
    pub epoch: u32,
    /// That key.
    pub key: &'a dyn ReadAt,
    /// The signature by the key of the epoch before.
    pub signature: &'a [u8],
    /// The key of the epoch before. Only for the first link of a table variant may it be absent,
    /// since a signer does not keep its own table.
    pub certifier: Option<&'a dyn ReadAt>,
}

/// Tells the links that a verifier would accept from those that it would not.
pub struct Auditor(Epochs);

impl Auditor {
    /// Makes an auditor for the chain of `key`, the key of epoch 0.
    pub fn new(key: &SecretKey) -> Result<Self, Error> {
        let copy = SecretKey::from_seed(key.params(), key.seed(), key.limits, key.instance.compute);
        Ok(Self(Epochs::new(copy?)?))
    }

    /// The bytes that start this key's chain and no other: PK.seed of epoch 1.
    pub fn first_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(self.0.derive(self.0.origin.params(), 1)?.instance.public_seed().to_vec())
    }

    /// Whether `link` is valid, given that its certifier is.
    pub fn is_genuine(&self, link: &StoredLink<'_>) -> Result<bool, Error> {
        let params = self.0.origin.params();
        let statement = &mut &statement(link.epoch, hash(link.key)?);
        let Some(certifier) = link.certifier else {
            // Links are deterministic. If the stored key is damaged, this signature opens secrets
            // that were never counted, so it must not leave.
            let origin = self.0.derive(params, 0)?;
            origin.try_prepare(&mut |_, _| {})?;
            let request = origin.request(Domain::Link, statement)?;
            return Ok(Zeroizing::new(origin.answer(&[], &request)?).ct_eq(link.signature).into());
        };
        let certifier = PublicKey::new(params, certifier)?;
        match certifier.check(Domain::Link, statement, link.signature) {
            Err(Error::InvalidSignature) => Ok(false),
            other => other.map(|_| true),
        }
    }
}

fn hash(key: &dyn ReadAt) -> Result<Sha512, Error> {
    const PIECE: u64 = 1 << 16;
    let (mut hash, mut buffer) = (Sha512::new(), vec![0; PIECE.min(key.size()) as usize]);
    for offset in (0..key.size()).step_by(PIECE as usize) {
        let piece = &mut buffer[..PIECE.min(key.size() - offset) as usize];
        key.read_at(offset, piece)?;
        hash.update(piece);
    }
    Ok(hash)
}

//! One tree of LMS, as its public key gives it (RFC 8554, section 5.3).

use super::family::{HashFamily, Level};
use crate::error::Error;
use crate::hash::engine::Engine;
use crate::hash::formats::{D_MESG, ID_BYTES};
use crate::message::source::Message;
use crate::system::compute::Compute;

/// What every hash of one tree depends on.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    pub family: &'static HashFamily,
    pub level: Level,
    /// I and the height, which is what a construction is keyed with.
    public_seed: [u8; ID_BYTES + 1],
}

impl Tree {
    pub fn new(family: &'static HashFamily, level: Level, id: &[u8]) -> Self {
        let mut public_seed = [level.height; ID_BYTES + 1];
        public_seed[..ID_BYTES].copy_from_slice(id);
        Self { family, level, public_seed }
    }

    /// The tree of a public key of the right length, if its types are of `family`.
    pub fn of_key(family: &'static HashFamily, key: &[u8]) -> Option<Self> {
        Some(Self::new(family, family.types.level_of(key)?, &key[8..][..ID_BYTES]))
    }

    /// I.
    pub fn id(&self) -> &[u8] {
        &self.public_seed[..ID_BYTES]
    }

    /// The kernels of this tree. Without SEED they can only verify.
    pub fn engine<'a>(&'a self, compute: Compute, seed: Option<&'a [u8]>) -> Engine<'a> {
        Engine::new(self.family.with_lanes, compute, &self.public_seed, seed)
    }

    /// Writes Q of `message`, for a signature by this tree that starts with q, its type and C.
    pub fn hash_message(
        &self,
        signature: &[u8],
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Error> {
        let (q, c) = (&signature[..4], &signature[8..self.family.chains_offset()]);
        (self.family.hash)(&[self.id(), q, &[D_MESG; 2], c], message, digest)
    }

    /// `hash_message`, for the public key of a lower tree.
    pub fn hash_key(&self, signature: &[u8], mut key: &[u8], digest: &mut [u8]) {
        // Bytes in memory can always be read.
        _ = self.hash_message(signature, &mut key, digest);
    }

    /// Takes a signature by this tree from the front of `bytes`, if its leaf and its types are this
    /// tree's. No length comes from the signature itself.
    pub fn take_signature<'s>(&self, bytes: &mut &'s [u8]) -> Option<&'s [u8]> {
        let signature = bytes.split_off(..self.family.signature_bytes(self.level))?;
        let [lms_type, ots_type] = self.family.types.of(self.level);
        let before_path = signature.len() - self.family.shape(self.level).path_bytes();
        let fits = leaf_of(signature) >> self.level.height == 0
            && signature[4..8] == ots_type
            && signature[..before_path].ends_with(&lms_type);
        fits.then_some(signature)
    }
}

/// q, which starts a signature by one tree.
pub(super) fn leaf_of(signature: &[u8]) -> u32 {
    signature.first_chunk().map_or(u32::MAX, |q| u32::from_be_bytes(*q))
}

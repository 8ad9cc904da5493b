//! A secret key of a set that is chosen at run time, with its kept nodes.

use alloc::{vec, vec::Vec};

use zeroize::Zeroizing;

use super::scheme::{KeyInUse, Scheme};
use super::upper_layers;
use crate::error::Error;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::parts::kept::Progress;
use crate::system::compute::Compute;

/// `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root` on the heap, and perhaps the upper layers of its
/// hypertree. The key is wiped on drop.
pub struct Secret {
    scheme: Scheme,
    bytes: Zeroizing<Vec<u8>>,
    compute: Compute,
    kept: Vec<u8>,
}

impl Secret {
    /// The key of `SK.seed ‖ SK.prf ‖ PK.seed`, which keeps the upper layers that fit in `budget`
    /// bytes. `progress` hears of their leaves.
    pub fn derive(
        scheme: &Scheme,
        seed: &[u8],
        compute: Compute,
        budget: usize,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let mut key = Self::blank(scheme, compute);
        key.kept = scheme.keygen_keeping(compute, seed, budget, progress, &mut key.bytes)?;
        Ok(key)
    }

    /// Reads what `as_bytes` gave, and builds nothing. Until `check`, the root may be wrong.
    pub fn unchecked(scheme: &Scheme, bytes: &[u8], compute: Compute) -> Result<Self, Error> {
        let mut key = Self::blank(scheme, compute);
        scheme.copy_seed(scheme.seed_of(bytes)?, &mut key.bytes)?;
        key.bytes[scheme.seed_bytes()..].copy_from_slice(&bytes[scheme.seed_bytes()..]);
        Ok(key)
    }

    /// Checks the root at the cost of `derive`, and keeps what that keeps.
    pub fn check(self, budget: usize, progress: Progress<'_>) -> Result<Self, Error> {
        let Self { scheme, bytes, compute, .. } = &self;
        let made = Self::derive(scheme, scheme.seed_of(bytes)?, *compute, budget, progress)?;
        scheme.check_root(bytes, &made.bytes).map(|()| made)
    }

    /// `check` without building anything, from what `export_cache` gave.
    ///
    /// The caller has authenticated `cache` under this very key, so that it proves the root.
    /// A wrong node would make a one-time key sign twice. A cache that is empty, has a size that no
    /// budget gives or has another root is [`Error::InvalidKey`].
    pub fn with_cache(self, cache: Vec<u8>) -> Result<Self, Error> {
        let fits = Self::cache_bytes(&self.scheme, cache.len()) == cache.len()
            && cache.starts_with(&self.bytes[self.scheme.seed_bytes()..]);
        fits.then(|| Self { kept: cache, ..self }).ok_or(Error::InvalidKey)
    }

    /// The size of the cache that a budget of `budget` bytes gives a key of `scheme`.
    pub fn cache_bytes(scheme: &Scheme, budget: usize) -> usize {
        upper_layers::bytes_within(&scheme.hypertree, budget)
    }

    /// The secret bytes that `unchecked` reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `PK.seed ‖ PK.root`.
    pub fn public_key(&self) -> &[u8] {
        &self.bytes[self.bytes.len() - self.scheme.public_key_bytes()..]
    }

    /// Keeps just the upper layers that fit in `budget` bytes, and builds those that are missing.
    pub fn keep_upper_layers(&mut self, budget: usize) -> Result<(), Error> {
        if Self::cache_bytes(&self.scheme, budget) != self.kept.len() {
            self.kept = self.scheme.upper_layers(self.in_use(), budget, &mut |_| {})?;
        }
        Ok(())
    }

    /// The kept nodes, which hold no secret: each tree root first and level by level, the trees of
    /// a layer in order, and the layers from the top down. It is empty if nothing is kept.
    pub fn export_cache(&self) -> &[u8] {
        &self.kept
    }

    /// Signs into `signature`, which is written only on success. `progress` hears of the leaves
    /// of FORS.
    pub fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        progress: Progress<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.scheme.sign_internal(self.in_use(), message, options, progress, signature)
    }

    fn blank(scheme: &Scheme, compute: Compute) -> Self {
        let bytes = Zeroizing::new(vec![0; scheme.secret_key_bytes()]);
        Self { scheme: *scheme, bytes, compute, kept: Vec::new() }
    }

    fn in_use(&self) -> KeyInUse<'_> {
        KeyInUse { secret_key: &self.bytes, compute: self.compute, kept: &self.kept }
    }
}

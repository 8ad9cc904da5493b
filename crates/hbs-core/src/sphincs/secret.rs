//! A secret key of a set that is chosen at run time, with its kept nodes.

use alloc::{vec, vec::Vec};

use hbs_lanes::declassify;
use zeroize::Zeroizing;

use super::scheme::{Scheme, Signer};
use super::upper_layers;
use crate::{Compute, Error, Message, Options};

/// `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root` on the heap, and perhaps the upper layers of its
/// hypertree. The key is wiped on drop.
pub struct Secret {
    scheme: &'static Scheme,
    bytes: Zeroizing<Vec<u8>>,
    compute: Compute,
    kept: Vec<u8>,
}

impl Secret {
    /// The key of `SK.seed ‖ SK.prf ‖ PK.seed`, which keeps the upper layers that fit in `budget`
    /// bytes. The top layer costs no time, since the root needs it anyway.
    pub fn derive(
        scheme: &'static Scheme,
        seed: &[u8],
        compute: Compute,
        budget: usize,
    ) -> Result<Self, Error> {
        let mut key = Self::blank(scheme, compute);
        if upper_layers::bytes_within(&scheme.hypertree, budget) == 0 {
            scheme.keygen_internal(compute, seed, &mut key.bytes)?;
        } else {
            scheme.copy_seed(seed, &mut key.bytes)?;
            key.keep_upper_layers(budget)?;
            key.take_root_from_kept();
        }
        Ok(key)
    }

    /// Reads what `as_bytes` gave, and checks the root at the cost of `derive`.
    pub fn load(
        scheme: &'static Scheme,
        bytes: &[u8],
        compute: Compute,
        budget: usize,
    ) -> Result<Self, Error> {
        Error::check_length("secret key", scheme.secret_key_bytes(), bytes.len())?;
        Self::derive(scheme, &bytes[..scheme.seed_bytes()], compute, budget)?.with_root_of(bytes)
    }

    /// `load` without building anything, from what `export_cache` gave.
    ///
    /// The caller has authenticated `cache` under these very `bytes`, so that it vouches for the
    /// root. A wrong node would make a one-time key sign twice. A cache that is empty, is not whole
    /// layers or has another root is [`Error::InvalidKey`].
    pub fn load_with_cache(
        scheme: &'static Scheme,
        bytes: &[u8],
        compute: Compute,
        cache: Vec<u8>,
    ) -> Result<Self, Error> {
        Error::check_length("secret key", scheme.secret_key_bytes(), bytes.len())?;
        if cache.is_empty()
            || upper_layers::bytes_within(&scheme.hypertree, cache.len()) != cache.len()
        {
            return Err(Error::InvalidKey);
        }
        let mut key = Self { kept: cache, ..Self::blank(scheme, compute) };
        scheme.copy_seed(&bytes[..scheme.seed_bytes()], &mut key.bytes)?;
        key.take_root_from_kept();
        key.with_root_of(bytes)
    }

    /// The size of the cache that a budget of `budget` bytes gives a key of `scheme`.
    pub fn cache_bytes(scheme: &Scheme, budget: usize) -> usize {
        upper_layers::bytes_within(&scheme.hypertree, budget)
    }

    /// The secret bytes that `load` reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `PK.seed ‖ PK.root`.
    pub fn public_key(&self) -> &[u8] {
        &self.bytes[self.bytes.len() - self.scheme.public_key_bytes()..]
    }

    /// Keeps just the upper layers that fit in `budget` bytes, and builds those that are missing.
    pub fn keep_upper_layers(&mut self, budget: usize) -> Result<(), Error> {
        if Self::cache_bytes(self.scheme, budget) != self.kept.len() {
            self.kept = self.scheme.upper_layers(self.signer(), budget)?;
        }
        Ok(())
    }

    /// The kept nodes, which hold no secret: each tree root first and level by level, the trees of
    /// a layer in order, and the layers from the top down. It is empty if nothing is kept.
    pub fn export_cache(&self) -> &[u8] {
        &self.kept
    }

    /// Signs into `signature`, which is written only on success.
    pub fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.scheme.sign_internal(self.signer(), message, options, signature)
    }

    fn blank(scheme: &'static Scheme, compute: Compute) -> Self {
        let bytes = Zeroizing::new(vec![0; scheme.secret_key_bytes()]);
        Self { scheme, bytes, compute, kept: Vec::new() }
    }

    fn signer(&self) -> Signer<'_> {
        Signer { secret_key: &self.bytes, compute: self.compute, kept: &self.kept }
    }

    fn take_root_from_kept(&mut self) {
        let root = &mut self.bytes[self.scheme.seed_bytes()..];
        root.copy_from_slice(&self.kept[..self.scheme.n()]);
        declassify(root);
    }

    fn with_root_of(self, bytes: &[u8]) -> Result<Self, Error> {
        let root = self.scheme.seed_bytes()..;
        (self.bytes[root.clone()] == bytes[root]).then_some(self).ok_or(Error::InvalidKey)
    }
}

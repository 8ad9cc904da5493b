//! Key extension, on the signer's side: each key certifies the next.
//!
//! ```text
//! seed(e) = HMAC-SHA-512(SK.seed, dom(4) ‖ SK.prf ‖ PK.seed ‖ u32(e) ‖ u8(c)) for c = 0, 1, 2
//! σ(e)    = the signature by epoch e − 1, in the domain of links, of u32(e) ‖ SHA-512(pk(e))
//! link(e) = pk(e) ‖ u32(length of σ(e)) ‖ σ(e)
//! ```

use alloc::vec::Vec;

use hbs_core::internal::hash::messages;
use hbs_core::internal::{scrub_after, with_seed};
use hbs_core::{Error, Message, Options};
use sha2::{Digest, Sha512};

use crate::Params;
use crate::hashes::Domain;
use crate::key::SecretKey;
use crate::work::{Progress, Sink};

/// A link involves two keys. Up to this size both caches are held at once. Beyond it the new tree
/// is built twice, so that memory does not double.
const SMALL_CACHE: u64 = 128 << 20;

/// What σ(`epoch`) signs.
pub fn statement(epoch: u32, public_key: Sha512) -> Vec<u8> {
    [&epoch.to_be_bytes()[..], &public_key.finalize()].concat()
}

/// The keys of all epochs, from the key of epoch 0. It holds the cache of the one last used.
///
/// **You** keep each epoch within its capacity, of which its link takes one signature. An
/// [`ExtendingSigner`](crate::dynamic::ExtendingSigner) does so by itself.
#[derive(Debug)]
pub struct Epochs {
    /// This copy of the first key never signs, and so never has a cache.
    pub(crate) origin: SecretKey,
    epoch: u32,
    current: SecretKey,
}

impl Epochs {
    /// Takes the key of epoch 0, with its cache and its limits.
    pub fn new(key: SecretKey) -> Result<Self, Error> {
        let params = key.params();
        let successor = Self::successor_params(params);
        key.limits.check_memory(params.cache_bytes() + successor.keygen_memory_bytes())?;
        let origin = SecretKey::from_seed(params, key.seed(), key.limits, key.instance.compute)?;
        Ok(Self { origin, epoch: 0, current: key })
    }

    /// Passes link `epoch`, from 1 on, to `sink`. It is the same each time, so making it again
    /// reveals nothing more. `progress` starts afresh for each key that has to be built.
    pub fn write_link(
        &mut self,
        epoch: u32,
        sink: Sink<'_>,
        progress: Progress<'_>,
    ) -> Result<(), Error> {
        let previous =
            epoch.checked_sub(1).ok_or(Error::InvalidParameters("links count from 1"))?;
        let params = self.origin.params();
        self.select(previous)?.try_prepare(progress)?;
        let next = self.derive(Self::successor_params(params), epoch)?;
        let mut hash = Sha512::new();
        let mut tee = |piece: &[u8]| {
            hash.update(piece);
            sink(piece)
        };
        next.write_public_key(&mut tee, progress)?;

        let request = self.current.request(Domain::Link, &mut &statement(epoch, hash))?;
        let signature = self.current.answer(&[], &request)?;
        sink(&(signature.len() as u32).to_be_bytes())?;
        sink(&signature)?;
        if next.params() == params {
            (self.epoch, self.current) = (epoch, next);
        }
        Ok(())
    }

    /// Builds the cache of `epoch` now, in place of the one that is held.
    pub fn prepare(&mut self, epoch: u32, progress: Progress<'_>) -> Result<(), Error> {
        self.select(epoch)?.try_prepare(progress)
    }

    /// The extended signature: `epoch` in four big-endian bytes, and the signature by its key.
    pub fn sign(
        &mut self,
        epoch: u32,
        mut message: impl Message,
        options: &Options<'_>,
    ) -> Result<Vec<u8>, Error> {
        options.check_bare()?;
        let key = self.select(epoch)?;
        let request = key.request(Domain::Message, &mut message)?;
        key.try_prepare(&mut |_, _| {})?;
        key.answer(&epoch.to_be_bytes(), &request)
    }

    /// The cache that is held, and its epoch. That of `HBSS-Chain` is **secret**.
    pub fn export_cache(&self) -> Option<(u32, &[u8])> {
        Some((self.epoch, self.current.export_cache()?))
    }

    /// Takes bytes from `export_cache` that the caller has authenticated, together with `epoch`.
    pub fn import_cache(&mut self, epoch: u32, bytes: Vec<u8>) -> Result<(), Error> {
        self.select(epoch)?.import_cache(bytes)
    }

    fn successor_params(params: Params) -> Params {
        if params.cache_bytes() <= SMALL_CACHE { params } else { params.root_alone() }
    }

    fn select(&mut self, epoch: u32) -> Result<&mut SecretKey, Error> {
        if epoch != self.epoch {
            (self.epoch, self.current) = (epoch, self.derive(self.origin.params(), epoch)?);
        }
        Ok(&mut self.current)
    }

    pub(crate) fn derive(&self, params: Params, epoch: u32) -> Result<SecretKey, Error> {
        let (origin, n) = (&self.origin, params.n());
        let load = |seed: &[u8]| {
            SecretKey::from_seed(params, seed, origin.limits, origin.instance.compute)
        };
        if epoch == 0 {
            return load(origin.seed());
        }
        let (key, rest) = origin.seed().split_at(n);
        let prefix = [&Domain::EpochSeed.of(params), rest, &epoch.to_be_bytes()];
        let fill = |seed: &mut [u8]| {
            (0u8..)
                .zip(seed.chunks_exact_mut(n))
                .try_for_each(|(c, part)| messages::hmac::<Sha512>(key, &prefix, &mut &[c], part))
        };
        scrub_after(|| with_seed(3 * n, fill, load))
    }
}

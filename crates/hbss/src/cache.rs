//! Key generation: what a signer keeps beside its seed, and the public key that follows from it.

use alloc::vec::Vec;
#[cfg(not(feature = "std"))]
use core::cell::OnceCell as Once;
#[cfg(feature = "std")]
use std::sync::OnceLock as Once;

use hbs_core::internal::{make_room, zeroed};
use hbs_core::{Compute, Error};
use hbs_lanes::declassify;

use crate::hashes::Instance;
use crate::key::SecretKey;
use crate::work::{Meter, Progress, Sink};
use crate::{Variant, checkpoints, table, tree};

pub type Cache = Once<Kept>;

/// Checkpoints, which are as secret as the seed, or tree nodes, which are not worth wiping.
pub struct Kept {
    bytes: Vec<u8>,
    secret: bool,
}

impl Drop for Kept {
    fn drop(&mut self) {
        if self.secret {
            wipe(&mut self.bytes);
        }
    }
}

/// Zeroes a large buffer at the speed of `memset`.
pub fn wipe(bytes: &mut [u8]) {
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}

impl SecretKey {
    /// Builds the cache of a chain or tree variant now, on threads, unless it is there already.
    ///
    /// If the system refuses the memory, the next call that needs the cache reports it.
    pub fn prepare(&self, progress: Progress<'_>) {
        _ = self.try_prepare(progress);
    }

    /// `prepare`, which reports a lack of memory itself.
    #[doc(hidden)]
    pub fn try_prepare(&self, progress: Progress<'_>) -> Result<(), Error> {
        self.prepared(&mut Meter::new(progress, self.work_to_prepare())).map(drop)
    }

    /// Passes the public key to `sink`, within [`Params::keygen_memory_bytes`] of memory. This
    /// also prepares the key.
    ///
    /// [`Params::keygen_memory_bytes`]: crate::Params::keygen_memory_bytes
    pub fn write_public_key(&self, sink: Sink<'_>, progress: Progress<'_>) -> Result<(), Error> {
        let params = self.params();
        let entries = if params.variant().has_table() { params.entries() } else { 0 };
        let meter = &mut Meter::new(progress, self.work_to_prepare() + entries);
        sink(self.instance.public_seed())?;
        let cache = self.prepared(meter)?;
        if params.variant().has_table() {
            return table::write(self, cache, sink, meter);
        }
        let mut root = tree::root(params, cache).to_vec();
        declassify(&mut root);
        sink(&root)
    }

    /// The public key in memory, if it fits the key's limits.
    pub fn public_key(&self) -> Result<Vec<u8>, Error> {
        let size = self.params().public_key_bytes();
        if self.params().variant().has_table() {
            self.limits.check_memory(size + self.params().keygen_memory_bytes())?;
        }
        let mut bytes = Vec::new();
        make_room(&mut bytes, size as usize)?;
        let mut keep = |piece: &[u8]| {
            bytes.extend_from_slice(piece);
            Ok(())
        };
        self.write_public_key(&mut keep, &mut |_, _| {})?;
        Ok(bytes)
    }

    /// The cache, if the set has one and it is built. That of `HBSS-Chain` is **secret**.
    #[doc(hidden)]
    pub fn export_cache(&self) -> Option<&[u8]> {
        self.cache.get().map(|kept| &kept.bytes[..]).filter(|bytes| !bytes.is_empty())
    }

    /// Takes bytes from `export_cache` that the caller has authenticated as this key's.
    #[doc(hidden)]
    pub fn import_cache(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        let kept = self.keep(bytes);
        Error::check_length("cache", self.params().cache_bytes() as usize, kept.bytes.len())?;
        self.cache = kept.into();
        Ok(())
    }

    /// Other signers wait for this build. They may be all the threads of rayon's pool, so it must
    /// not wait for that pool in turn.
    pub(crate) fn cache_on_demand(&self) -> Result<&[u8], Error> {
        if let Some(kept) = self.cache.get() {
            return Ok(&kept.bytes);
        }
        let (room, alone) = (self.room()?, self.instance.compute.one_thread());
        let build = || self.build(room, alone, &mut Meter::new(&mut |_, _| {}, 0));
        Ok(&self.cache.get_or_init(build).bytes)
    }

    fn prepared(&self, meter: &mut Meter<'_>) -> Result<&[u8], Error> {
        if self.cache.get().is_none() {
            // If another thread was first, it made the same bytes.
            _ = self.cache.set(self.build(self.room()?, self.instance.compute, meter));
        }
        self.cache_on_demand()
    }

    fn work_to_prepare(&self) -> u64 {
        match self.params().variant() {
            _ if self.cache.get().is_some() => 0,
            Variant::Table | Variant::OneRow => 0,
            Variant::Chain => 2 * self.params().entries(),
            Variant::Merkle | Variant::Multi => self.params().entries(),
        }
    }

    fn room(&self) -> Result<Kept, Error> {
        Ok(self.keep(zeroed(self.params().cache_bytes() as usize)?))
    }

    fn build(&self, mut kept: Kept, compute: Compute, meter: &mut Meter<'_>) -> Kept {
        let (params, seed) = (self.params(), self.secret_seed());
        let instance = &Instance::new(params, compute, self.instance.public_seed());
        match params.variant() {
            Variant::Table | Variant::OneRow => {}
            Variant::Chain => checkpoints::build(instance, seed, &mut kept.bytes, meter),
            Variant::Merkle | Variant::Multi => tree::build(instance, seed, &mut kept.bytes, meter),
        }
        kept
    }

    fn keep(&self, bytes: Vec<u8>) -> Kept {
        Kept { bytes, secret: self.params().variant() == Variant::Chain }
    }
}

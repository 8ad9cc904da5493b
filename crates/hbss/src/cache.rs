//! What a signer keeps beside its seed: the checkpoints of `HBSS-Chain`, or the top of a tree.

use alloc::vec::Vec;
#[cfg(not(feature = "std"))]
use core::cell::OnceCell as Once;
#[cfg(feature = "std")]
use std::sync::OnceLock as Once;

use hbs_core::Error;
use hbs_core::internal::zeroed;

use crate::hashes::{Instance, Secrets};
use crate::positions::Positions;
use crate::saved::Saved;
use crate::work::{Meter, wipe};
use crate::{Params, Variant, checkpoints, tree};

/// The cache of one key. It is built at most once, by whoever first needs it.
#[derive(Default)]
pub struct Cache {
    kept: Once<Kept>,
    /// The top of the tree in a file, which serves until `kept` is worth loading.
    pub saved: Option<Saved>,
}

impl Cache {
    /// The bytes, if they have been built.
    pub fn get(&self) -> Option<&[u8]> {
        self.kept.get().map(|kept| &kept.bytes[..])
    }

    /// Replaces the cache by bytes that `get` gave for the same key.
    pub fn import(&mut self, params: Params, bytes: Vec<u8>) -> Result<(), Error> {
        let kept = Kept::new(params, bytes);
        Error::check_length("cache", params.cache_bytes() as usize, kept.bytes.len())?;
        self.kept = kept.into();
        Ok(())
    }

    /// The file that the next signature is to read, in place of the bytes.
    pub fn file_to_read(&self) -> Option<&Saved> {
        self.saved.as_ref().filter(|saved| self.get().is_none() && saved.is_worth_reading())
    }

    /// The bytes, which are loaded, or built on this thread alone, if need be.
    ///
    /// Other signers wait for this build. They may be all the threads of rayon's pool, so it must
    /// not wait for that pool in turn.
    pub fn on_demand(&self, key: Secrets<'_>) -> Result<&[u8], Error> {
        if self.get().is_none() {
            let Instance { params, compute, .. } = *key.instance;
            let alone = Instance::new(params, compute.one_thread(), key.instance.public_seed());
            let (mut room, key) = (Kept::room(params)?, Secrets { instance: &alone, ..key });
            self.kept.get_or_init(|| {
                match &self.saved {
                    Some(saved) => saved.load(key, &mut room.bytes),
                    None => room.build(key, &mut Meter::new(&mut |_, _| {}, 0)),
                }
                room
            });
        }
        let bytes = self.get().expect("it has been set");
        self.saved.as_ref().map_or(Ok(()), |saved| saved.check(bytes)).map(|()| bytes)
    }

    /// The bytes, which are built on threads if need be.
    pub fn prepare(&self, key: Secrets<'_>, meter: &mut Meter<'_>) -> Result<&[u8], Error> {
        if self.get().is_none() {
            let mut room = Kept::room(key.instance.params)?;
            room.build(key, meter);
            // If another thread was first, it made the same bytes.
            _ = self.kept.set(room);
        }
        self.on_demand(key)
    }

    /// `tree::open`, from the file if that will do.
    pub fn open_tree(
        &self,
        key: Secrets<'_>,
        positions: &Positions,
        body: &mut [u8],
    ) -> Result<(), Error> {
        if self.file_to_read().is_some_and(|saved| saved.open(key, positions, body)) {
            return Ok(());
        }
        tree::open(key, self.on_demand(key)?, positions, body)
    }

    /// How far `prepare` would advance its meter.
    pub fn work_left(&self, params: Params) -> u64 {
        match params.variant() {
            _ if self.get().is_some() => 0,
            Variant::Table | Variant::OneRow => 0,
            Variant::Chain => 2 * params.entries(),
            Variant::Merkle | Variant::Multi => params.entries(),
        }
    }
}

/// Checkpoints, which are as secret as the seed, or tree nodes, which are not worth wiping.
struct Kept {
    bytes: Vec<u8>,
    secret: bool,
}

impl Kept {
    fn new(params: Params, bytes: Vec<u8>) -> Self {
        Self { bytes, secret: params.variant() == Variant::Chain }
    }

    fn room(params: Params) -> Result<Self, Error> {
        Ok(Self::new(params, zeroed(params.cache_bytes() as usize)?))
    }

    fn build(&mut self, key: Secrets<'_>, meter: &mut Meter<'_>) {
        match key.instance.params.variant() {
            Variant::Table | Variant::OneRow => {}
            Variant::Chain => checkpoints::build(key, &mut self.bytes, meter),
            Variant::Merkle | Variant::Multi => tree::build(key, &mut self.bytes, meter),
        }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        if self.secret {
            wipe(&mut self.bytes);
        }
    }
}

//! Key generation: building the cache of a secret key, and the public key that follows from it.

use alloc::{boxed::Box, vec::Vec};

use hbs_core::Error;
use hbs_core::internal::zeroed;
use hbs_lanes::declassify;

use crate::key::SecretKey;
use crate::saved::{Saved, SavedNodes};
use crate::work::{Meter, Progress, Sink};
use crate::{table, tree};

impl SecretKey {
    /// Builds the cache of a chain or tree variant now, on threads, unless it is there already.
    pub fn try_prepare(&self, progress: Progress<'_>) -> Result<(), Error> {
        let meter = &mut Meter::new(progress, self.cache.work_left(self.params()));
        self.cache.prepare(self.secrets(), meter).map(drop)
    }

    /// Passes the public key to `sink`, within [`Params::keygen_memory_bytes`] of memory. This
    /// also prepares the key.
    ///
    /// [`Params::keygen_memory_bytes`]: crate::Params::keygen_memory_bytes
    pub fn write_public_key(&self, sink: Sink<'_>, progress: Progress<'_>) -> Result<(), Error> {
        let params = self.params();
        let entries = if params.variant().has_table() { params.entries() } else { 0 };
        let meter = &mut Meter::new(progress, self.cache.work_left(params) + entries);
        sink(self.instance.public_seed())?;
        let cache = self.cache.prepare(self.secrets(), meter)?;
        if params.variant().has_table() {
            return table::write(self.secrets(), cache, sink, meter);
        }
        let mut root = tree::root(params, cache).to_vec();
        declassify(&mut root);
        sink(&root)
    }

    /// The public key in memory, if it fits the key's limits.
    pub fn public_key(&self) -> Result<Vec<u8>, Error> {
        let (params, size) = (self.params(), self.params().public_key_bytes());
        if params.variant().has_table() {
            self.limits.check_memory(size + params.keygen_memory_bytes())?;
        }
        let mut bytes = zeroed(size as usize)?;
        let cache = self.cache.prepare(self.secrets(), &mut Meter::new(&mut |_, _| {}, 0))?;
        let (public_seed, rest) = bytes.split_at_mut(params.n());
        public_seed.copy_from_slice(self.instance.public_seed());
        if params.variant().has_table() {
            table::fill(self.secrets(), cache, 0, rest);
        } else {
            rest.copy_from_slice(tree::root(params, cache));
            declassify(rest);
        }
        Ok(bytes)
    }

    /// The cache, if the set has one and it is built. That of `HBSS-Chain` is **secret**.
    pub fn export_cache(&self) -> Option<&[u8]> {
        self.cache.get().filter(|bytes| !bytes.is_empty())
    }

    /// Takes bytes from `export_cache` that the caller has authenticated as this key's.
    pub fn import_cache(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.cache.import(self.params(), bytes)
    }

    /// Has a tree variant with this `root` sign from `nodes` where they lie. Returns false if they
    /// are not this key's, or are better loaded.
    pub fn read_cache_from(&mut self, nodes: Box<dyn SavedNodes>, root: &[u8]) -> bool {
        let fits = nodes.size() == self.params().cache_bytes();
        self.cache.saved = Saved::new(nodes, root).filter(|_| fits);
        self.cache.saved.is_some()
    }
}

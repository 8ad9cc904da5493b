//! Signing from the top of a tree that stays in its file.
//!
//! A signature reads a few hundred KiB of a cache of up to 256 MiB, and authenticating all of it
//! would take far longer than signing. So the nodes are read unchecked, and the signature is
//! verified instead. Wrong nodes cannot harm the key: the message alone chooses the secrets.

use alloc::{boxed::Box, vec::Vec};
use core::sync::atomic::{AtomicUsize, Ordering};

use hbs_core::Error;

use crate::hashes::Secrets;
use crate::positions::Positions;
use crate::work::Meter;
use crate::{ReadAt, paths, tree};

/// To load and authenticate so many bytes takes about as long as to read one signature's nodes.
const BYTES_PER_SIGNATURE: u64 = 4 << 20;

/// The nodes that `SecretKey::export_cache` gave, somewhere outside memory.
pub trait SavedNodes:
    ReadAt + Send + Sync + core::panic::UnwindSafe + core::panic::RefUnwindSafe
{
    /// Whether `nodes`, which were read from here, are those that were saved.
    fn are_authentic(&self, nodes: &[u8]) -> bool;

    /// Hears how far the tree has been built again.
    fn progress(&self, done: u64, total: u64);

    /// Saves the nodes that were built again.
    fn replace(&self, nodes: &[u8]);
}

/// Saved nodes, and the root that they must lead to.
pub struct Saved {
    nodes: Box<dyn SavedNodes>,
    root: Vec<u8>,
    /// The signatures that have been made from the file.
    readings: AtomicUsize,
}

impl Saved {
    /// `None` means that the nodes are not of this root, or too few to be worth leaving.
    pub fn new(nodes: Box<dyn SavedNodes>, root: &[u8]) -> Option<Self> {
        let mut found = root.to_vec();
        nodes.read_at(0, &mut found).ok()?;
        let saved = Self { nodes, root: found, readings: AtomicUsize::new(0) };
        (saved.root == root && saved.is_worth_reading()).then_some(saved)
    }

    /// A signer loads the nodes once it has spent as long on reading them as that takes.
    pub fn is_worth_reading(&self) -> bool {
        (self.readings.load(Ordering::Relaxed) as u64) < self.nodes.size() / BYTES_PER_SIGNATURE
    }

    /// `tree::open` from the file. Returns whether the result is a valid signature.
    pub fn open(&self, key: Secrets<'_>, positions: &Positions, body: &mut [u8]) -> bool {
        self.readings.fetch_add(1, Ordering::Relaxed);
        tree::open(key, &*self.nodes, positions, body).is_ok()
            && paths::lead_to(&self.root, key.instance, &mut positions.clone(), body)
    }

    /// Fills `cache` from the file, or if that is damaged builds it and mends the file.
    pub fn load(&self, key: Secrets<'_>, cache: &mut [u8]) {
        if self.nodes.read_at(0, cache).is_ok() && self.nodes.are_authentic(cache) {
            return;
        }
        let mut progress = |done, total| self.nodes.progress(done, total);
        tree::build(key, cache, &mut Meter::new(&mut progress, key.instance.params.entries()));
        if self.check(cache).is_ok() {
            self.nodes.replace(cache);
        }
    }

    /// Refuses a cache of another root, which a damaged seed gives.
    pub fn check(&self, cache: &[u8]) -> Result<(), Error> {
        cache.starts_with(&self.root).then_some(()).ok_or(Error::InvalidKey)
    }
}

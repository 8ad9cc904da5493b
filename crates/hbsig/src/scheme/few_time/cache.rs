//! The cache file of a tree variant: the top of one epoch's tree, and then the epoch, so that the
//! nodes need not be copied.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use hbs_core::internal::Lock;
use hbss::ReadAt;
use hbss::dynamic::SavedNodes;

use super::key_bytes::KeyBytes;
use crate::cache::{BODY_START, CacheFile, Unchecked};
use crate::mac::TAG_BYTES;
use crate::set::EPOCH_BYTES;
use crate::settings::Settings;

#[derive(Clone)]
pub(super) struct EpochCache {
    pub file: CacheFile,
    /// The size of the nodes.
    pub nodes: u64,
}

impl EpochCache {
    fn body_bytes(&self) -> u64 {
        self.nodes + EPOCH_BYTES as u64
    }

    /// The epoch and the nodes, if they are authentic.
    pub fn load(&self) -> Option<(u32, Vec<u8>)> {
        let mut nodes = self.file.load(self.body_bytes())?;
        let epoch = u32::from_be_bytes(*nodes.last_chunk()?);
        nodes.truncate(nodes.len() - EPOCH_BYTES);
        Some((epoch, nodes))
    }

    pub fn save(&self, epoch: u32, nodes: &[u8]) {
        _ = self.file.save(&[nodes, &epoch.to_be_bytes()]);
    }

    /// What should be the nodes of epoch 0, if the file has the right length.
    pub fn in_file(&self, settings: &Settings) -> Option<InFile> {
        let Unchecked { file, len, tag } = self.file.open(self.body_bytes())?;
        let (file, settings) = (Arc::new(Lock::new(file)), AssertUnwindSafe(settings.clone()));
        let nodes = KeyBytes::File { file, start: BODY_START, size: self.nodes };
        (len == self.body_bytes()).then(|| InFile { cache: self.clone(), nodes, tag, settings })
    }
}

/// Nodes that are read as a signature needs them.
pub(super) struct InFile {
    cache: EpochCache,
    nodes: KeyBytes,
    tag: [u8; TAG_BYTES],
    /// They serve only to report progress, on which no result depends.
    settings: AssertUnwindSafe<Settings>,
}

impl ReadAt for InFile {
    fn size(&self) -> u64 {
        self.nodes.size()
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<(), hbs_core::Error> {
        self.nodes.read_at(offset, out)
    }
}

impl SavedNodes for InFile {
    fn are_authentic(&self, nodes: &[u8]) -> bool {
        self.cache.file.is_authentic(&[nodes, &[0; EPOCH_BYTES]], &self.tag)
    }

    fn progress(&self, done: u64, total: u64) {
        self.settings.reporter()(done, total);
    }

    fn replace(&self, nodes: &[u8]) {
        self.cache.save(0, nodes);
    }
}

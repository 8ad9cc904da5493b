//! What the signer asks of a scheme.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;
use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::error::Error;
use crate::hash::address::Site;
use crate::hash::engine::Engine;
use crate::message::source::Message;
use crate::parts::tree::MerkleTree;
use crate::system::compute::Compute;

/// Where one layer lies in a signature.
pub struct Part {
    /// All of it. Above the bottom layer, it stays the same until the tree below is spent.
    pub whole: Range<usize>,
    /// The chain values of its one-time signature.
    pub one_time: Range<usize>,
    /// Its authentication path.
    pub path: Range<usize>,
}

/// A parameter set that signs with state. A secret key is a seed, and then the top root.
pub trait Stateful: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// A copy, for a key to own.
    fn boxed(&self) -> Box<dyn Stateful>;

    /// The number of layers. Layer 0 signs messages.
    fn layers(&self) -> usize;

    /// The shape of the trees of `layer`.
    fn tree(&self, layer: u8) -> MerkleTree;

    /// The size of a seed.
    fn seed_bytes(&self) -> usize;

    /// How many bytes at the start of a seed are secret. The public key has the rest.
    fn secret_bytes(&self) -> usize;

    /// The size of a signature.
    fn signature_bytes(&self) -> usize;

    /// Where `layer` lies in a signature.
    fn part(&self, layer: u8) -> Part;

    /// The public key of a secret key.
    fn public_key(&self, secret_key: &[u8]) -> Vec<u8>;

    /// Calls `job` with the engine of the tree of `site`.
    fn with_engine(
        &self,
        secret_key: &[u8],
        compute: Compute,
        site: Site,
        job: &mut dyn FnMut(Engine<'_>),
    );

    /// Writes the `digest` that the key pair of `index` signs for `message`, and all of `signature`
    /// that is no upper layer, one-time signature or path.
    fn hash_message(
        &self,
        secret_key: &[u8],
        index: u64,
        message: &mut dyn Message,
        signature: &mut [u8],
        digest: &mut [u8],
    ) -> Result<(), Error>;

    /// Replaces the root in `value` by what the key pair at `signer` signs for it, and writes all of
    /// that layer's part of `signature` but its one-time signature and path.
    fn hash_root(&self, secret_key: &[u8], signer: Site, value: &mut [u8], signature: &mut [u8]);
}

impl dyn Stateful {
    /// The bytes of a hash value.
    pub fn n(&self) -> usize {
        self.tree(0).n
    }

    /// A site in the tree whose root is in the public key.
    pub(super) fn top(&self) -> Site {
        Site { layer: (self.layers() - 1) as u8, ..Site::default() }
    }

    /// The number of leaves in the top tree, which are what making a key builds.
    pub fn top_leaves(&self) -> u64 {
        1 << self.tree(self.top().layer).height
    }

    /// About how many hashes make a key, with the first tree of each lower layer.
    pub fn keygen_hashes(&self) -> u64 {
        (0..=self.top().layer).map(|layer| self.tree(layer).hashes()).sum()
    }

    /// How many key pairs there are in `layer`, over all its trees. Above the top there is one.
    pub(super) fn key_pairs_in(&self, layer: u8) -> u64 {
        1 << (layer..=self.top().layer).map(|layer| self.tree(layer).height).sum::<u32>()
    }

    /// How many signatures a key makes.
    pub fn capacity(&self) -> u64 {
        self.key_pairs_in(0)
    }

    /// The key pairs that make the signature of `index`, from the bottom layer up.
    pub(super) fn key_pairs(&self, index: u64) -> impl Iterator<Item = Site> {
        (0..=self.top().layer).scan(index.min(self.capacity() - 1), |index, layer| {
            let site = self.tree(layer).key_pair(layer, *index);
            *index = site.tree;
            Some(site)
        })
    }
}

//! A kept tree on the heap, for a signer that takes its leaves in order and saves its work.

use alloc::vec::Vec;

use super::shape::Shape;
use super::tree::KeptTree;
use crate::error::Error;
use crate::hash::engine::Builder;
use crate::parts::forest::Forest;
use crate::system::memory::zeroed;

/// What starts each record of a saved cache. Integers are big-endian.
pub(crate) struct Header {
    pub layer: u8,
    pub floor: u8,
    /// The number of the tree within its layer.
    pub tree: u64,
    /// The leaves built, in the record of a tree; the leaf that signed, in that of a signature.
    pub leaves: u32,
}

impl Header {
    pub const BYTES: usize = 14;

    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend([self.layer, self.floor]);
        bytes.extend(self.tree.to_be_bytes());
        bytes.extend(self.leaves.to_be_bytes());
    }

    /// Takes a header from the front of `bytes`.
    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let header = bytes.split_off(..Self::BYTES)?;
        let tree = u64::from_be_bytes(*header[2..].first_chunk()?);
        let leaves = u32::from_be_bytes(*header.last_chunk()?);
        Some(Self { layer: header[0], floor: header[1], tree, leaves })
    }
}

/// A tree that stays within a budget.
pub(crate) struct OwnedTree {
    pub top: KeptTree<Vec<u8>>,
    /// The subtree below the floor that has the latest leaf, if the budget has room for it.
    recent: Option<KeptTree<Vec<u8>>>,
    budget: u64,
}

impl OwnedTree {
    /// A tree that is yet to be built, and will take at most `budget` bytes.
    pub fn new(n: usize, tree: Forest, budget: u64) -> Result<Self, Error> {
        Ok(Self { top: allocate(Shape::within(n, tree, budget))?, recent: None, budget })
    }

    /// The tree that is kept.
    pub fn tree(&self) -> &Forest {
        &self.top.shape.tree
    }

    /// Adds a few leaves to a tree that is not whole.
    pub fn step(&mut self, builder: &mut Builder<'_, '_>) {
        self.top.grow(builder, step_height(&self.top.shape), &mut |_| {});
    }

    /// Writes what is kept of the path of `leaf`, in a tree that is whole. Returns whether that is
    /// all of it.
    pub fn copy_path(&self, leaf: u32, path: &mut [u8]) -> bool {
        let subtree = self.top.shape.subtree_of(leaf).first;
        let recent = self.recent.as_ref().filter(|recent| recent.shape.tree.first == subtree);
        self.top.upper_path(leaf, path);
        recent.inspect(|recent| recent.upper_path(leaf, path)).is_some()
            || self.top.shape.floor == 0
    }

    /// Writes the part of the path of `leaf` that `copy_path` lacked.
    pub fn rebuild_path(
        &mut self,
        builder: &mut Builder<'_, '_>,
        leaf: u32,
        path: &mut [u8],
    ) -> Result<(), Error> {
        let shape = self.top.shape;
        if shape.bytes_with_subtree() > self.budget {
            shape.lower_paths(builder, &[leaf], path);
            return Ok(());
        }
        // The old subtree goes first, so that the budget holds.
        self.recent = None;
        let recent = allocate(Shape { tree: shape.subtree_of(leaf), floor: 0, ..shape })?;
        let recent = self.recent.insert(recent);
        recent.complete(builder, &mut |_| {});
        recent.upper_path(leaf, path);
        Ok(())
    }

    /// The size of what `save` writes.
    pub fn saved_bytes(&self) -> usize {
        Header::BYTES + self.top.nodes.len()
    }

    /// Appends a header and the kept nodes to `bytes`.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        let (site, floor) = (self.tree().site, self.top.shape.floor as u8);
        let leaves = self.top.built as u32;
        Header { layer: site.layer, floor, tree: site.tree, leaves }.write(bytes);
        bytes.extend_from_slice(&self.top.nodes);
    }

    /// Takes what `save` wrote from the front of `bytes`. `tree_at` gives the tree that a header
    /// names. The saved floor stays, whatever the budget now is.
    pub fn load(
        n: usize,
        tree_at: impl Fn(&Header) -> Option<Forest>,
        budget: u64,
        bytes: &mut &[u8],
    ) -> Result<Self, Error> {
        let mut parse = || {
            let header = Header::read(bytes)?;
            let shape = Shape { n, tree: tree_at(&header)?, floor: header.floor.into() };
            let built = u64::from(header.leaves);
            let possible = shape.floor <= shape.tree.height
                && built <= shape.leaves()
                && built.is_multiple_of(1 << step_height(&shape));
            let size = usize::try_from(possible.then(|| shape.bytes())?).ok()?;
            Some(KeptTree { shape, built, nodes: bytes.split_off(..size)? })
        };
        let saved = parse().ok_or(Error::InvalidKey)?;
        let mut top = KeptTree { built: saved.built, ..allocate(saved.shape)? };
        top.nodes.copy_from_slice(saved.nodes);
        Ok(Self { top, recent: None, budget })
    }
}

/// A step has enough leaves to fill the lanes, or is a subtree of the floor if that is more.
fn step_height(shape: &Shape) -> u32 {
    shape.floor.max(4).min(shape.tree.height)
}

fn allocate(shape: Shape) -> Result<KeptTree<Vec<u8>>, Error> {
    let size = usize::try_from(shape.bytes()).unwrap_or(usize::MAX);
    Ok(KeptTree::empty(shape, zeroed(size)?))
}

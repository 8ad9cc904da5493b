//! Building a kept tree, and reading paths from it.

use super::shape::Shape;
use crate::hash::engine::Builder;
use crate::parts::forest::{Leaves, Run};

/// A function that is told, now and then, how many more leaves have been made.
pub type Progress<'a> = &'a mut (dyn FnMut(u64) + Send);

/// The nodes of a [`Shape`], in bytes that are owned or borrowed.
pub struct KeptTree<B> {
    pub(super) shape: Shape,
    /// The number of leaves, from the left, whose nodes have been made.
    pub(super) built: u64,
    pub(super) nodes: B,
}

impl<B: AsRef<[u8]>> KeptTree<B> {
    /// A tree that is yet to be built in `room`, which has `shape.bytes()` bytes.
    pub fn empty(shape: Shape, room: B) -> Self {
        Self { shape, built: 0, nodes: room }
    }

    /// A tree whose `nodes` were built earlier.
    pub fn whole(shape: Shape, nodes: B) -> Self {
        Self { shape, built: shape.leaves(), nodes }
    }

    /// Which nodes are kept.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The number of leaves whose nodes have been made.
    pub fn built(&self) -> u64 {
        self.built
    }

    /// Whether every node has been made.
    pub fn is_whole(&self) -> bool {
        self.built == self.shape.leaves()
    }

    /// One node, which must not be below the floor.
    pub fn node(&self, height: u32, index: u32) -> &[u8] {
        &self.nodes.as_ref()[self.shape.offset(height, index)..][..self.shape.n]
    }

    /// The top node.
    pub fn root(&self) -> &[u8] {
        &self.nodes.as_ref()[..self.shape.n]
    }

    /// Writes the kept part of the path of `leaf`. `path` starts at height 0.
    pub fn upper_path(&self, leaf: u32, path: &mut [u8]) {
        let Shape { n, tree, floor } = self.shape;
        for height in floor..tree.height {
            let sibling = self.node(height, (leaf >> height) ^ 1);
            path[height as usize * n..][..n].copy_from_slice(sibling);
        }
    }

    /// Writes all of the path of `leaf`, and rebuilds what is not kept.
    pub(crate) fn path(&self, builder: &mut Builder<'_, '_>, leaf: u32, path: &mut [u8]) {
        self.upper_path(leaf, path);
        self.shape.lower_paths(builder, &[leaf], path);
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]> + Send> KeptTree<B> {
    /// Makes all the nodes that are missing.
    pub fn complete(&mut self, builder: &mut Builder<'_, '_>, progress: Progress<'_>) {
        while !self.is_whole() {
            self.grow(builder, self.built.trailing_zeros().min(self.shape.tree.height), progress);
        }
    }

    /// Adds the next subtree of `height`, and the nodes that it completes.
    pub(super) fn grow(
        &mut self,
        builder: &mut Builder<'_, '_>,
        height: u32,
        progress: Progress<'_>,
    ) {
        let Shape { n, tree, .. } = self.shape;
        // Leaves of two hashes each come too fast to be reported a run at a time.
        let reported = if matches!(tree.leaves, Leaves::Wots(_)) { 0 } else { height.min(16) };
        let first_leaf = u64::from(tree.first) << tree.height;
        let (mut top, mut index) = (height, ((first_leaf + self.built) >> height) as u32);
        tree.subtree(height, index).build(builder, &mut |run| {
            self.keep(run);
            if run.height == reported {
                progress(((run.nodes.len() / n) as u64) << reported);
            }
        });
        while top < tree.height && index % 2 == 1 {
            let pair = &mut [0; 2 * 64][..2 * n];
            pair[..n].copy_from_slice(self.node(top, index - 1));
            pair[n..].copy_from_slice(self.node(top, index));
            (top, index) = (top + 1, index / 2);
            builder.scheduler.h_pairs(&[tree.site], top, |_| index, pair);
            self.keep(Run { height: top, first: index, nodes: &pair[..n] });
        }
        self.built += 1 << height;
    }

    /// Stores a run of nodes, unless it is below the floor.
    fn keep(&mut self, Run { height, first, nodes }: Run<'_>) {
        if height >= self.shape.floor {
            let offset = self.shape.offset(height, first);
            self.nodes.as_mut()[offset..][..nodes.len()].copy_from_slice(nodes);
        }
    }
}

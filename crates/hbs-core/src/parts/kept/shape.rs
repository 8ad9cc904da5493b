//! Which nodes of a tree are kept, and where each lies.

use crate::hash::engine::Builder;
use crate::parts::forest::Forest;

/// The size of a root and the `levels` levels below it, with nodes of `n` bytes.
pub const fn tree_bytes(n: usize, levels: u32) -> u64 {
    ((2 << levels) - 1) * n as u64
}

/// The kept part of a tree. Its nodes lie root first, and level by level.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The bytes of a node.
    pub n: usize,
    /// The tree, which is a forest of one. It may be a subtree of a larger one.
    pub tree: Forest,
    /// The lowest height that is kept.
    pub floor: u32,
}

impl Shape {
    /// The shape with the lowest floor that `budget` bytes allow, for a signer that takes its
    /// leaves in order. If it can, it leaves room for one subtree below the floor, which then serves
    /// many leaves. The root is kept on any budget.
    pub fn within(n: usize, tree: Forest, budget: u64) -> Self {
        let mut shapes = (0..=tree.height).map(|floor| Self { n, tree, floor });
        (shapes.clone().find(|shape| shape.bytes_with_subtree() <= budget))
            .or_else(|| shapes.find(|shape| shape.bytes() <= budget))
            .unwrap_or(Self { n, tree, floor: tree.height })
    }

    /// The size of the kept nodes.
    pub const fn bytes(&self) -> u64 {
        tree_bytes(self.n, self.tree.height - self.floor)
    }

    /// The size of the kept nodes together with one subtree below the floor.
    pub(super) const fn bytes_with_subtree(&self) -> u64 {
        self.bytes() + if self.floor == 0 { 0 } else { tree_bytes(self.n, self.floor) }
    }

    /// The size of the part of a path that lies below the floor.
    pub const fn lower_path_bytes(&self) -> usize {
        self.floor as usize * self.n
    }

    /// The number of leaves.
    pub(super) const fn leaves(&self) -> u64 {
        1 << self.tree.height
    }

    /// The subtree that has `leaf` in it and its root on the floor.
    pub(super) fn subtree_of(&self, leaf: u32) -> Forest {
        self.tree.subtree(self.floor, (u64::from(leaf) >> self.floor) as u32)
    }

    /// The offset of node `index` at `height`.
    pub fn offset(&self, height: u32, index: u32) -> usize {
        let width = 1u64 << (self.tree.height - height);
        (width - 1 + u64::from(index) - u64::from(self.tree.first) * width) as usize * self.n
    }

    /// Rebuilds the part below the floor of the path of each of `leaves`, which ascend. Each takes
    /// `lower_path_bytes` of `paths`, and leaves of one subtree share the work.
    pub fn lower_paths(&self, builder: &mut Builder<'_, '_>, leaves: &[u32], mut paths: &mut [u8]) {
        let size = self.lower_path_bytes();
        if size == 0 {
            return;
        }
        for group in leaves.chunk_by(|a, b| u64::from(a ^ b) >> self.floor == 0) {
            let own;
            (own, paths) = paths.split_at_mut(group.len() * size);
            self.subtree_of(group[0]).build(builder, &mut |run| {
                for (&leaf, path) in group.iter().zip(own.chunks_mut(size)) {
                    run.copy_to_path(self.n, leaf, path);
                }
            });
        }
    }
}

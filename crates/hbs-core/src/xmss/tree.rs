//! One tree of a signer, kept within a memory budget and built at once or a step at a time.

use alloc::vec::Vec;

use crate::address::Site;
use crate::engine::Engine;
use crate::hypertree::Hypertree;
use crate::merkle::{Forest, pick};
use crate::pyramid::Pyramid;
use crate::scheduler::Scheduler;

/// Told of each run of new leaves: how many.
pub type Progress<'a> = &'a mut (dyn FnMut(u64) + Send);

/// What building needs.
pub(super) struct Builder<'a, 's> {
    pub hypertree: &'a Hypertree,
    pub engine: &'a Engine<'a>,
    pub scheduler: &'a mut Scheduler<'s>,
    pub progress: Progress<'a>,
}

impl Builder<'_, '_> {
    /// Builds the subtree under node `index` of `height`, in the tree of `site`.
    fn subtree(
        &mut self,
        site: Site,
        (height, index): (u32, u32),
        visit: &mut (dyn FnMut(u32, u32, &[u8]) + Send),
    ) {
        let (n, progress) = (self.hypertree.n, &mut *self.progress);
        let forest = Forest { height, first: index, ..self.hypertree.tree(site) };
        forest.build(self.engine, self.scheduler, &mut |z, first, nodes| {
            if z == 0 {
                progress((nodes.len() / n) as u64);
            }
            visit(z, first, nodes);
        });
    }
}

/// The levels from a floor upward, and if they fit, those below it around the latest leaf.
pub(super) struct Tree {
    pub site: Site,
    /// The leaves whose nodes are in `top`, from the left.
    pub built: u32,
    pub top: Pyramid<Vec<u8>>,
    pub bottom: Option<Pyramid<Vec<u8>>>,
}

impl Tree {
    /// An empty tree, with the lowest floor that `budget` bytes allow.
    pub fn new(hypertree: &Hypertree, site: Site, budget: u64) -> Self {
        let (n, height) = (hypertree.n, hypertree.height);
        let both = (0..=height).find(|&floor| Self::fits(hypertree, floor, budget));
        let top_alone = || (0..height).find(|floor| Pyramid::size(n, height - floor) <= budget);
        let floor = both.or_else(top_alone).unwrap_or(height);
        Self { site, built: 0, top: Pyramid::new(n, floor, height, 0), bottom: None }
    }

    fn fits(hypertree: &Hypertree, floor: u32, budget: u64) -> bool {
        let bottom = if floor == 0 { 0 } else { Pyramid::size(hypertree.n, floor) };
        Pyramid::size(hypertree.n, hypertree.height - floor) + bottom <= budget
    }

    pub fn is_whole(&self) -> bool {
        self.built == 1 << self.top.height
    }

    /// Adds enough leaves to fill the lanes, or a subtree of the floor if that is more.
    pub fn step(&mut self, builder: &mut Builder<'_, '_>) {
        self.grow(builder, self.top.floor.max(4).min(self.top.height));
    }

    /// Adds all the leaves that are missing.
    pub fn complete(&mut self, builder: &mut Builder<'_, '_>) {
        while !self.is_whole() {
            self.grow(builder, self.built.trailing_zeros().min(self.top.height));
        }
    }

    /// Adds the next subtree of `height`, and the nodes that it completes.
    fn grow(&mut self, builder: &mut Builder<'_, '_>, height: u32) {
        let (mut z, mut index, top) = (height, self.built >> height, &mut self.top);
        builder.subtree(self.site, (z, index), &mut |z, first, nodes| top.keep(z, first, nodes));
        while index % 2 == 1 {
            let mut pair = [top.node(z, index - 1), top.node(z, index)].concat();
            (z, index) = (z + 1, index / 2);
            builder.scheduler.pairs(&[self.site], z, |_| index, &mut pair);
            top.keep(z, index, &pair[..top.n]);
        }
        self.built += 1 << height;
    }

    /// Writes the path of `leaf`, in a tree that is whole.
    pub fn path(&mut self, builder: &mut Builder<'_, '_>, budget: u64, leaf: u32, path: &mut [u8]) {
        let (n, floor) = (self.top.n, self.top.floor);
        let subtree = (floor, leaf >> floor);
        self.top.path(leaf, path);
        if floor == 0 {
            return;
        }
        if !Self::fits(builder.hypertree, floor, budget) {
            return builder.subtree(self.site, subtree, &mut |z, first, nodes| {
                if let Some(node) = pick(n, first, nodes, (leaf >> z) ^ 1) {
                    path[z as usize * n..][..n].copy_from_slice(node);
                }
            });
        }
        self.bottom.take_if(|bottom| bottom.index != subtree.1);
        let bottom = self.bottom.get_or_insert_with(|| {
            let mut bottom = Pyramid::new(n, 0, floor, subtree.1);
            builder
                .subtree(self.site, subtree, &mut |z, first, nodes| bottom.keep(z, first, nodes));
            bottom
        });
        bottom.path(leaf, path);
    }
}

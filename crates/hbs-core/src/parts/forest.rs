//! Merkle trees of any height, in bounded memory.
//!
//! Nothing is kept: each run of nodes is shown to a visitor, which takes the roots, a path or a
//! cache from it.

use hbs_lanes::MAX_LANES;

use super::wots::Wots;
use crate::hash::address::{AddressType, Position, Site};
use crate::hash::engine::Builder;
use crate::hash::scheduler::{Capture, Scheduler};
use crate::system::scratch::with_scratch;

/// Leaves are made and reduced this many bytes at a time. The last few levels of each such chunk
/// leave lanes idle, so it is large wherever there are many lanes.
const CHUNK: usize = if MAX_LANES > 8 { 16 << 10 } else { 512 };

/// A WOTS+ leaf costs a thousand hashes, beside which those idle lanes do not count, and its chain
/// ends need the stack.
const WOTS_CHUNK: usize = if MAX_LANES > 8 { 4 << 10 } else { CHUNK };

/// Neighbouring nodes of one height.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The height of the nodes, which is 0 for leaves.
    pub height: u32,
    /// The index of the first node at that height.
    pub first: u32,
    /// The nodes.
    pub nodes: &'a [u8],
}

impl Run<'_> {
    /// If this run has a node of the authentication path of `leaf`, copies it to its place in
    /// `path`. Nodes have `n` bytes.
    pub fn copy_to_path(&self, n: usize, leaf: u32, path: &mut [u8]) {
        let start = self.height as usize * n;
        let Some(place) = path.get_mut(start..start + n) else { return };
        let offset = ((leaf >> self.height) ^ 1).checked_sub(self.first);
        if let Some(sibling) = offset.and_then(|i| self.nodes.chunks_exact(n).nth(i as usize)) {
            place.copy_from_slice(sibling);
        }
    }
}

/// A visitor sees every node once, in runs and in no promised order.
pub type Visit<'a> = &'a mut (dyn FnMut(Run<'_>) + Send);

/// What the leaves of a tree are.
#[derive(Clone, Copy)]
pub enum Leaves {
    /// WOTS+ keys.
    Wots(Wots),
    /// F of the secret at `Position::leaf(index)` of this site.
    Secrets(Site),
}

/// Neighbouring trees of one height, whose nodes are numbered across all of them.
#[derive(Clone, Copy)]
pub struct Forest {
    /// How to make the leaves.
    pub leaves: Leaves,
    /// The site of the inner nodes.
    pub site: Site,
    /// The height of each tree, at most 32.
    pub height: u32,
    /// The index of the first root.
    pub first: u32,
    /// The number of trees.
    pub count: u32,
}

impl Forest {
    /// The subtree under node `index` of `height`.
    #[must_use]
    pub fn subtree(self, height: u32, index: u32) -> Self {
        Self { height, first: index, count: 1, ..self }
    }

    /// Builds the trees, on threads if they are allowed and the trees are large enough. This is
    /// `treeHash` (RFC 8391, algorithm 9), over leaves of any kind.
    pub fn build(&self, builder: &mut Builder<'_, '_>, visit: Visit<'_>) {
        #[cfg(feature = "parallel")]
        if self.is_worth_sharing() && builder.engine.compute.thread_count() > 1 {
            return self.build_on_threads(builder, visit);
        }
        self.build_here(builder.scheduler, None, visit);
    }

    /// Builds the trees on this thread.
    pub(crate) fn build_here(
        &self,
        scheduler: &mut Scheduler<'_>,
        mut capture: Option<&mut Capture<'_>>,
        visit: Visit<'_>,
    ) {
        let mut leaves =
            |scheduler: &mut Scheduler<'_>, first: u32, out: &mut [u8]| match self.leaves {
                Leaves::Wots(wots) => {
                    let first = Site { key_pair: first, kind: AddressType::WOTS_HASH, ..self.site };
                    scheduler.wots_leaves(first, wots.shape(), out, capture.as_deref_mut());
                }
                Leaves::Secrets(site) => {
                    scheduler.secrets(site, |i| Position::leaf(first + i as u32), 1, out)
                }
            };
        self.reduce(scheduler, 0, &mut leaves, visit);
    }

    /// Builds the trees from their nodes at height `base`, which `fill` gives from an index on.
    pub(crate) fn reduce(
        &self,
        scheduler: &mut Scheduler<'_>,
        base: u32,
        fill: &mut dyn FnMut(&mut Scheduler<'_>, u32, &mut [u8]),
        visit: Visit<'_>,
    ) {
        let (n, sites) = (scheduler.n(), &[self.site]);
        let start = u64::from(self.first) << (self.height - base);
        let total = u64::from(self.count) << (self.height - base);
        let room = if matches!(self.leaves, Leaves::Wots(_)) { WOTS_CHUNK } else { CHUNK };
        let chunk = total.min(1 << (room / n).ilog2());
        // Left children wait here, by height, for their siblings in later chunks.
        let mut waiting = [[0; 64]; 32];
        with_scratch(n * chunk.max(2) as usize, &mut |nodes| {
            for done in (0..total).step_by(chunk as usize) {
                let (mut z, mut index) = (base, (start + done) as u32);
                let mut len = n * chunk.min(total - done) as usize;
                fill(scheduler, index, &mut nodes[..len]);
                visit(Run { height: z, first: index, nodes: &nodes[..len] });
                while z < self.height {
                    if len == n && index % 2 == 0 {
                        waiting[z as usize][..n].copy_from_slice(&nodes[..n]);
                        break;
                    } else if len == n {
                        nodes.copy_within(..n, n);
                        nodes[..n].copy_from_slice(&waiting[z as usize][..n]);
                        len = 2 * n;
                    }
                    (z, index) = (z + 1, index / 2);
                    scheduler.h_pairs(sites, z, |i| index + i as u32, &mut nodes[..len]);
                    len /= 2;
                    visit(Run { height: z, first: index, nodes: &nodes[..len] });
                }
            }
        });
    }
}

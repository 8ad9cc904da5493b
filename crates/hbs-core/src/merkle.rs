//! Merkle trees of any height, in bounded memory.
//!
//! Nothing is kept: each run of nodes is shown to a visitor, which takes the roots, a path or a
//! cache from it.

use hbs_lanes::MAX_LANES;

use crate::address::{AddressType, Position, Site};
use crate::engine::{Builder, Engine};
use crate::scheduler::{Capture, Scheduler};
use crate::scratch::with_scratch;
use crate::wots::Wots;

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
        match self.piece_height(builder.engine) {
            #[cfg(feature = "parallel")]
            Some(piece) => self.build_in_pieces(builder.engine, builder.scheduler, piece, visit),
            _ => self.build_here(builder.scheduler, None, visit),
        }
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
                    wots.pk_gen(scheduler, first, out, capture.as_deref_mut());
                }
                Leaves::Secrets(site) => {
                    scheduler.secrets(site, |i| Position::leaf(first + i as u32), 1, out)
                }
            };
        reduce(scheduler, self, 0, &mut leaves, visit);
    }

    /// The base-2 logarithm of the leaves that a thread should take at a time, or `None` if the
    /// whole is too small to share.
    #[cfg(feature = "parallel")]
    pub(crate) fn piece_height(&self, engine: &Engine<'_>) -> Option<u32> {
        // A piece has some 10^4 hashes, far more than it costs to wake a thread and set up its kernels.
        let least = if matches!(self.leaves, Leaves::Wots(_)) { 5 } else { 12 };
        let size = self.height + self.count.ilog2();
        (engine.threads && size > least && crate::compute::has_pool())
            .then(|| least.max(size.saturating_sub(12)))
    }

    #[cfg(not(feature = "parallel"))]
    pub(crate) fn piece_height(&self, _: &Engine<'_>) -> Option<u32> {
        None
    }

    #[cfg(feature = "parallel")]
    fn build_in_pieces(
        &self,
        engine: &Engine<'_>,
        scheduler: &mut Scheduler<'_>,
        piece: u32,
        visit: Visit<'_>,
    ) {
        use rayon::prelude::*;

        // A piece is one subtree of a tall tree, or several whole small trees.
        let (n, height) = (scheduler.n(), piece.min(self.height));
        let (first, trees) = (self.first << (self.height - height), 1 << (piece - height));
        let mut roots = alloc::vec![0; n * ((self.count as usize) << (self.height - height))];
        let shared = std::sync::Mutex::new(&mut *visit);
        roots.par_chunks_mut(trees * n).enumerate().for_each(|(i, roots)| {
            let (first, count) = (first + (i * trees) as u32, (roots.len() / n) as u32);
            let part = Self { height, first, count, ..*self };
            let mut visit = |run: Run<'_>| {
                if run.height == height {
                    let place = &mut roots[(run.first - first) as usize * n..];
                    place[..run.nodes.len()].copy_from_slice(run.nodes);
                } else {
                    shared.lock().expect("a visitor panicked")(run);
                }
            };
            engine.run(&mut |scheduler| part.build_here(scheduler, None, &mut visit));
        });
        let mut copy = |_: &mut Scheduler<'_>, index: u32, out: &mut [u8]| {
            out.copy_from_slice(&roots[(index - first) as usize * n..][..out.len()]);
        };
        reduce(scheduler, self, height, &mut copy, visit);
    }
}

/// Builds `forest` from its nodes at height `base`, which `fill` gives from an index on.
fn reduce(
    scheduler: &mut Scheduler<'_>,
    forest: &Forest,
    base: u32,
    fill: &mut dyn FnMut(&mut Scheduler<'_>, u32, &mut [u8]),
    visit: Visit<'_>,
) {
    let (n, sites) = (scheduler.n(), &[forest.site]);
    let start = u64::from(forest.first) << (forest.height - base);
    let total = u64::from(forest.count) << (forest.height - base);
    let room = if matches!(forest.leaves, Leaves::Wots(_)) { WOTS_CHUNK } else { CHUNK };
    let chunk = total.min(1 << (room / n).ilog2());
    // Left children wait here, by height, for their siblings in later chunks.
    let mut waiting = [[0; 64]; 32];
    with_scratch(n * chunk.max(2) as usize, &mut |nodes| {
        for done in (0..total).step_by(chunk as usize) {
            let (mut z, mut index) = (base, (start + done) as u32);
            let mut len = n * chunk.min(total - done) as usize;
            fill(scheduler, index, &mut nodes[..len]);
            visit(Run { height: z, first: index, nodes: &nodes[..len] });
            while z < forest.height {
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

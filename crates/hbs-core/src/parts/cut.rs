//! A forest, cut into pieces that threads can build in any order.

use alloc::{vec, vec::Vec};
use std::sync::Mutex;

use super::forest::{Forest, Leaves, Run, Visit};
use super::share::share;
use crate::hash::engine::Builder;
use crate::hash::scheduler::Scheduler;
use crate::system::threads::locked;

/// A forest has at most 2 to this power of pieces, which bounds the memory for their roots.
const MOST_PIECES: u32 = 12;

/// With so many pieces for each thread, little time is lost to the one that ends last.
const PIECES_PER_THREAD: u64 = 4;

/// The base-2 logarithms of the leaves in a piece.
struct Sizes {
    /// Less would leave too many lanes idle near the piece's root.
    least: u32,
    /// This has some 10^4 hashes, far more than it costs to wake a thread and set up its kernels.
    usual: u32,
}

impl Sizes {
    fn of(leaves: Leaves) -> Self {
        match leaves {
            Leaves::Wots(_) => Self { least: 2, usual: 5 },
            Leaves::Secrets(_) => Self { least: 8, usual: 12 },
        }
    }
}

/// A piece is one subtree of a tall tree, or several whole small trees.
pub(crate) struct Cut {
    forest: Forest,
    /// The base-2 logarithm of the leaves in a piece.
    size: u32,
    /// The roots of the subtrees, if the pieces are not whole trees.
    roots: Mutex<Vec<u8>>,
}

impl Cut {
    /// Cuts `forest`, whose nodes have `n` bytes, as one of `alike` such that `threads` will share.
    pub fn new(n: usize, forest: Forest, alike: usize, threads: usize) -> Self {
        let Sizes { least, usual } = Sizes::of(forest.leaves);
        let leaves = u64::from(forest.count) << forest.height;
        let fair = (leaves * alike as u64 / (PIECES_PER_THREAD * threads as u64)).max(1).ilog2();
        let size = fair.clamp(least, usual).max(leaves.ilog2().saturating_sub(MOST_PIECES));
        let subtrees = if size < forest.height { (leaves >> size) as usize } else { 0 };
        Self { forest, size, roots: Mutex::new(vec![0; n * subtrees]) }
    }

    /// The number of pieces.
    pub fn pieces(&self) -> usize {
        (u64::from(self.forest.count) << self.forest.height).div_ceil(1 << self.size) as usize
    }

    /// Builds piece `number`. `visit` sees all its nodes but a subtree's root, which `join` shows.
    pub fn build_piece(&self, scheduler: &mut Scheduler<'_>, number: usize, visit: Visit<'_>) {
        let (forest, n) = (self.forest, scheduler.n());
        if self.size >= forest.height {
            let trees = 1 << (self.size - forest.height);
            let before = number as u32 * trees;
            let (first, count) = (forest.first + before, trees.min(forest.count - before));
            return Forest { first, count, ..forest }.build_here(scheduler, None, visit);
        }
        let subtree = forest.subtree(self.size, self.first_subtree() + number as u32);
        subtree.build_here(scheduler, None, &mut |run| {
            if run.height == self.size {
                locked(&self.roots)[number * n..][..n].copy_from_slice(run.nodes);
            } else {
                visit(run);
            }
        });
    }

    /// Builds what lies above the pieces, once all of them are built.
    pub fn join(&self, scheduler: &mut Scheduler<'_>, visit: Visit<'_>) {
        let (roots, n) = (locked(&self.roots), scheduler.n());
        if roots.is_empty() {
            return;
        }
        let mut copy = |_: &mut Scheduler<'_>, index: u32, out: &mut [u8]| {
            let start = (index - self.first_subtree()) as usize * n;
            out.copy_from_slice(&roots[start..][..out.len()]);
        };
        self.forest.reduce(scheduler, self.size, &mut copy, visit);
    }

    fn first_subtree(&self) -> u32 {
        self.forest.first << (self.forest.height - self.size)
    }
}

impl Forest {
    /// Whether the trees are large enough to gain from threads, with no other work beside them.
    pub(crate) fn is_worth_sharing(&self) -> bool {
        self.height + self.count.ilog2() > Sizes::of(self.leaves).usual
    }

    /// `build`, on all the threads that `builder` may use.
    pub(crate) fn build_on_threads(&self, builder: &mut Builder<'_, '_>, visit: Visit<'_>) {
        let cut = Cut::new(builder.scheduler.n(), *self, 1, builder.engine.compute.thread_count());
        let visit = Mutex::new(visit);
        let in_turn = |run: Run<'_>| locked(&visit)(run);
        share(builder, cut.pieces(), &|scheduler, number| {
            cut.build_piece(scheduler, number, &mut &in_turn);
        });
        cut.join(builder.scheduler, &mut &in_turn);
    }
}

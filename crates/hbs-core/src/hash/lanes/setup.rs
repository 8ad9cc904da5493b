//! From a construction and its hashes to a scheduler, on the stack.

use hbs_lanes::{Family, LaneHash, Secrecy, Visitor};

use crate::hash::scheduler::{Job, Seeds};
use crate::hash::scheduler::{NodeHash, Scheduler, ValueHash};

/// The hashes of a construction, which are often the same.
pub struct Kernels<V, W> {
    /// The hash of PRF and F.
    pub values: V,
    /// The hash of H and T.
    pub nodes: W,
}

/// A keyed construction, which calls `then` with its functions over any kernel.
pub(super) trait Construction {
    /// The bytes of a value.
    const N: usize;

    /// What so many chains count for in the choice of a kernel.
    fn weigh(&self, chains: usize) -> usize {
        chains
    }

    fn values<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn ValueHash));
    fn nodes<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn NodeHash));
}

struct WithValues<'a, C> {
    construction: &'a C,
    chains: Option<usize>,
    then: &'a mut dyn FnMut(&mut dyn ValueHash),
}

impl<C: Construction> Visitor for WithValues<'_, C> {
    #[inline(never)]
    fn visit<H: LaneHash>(self, hash: H) {
        self.construction.values(hash, self.then);
    }

    fn has_chains(&self, count: usize, secrecy: Secrecy) -> bool {
        let of_trees = if secrecy == Secrecy::Secret { usize::MAX } else { 0 };
        self.construction.weigh(self.chains.unwrap_or(of_trees)) >= count
    }
}

struct WithNodes<'a, C> {
    construction: &'a C,
    then: &'a mut dyn FnMut(&mut dyn NodeHash),
}

impl<C: Construction> Visitor for WithNodes<'_, C> {
    #[inline(never)]
    fn visit<H: LaneHash>(self, hash: H) {
        self.construction.nodes(hash, self.then);
    }
}

/// Runs `job` over the best of `kernels` that `seeds` allow.
pub(super) fn schedule<C: Construction>(
    construction: &C,
    kernels: &Kernels<impl Family, impl Family>,
    seeds: &Seeds<'_>,
    job: Job<'_>,
) {
    let (cpu, secrecy, chains) = (seeds.cpu, seeds.secrecy(), seeds.chains);
    // Keying a wide kernel, and wiping it afterward, would show beside one signature.
    let has_nodes = chains.is_none() || secrecy == Secrecy::Public;
    let mut with_values = |values: &mut dyn ValueHash| {
        let mut with_wide = |wide: &mut dyn NodeHash| {
            if wide.lanes() == 1 || !has_nodes {
                return job(&mut Scheduler::new(C::N, values, wide, None));
            }
            let mut with_serial = |serial: &mut dyn NodeHash| {
                job(&mut Scheduler::new(C::N, values, wide, Some(serial)));
            };
            kernels.nodes.serial(cpu, secrecy, WithNodes { construction, then: &mut with_serial });
        };
        let visitor = WithNodes { construction, then: &mut with_wide };
        match has_nodes {
            false => kernels.nodes.serial(cpu, secrecy, visitor),
            true => kernels.nodes.wide(cpu, secrecy, visitor),
        }
    };
    kernels.values.wide(cpu, secrecy, WithValues { construction, chains, then: &mut with_values });
}

//! From a construction and its hashes to a scheduler, on the stack.

use hbs_lanes::{Family, LaneHash, Visitor};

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

    fn values<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn ValueHash));
    fn nodes<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn NodeHash));
}

struct WithValues<'a, C> {
    construction: &'a C,
    then: &'a mut dyn FnMut(&mut dyn ValueHash),
}

impl<C: Construction> Visitor for WithValues<'_, C> {
    #[inline(never)]
    fn visit<H: LaneHash>(self, hash: H) {
        self.construction.values(hash, self.then);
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
    let (cpu, secrecy) = (seeds.cpu, seeds.secrecy());
    let mut with_values = |values: &mut dyn ValueHash| {
        let mut with_wide = |wide: &mut dyn NodeHash| {
            if wide.lanes() == 1 {
                return job(&mut Scheduler::new(C::N, values, wide, None));
            }
            let mut with_serial = |serial: &mut dyn NodeHash| {
                job(&mut Scheduler::new(C::N, values, wide, Some(serial)));
            };
            kernels.nodes.serial(cpu, secrecy, WithNodes { construction, then: &mut with_serial });
        };
        kernels.nodes.wide(cpu, secrecy, WithNodes { construction, then: &mut with_wide });
    };
    kernels.values.wide(cpu, secrecy, WithValues { construction, then: &mut with_values });
}

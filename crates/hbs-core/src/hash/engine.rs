//! A construction with its key: the source of schedulers, one for each thread.

use hbs_lanes::{scrub_stack, stack_position};

use super::scheduler::Scheduler;
use super::scheduler::{Seeds, WithLanes};
use super::tweakable::TweakableHash;
use crate::system::compute::Compute;
use crate::system::stack::KERNEL_STACK;

/// A construction, its key, and the share of the machine that it may use.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    with_lanes: WithLanes,
    seeds: Seeds<'a>,
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    pub(crate) compute: Compute,
}

impl<'a> Engine<'a> {
    /// An engine without a secret seed can only verify.
    pub fn new(
        with_lanes: WithLanes,
        compute: Compute,
        public_seed: &'a [u8],
        secret_seed: Option<&'a [u8]>,
    ) -> Self {
        let seeds = Seeds { cpu: compute.cpu(), public_seed, secret_seed, chains: None };
        Self { with_lanes, seeds, compute }
    }

    /// The same key, with the kernels that suit so many chains and no tree.
    pub(crate) fn for_chains(self, count: usize) -> Self {
        Self { seeds: Seeds { chains: Some(count), ..self.seeds }, ..self }
    }

    /// Runs `job`. If there is a secret seed, the stack that the kernels used is then zeroed, with
    /// their saved states in it.
    pub fn run(&self, job: &mut dyn FnMut(&mut Scheduler<'_>)) {
        let top = stack_position();
        let mut deepest = top;
        (self.with_lanes)(&self.seeds, &mut |scheduler| {
            job(scheduler);
            deepest = scheduler.deepest();
        });
        if self.seeds.secret_seed.is_some() {
            scrub_stack(top.saturating_sub(deepest) + KERNEL_STACK);
        }
    }

    /// `run`, for a job with a result.
    fn call<T>(&self, job: impl FnOnce(&mut Scheduler<'_>) -> T) -> T {
        let (mut job, mut result) = (Some(job), None);
        self.run(&mut |scheduler| result = job.take().map(|job| job(scheduler)));
        result.expect("a construction calls its job once")
    }

    /// `run`, for a job that builds trees.
    pub fn build(&self, job: &mut dyn FnMut(&mut Builder<'_, '_>)) {
        self.run(&mut |scheduler| job(&mut Builder { engine: self, scheduler }));
    }
}

/// What builds trees: the scheduler of this thread, and the engine that gives other threads theirs.
pub struct Builder<'a, 's> {
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    pub(crate) engine: &'a Engine<'a>,
    pub(crate) scheduler: &'a mut Scheduler<'s>,
}

/// Runs `job` with a scheduler over the construction `H` under these seeds, on the best kernels of
/// this processor, and then wipes the stack.
pub fn with_keys<H: TweakableHash<N>, const N: usize, T>(
    pk_seed: &[u8; N],
    sk_seed: &[u8; N],
    job: impl FnOnce(&mut Scheduler<'_>) -> T,
) -> T {
    Engine::new(H::with_lanes, Compute::new(), pk_seed, Some(sk_seed)).call(job)
}

/// [`with_keys`] for a verifier. It is a panic to derive a secret in `job`.
pub fn with_public_seed<H: TweakableHash<N>, const N: usize, T>(
    pk_seed: &[u8; N],
    job: impl FnOnce(&mut Scheduler<'_>) -> T,
) -> T {
    Engine::new(H::with_lanes, Compute::new(), pk_seed, None).call(job)
}

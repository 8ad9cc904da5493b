//! A construction with its key: the source of schedulers, one for each thread.

use hbs_lanes::{MAX_LANES, scrub_stack, stack_position};

use crate::Compute;
use crate::scheduler::Scheduler;
use crate::tweakable::{Key, Runner};

/// The frames of any kernel or message hash take less than this in a release build.
const KERNEL_STACK: usize = if MAX_LANES > 8 { 16 << 10 } else { 3 << 10 };

/// A construction, its key, and the share of the machine that it may use.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    runner: Runner,
    key: Key<'a>,
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    pub(crate) compute: Compute,
}

impl<'a> Engine<'a> {
    /// An engine without a secret seed can only verify.
    pub fn new(
        runner: Runner,
        compute: Compute,
        public_seed: &'a [u8],
        secret_seed: Option<&'a [u8]>,
    ) -> Self {
        let key = Key { cpu: compute.cpu(), public_seed, secret_seed };
        Self { runner, key, compute }
    }

    /// Runs `job`. If there is a secret seed, the stack that the kernels used is then zeroed, with
    /// their saved states in it.
    pub fn run(&self, job: &mut dyn FnMut(&mut Scheduler<'_>)) {
        let top = stack_position();
        let mut deepest = top;
        (self.runner)(&self.key, &mut |scheduler| {
            job(scheduler);
            deepest = scheduler.deepest();
        });
        if self.key.secret_seed.is_some() {
            scrub_stack(top.saturating_sub(deepest) + KERNEL_STACK);
        }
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

/// Calls `f`, which hashes a secret outside any engine, and zeroes the stack that it used.
pub fn scrub_after<T>(f: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn below<T>(f: impl FnOnce() -> T) -> T {
        f()
    }
    let result = below(f);
    scrub_stack(KERNEL_STACK);
    result
}

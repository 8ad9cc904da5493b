//! A hash layer with its key: the source of schedulers, one for each thread.

use hbs_lanes::{MAX_LANES, scrub_stack, stack_position};

use crate::Compute;
use crate::scheduler::Scheduler;
use crate::tweakable::{Key, Layer};

/// More than the frames of any kernel or message hash in a release build.
const KERNEL_STACK: usize = if MAX_LANES > 8 { 16 << 10 } else { 3 << 10 };

/// All that a tree needs to be built.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    layer: Layer,
    key: Key<'a>,
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    pub(crate) threads: bool,
}

impl<'a> Engine<'a> {
    /// Without a secret seed, it can only verify.
    pub fn new(
        layer: Layer,
        compute: Compute,
        public_seed: &'a [u8],
        secret_seed: Option<&'a [u8]>,
    ) -> Self {
        let key = Key { cpu: compute.cpu(), public_seed, secret_seed };
        Self { layer, key, threads: compute.threads() }
    }

    /// Runs `job`. If there is a secret seed, the stack that the kernels used is then zeroed, with
    /// their saved states in it.
    pub fn run(&self, job: &mut dyn FnMut(&mut Scheduler<'_>)) {
        let top = stack_position();
        let mut deepest = top;
        (self.layer)(&self.key, &mut |scheduler| {
            job(scheduler);
            deepest = scheduler.deepest();
        });
        if self.key.secret_seed.is_some() {
            scrub_stack(top.saturating_sub(deepest) + KERNEL_STACK);
        }
    }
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

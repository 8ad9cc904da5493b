//! A list of tasks, which the calling thread and rayon's take one at a time.

use core::sync::atomic::{AtomicUsize, Ordering};

use crate::hash::engine::Builder;
use crate::hash::scheduler::Scheduler;
use crate::system::threads::with_pool;

/// Runs `task` on each number below `count`. They start in order.
///
/// The caller works too, with the kernels that it has, so no time is lost while the other threads
/// wake. Each of those sets up its kernels once, and not at all if it comes too late.
pub(crate) fn share(
    builder: &mut Builder<'_, '_>,
    count: usize,
    task: &(dyn Fn(&mut Scheduler<'_>, usize) + Sync),
) {
    let (engine, next) = (builder.engine, AtomicUsize::new(0));
    let work = |scheduler: &mut Scheduler<'_>| {
        let numbers = core::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        numbers.take_while(|&number| number < count).for_each(|number| task(scheduler, number));
    };
    let help = || {
        if next.load(Ordering::Relaxed) < count {
            engine.run(&mut |scheduler| work(scheduler));
        }
    };
    let helpers = engine.compute.thread_count().min(count).saturating_sub(1);
    with_pool(helpers, &help, || work(builder.scheduler));
}

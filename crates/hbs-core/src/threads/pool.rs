//! A list of tasks, which the calling thread and rayon's take one at a time.

use core::error::Error;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard};

use crate::engine::Builder;
use crate::scheduler::Scheduler;

/// Whether rayon has more than one thread for the caller. This starts the global pool if nothing
/// has: left to itself, rayon would panic where the system refuses threads.
///
/// A forked child inherits the pool without its threads, so it works alone.
pub fn has_pool() -> bool {
    static PROCESS: AtomicU32 = AtomicU32::new(0);
    // Only an error of the system has a source. The other says that the pool is running already.
    static GLOBAL: LazyLock<bool> = LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().build_global().err().is_none_or(|e| e.source().is_none())
    });
    let is_first_process = || {
        let id = std::process::id();
        PROCESS
            .compare_exchange(0, id, Ordering::Relaxed, Ordering::Relaxed)
            .map_or_else(|first| first == id, |_| true)
    };
    (rayon::current_thread_index().is_some() || is_first_process() && *GLOBAL)
        && rayon::current_num_threads() > 1
}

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
    rayon::in_place_scope(|scope| {
        for _ in 1..engine.compute.thread_count().min(count) {
            scope.spawn(|_| {
                if next.load(Ordering::Relaxed) < count {
                    engine.run(&mut |scheduler| work(scheduler));
                }
            });
        }
        work(builder.scheduler);
    });
}

/// Locks what the tasks of one call share. If one of them panics, so does the call.
pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("another task panicked")
}

//! The one place where threads start. No thread changes a byte of any result.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// How many threads rayon has for the caller. This starts the global pool if nothing has: left to
/// itself, rayon would panic where the system refuses threads.
///
/// A forked child inherits the pool without its threads, so it works alone.
#[cfg(feature = "parallel")]
pub(super) fn pool_size() -> usize {
    use core::error::Error;
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use std::sync::LazyLock;

    static OWNER: AtomicU32 = AtomicU32::new(0);
    // Only an error of the system has a source. The other says that the pool is running already.
    static STARTED: LazyLock<bool> = LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().build_global().err().is_none_or(|e| e.source().is_none())
    });
    let is_owner =
        |id| OWNER.compare_exchange(0, id, Relaxed, Relaxed).err().is_none_or(|was| was == id);
    let has_pool =
        rayon::current_thread_index().is_some() || is_owner(std::process::id()) && *STARTED;
    if has_pool { rayon::current_num_threads() } else { 1 }
}

/// Calls `own` here, while up to `helpers` threads of the pool call `help`.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn with_pool(helpers: usize, help: &(dyn Fn() + Sync), own: impl FnOnce()) {
    #[cfg(feature = "parallel")]
    if helpers > 0 {
        return rayon::in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| help()));
            own();
        });
    }
    own();
}

/// `with_pool` for helpers that mostly wait, and so get new threads. `own` is told how many the
/// system gave, and must let them end.
pub fn with_new_threads<T>(
    helpers: usize,
    help: &(dyn Fn() + Sync),
    own: impl FnOnce(usize) -> T,
) -> T {
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
        own((0..helpers).map_while(start).count())
    })
}

/// Locks what the threads of one call share. A panic in one reaches the caller anyway, so the others
/// need not add theirs.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

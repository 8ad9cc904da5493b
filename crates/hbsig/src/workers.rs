//! Sharing many messages or files between the threads of rayon's current pool.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hbs_core::Compute;

/// How many threads `compute` allows.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub(crate) fn threads(compute: Compute) -> usize {
    #[cfg(feature = "parallel")]
    if compute.threads() && hbs_core::internal::has_pool() {
        return rayon::current_num_threads();
    }
    1
}

/// How many threads `compute` allows, if each of them opens files.
pub fn threads_for_files(compute: Compute) -> usize {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        // A signer holds a message, a draft and a journal's files, and the process has its own.
        let (each, kept) = (6, 16);
        let affordable = usize::try_from(limit.saturating_sub(kept) / each).unwrap_or(usize::MAX);
        return threads(compute).min(affordable).max(1);
    }
    threads(compute)
}

/// Calls `worker` at least once, and on at most `threads` threads at a time.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub(crate) fn run(threads: usize, worker: impl Fn() + Sync) {
    #[cfg(feature = "parallel")]
    if threads > 1 {
        thread_local!(static IS_WORKING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
        let work = || {
            let before = IS_WORKING.replace(true);
            worker();
            IS_WORKING.set(before);
        };
        // A thread that waits for rayon takes other tasks meanwhile. A second worker there would
        // hold up the first, or wait for a lock that the first has.
        let help = |_: &rayon::Scope<'_>| _ = (!IS_WORKING.get()).then(work);
        return rayon::scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(help));
            work();
        });
    }
    worker();
}

/// A panic in one worker reaches the caller anyway, so the others need not add theirs.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `work` on the items side by side, and `report` on the results in the order of the items.
/// After `report` fails, no more work is begun and none is reported.
pub fn in_order<'a, T: Sync, R: Send, E: Send>(
    threads: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
    report: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let begun = AtomicUsize::new(0);
    let reports = Mutex::new(Reports { report, next: 0, early: BTreeMap::new(), outcome: Ok(()) });
    run(threads.min(items.len()), || {
        while let at = begun.fetch_add(1, Relaxed)
            && let Some(item) = items.get(at)
        {
            let result = work(item);
            if !lock(&reports).add(at, result) {
                begun.store(items.len(), Relaxed);
            }
        }
    });
    reports.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

struct Reports<F, R, E> {
    report: F,
    /// The place of the result that is to be reported next.
    next: usize,
    /// The results that are ready before their turn.
    early: BTreeMap<usize, R>,
    outcome: Result<(), E>,
}

impl<F: FnMut(R) -> Result<(), E>, R, E> Reports<F, R, E> {
    /// Reports all that is now due, and says whether the work should go on.
    fn add(&mut self, at: usize, result: R) -> bool {
        self.early.insert(at, result);
        while self.outcome.is_ok()
            && let Some(result) = self.early.remove(&self.next)
        {
            self.outcome = (self.report)(result);
            self.next += 1;
        }
        self.outcome.is_ok()
    }
}

#[cfg(all(test, feature = "parallel"))]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn reports_keep_their_order_and_end_at_a_failure() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (items, gate, mut seen) = (Vec::from_iter(0..100), Barrier::new(2), Vec::new());
        // The first item ends only when nine later ones have.
        let work = |&item: &u32| (matches!(item, 0 | 10).then(|| gate.wait()), item).1;
        let report = |item| {
            seen.push(item);
            if item == 50 { Err(item) } else { Ok(()) }
        };
        assert_eq!(pool.install(|| in_order(2, &items, work, report)), Err(50));
        assert_eq!(seen, items[..=50]);
    }
}

//! Many messages or files side by side, with their results in order.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::compute::Compute;
use super::threads::{locked, with_pool};

/// Calls `worker` on as many threads as `compute` allows, and on no more than there are `items`.
/// One item starts no pool.
pub fn on_pool(compute: Compute, items: usize, worker: &(dyn Fn() + Sync)) {
    std::thread_local!(static IS_WORKING: Cell<bool> = const { Cell::new(false) });
    let work = || {
        let before = IS_WORKING.replace(true);
        worker();
        IS_WORKING.set(before);
    };
    // A thread that waits for rayon takes other tasks meanwhile. A second worker there would hold
    // up the first, or wait for a lock that the first has.
    let help = || _ = (!IS_WORKING.get()).then(work);
    with_pool(if items > 1 { compute.thread_count().min(items) - 1 } else { 0 }, &help, work);
}

/// Calls `work` on the items, on the threads that `spread` gives its worker, and `report` on the
/// results in the order of the items. After `report` fails, no more work is begun or reported.
pub fn in_order<'a, T: Sync, R: Send, E: Send>(
    spread: impl FnOnce(&(dyn Fn() + Sync)),
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
    report: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let (begun, shared) = (AtomicUsize::new(0), Mutex::new((Ok(()), report, BTreeMap::new(), 0)));
    spread(&|| {
        while let at = begun.fetch_add(1, Relaxed)
            && let Some(result) = items.get(at).map(&work)
        {
            let (outcome, report, waiting, next) = &mut *locked(&shared);
            waiting.insert(at, result);
            while let Some(result) = waiting.remove(next).filter(|_| outcome.is_ok()) {
                *outcome = report(result).inspect_err(|_| begun.store(items.len(), Relaxed));
                *next += 1;
            }
        }
    });
    shared.into_inner().unwrap_or_else(PoisonError::into_inner).0
}

#[cfg(test)]
mod tests {
    use std::{sync::Barrier, vec::Vec};

    use crate::system::threads::with_new_threads;

    #[test]
    fn reports_keep_their_order_and_end_at_a_failure() {
        let (items, gate, mut seen) = (Vec::from_iter(0..100), Barrier::new(2), Vec::new());
        // The first item ends only when nine later ones have.
        let work = |&item: &u32| (matches!(item, 0 | 10).then(|| gate.wait()), item).1;
        let report = |item| {
            seen.push(item);
            if item == 50 { Err(item) } else { Ok(()) }
        };
        let outcome =
            super::in_order(|own| with_new_threads(1, own, |_| own()), &items, work, report);
        assert_eq!((outcome, &seen[..]), (Err(50), &items[..=50]));
    }
}

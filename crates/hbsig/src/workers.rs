//! Sharing many messages or files between the threads of rayon's current pool.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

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

/// How many threads `compute` allows for this many files. One file starts no pool.
pub fn threads_for_files(compute: Compute, files: usize) -> usize {
    match files.min(room_for_threads()) {
        0 | 1 => 1,
        most => threads(compute).min(most),
    }
}

/// How many files a thread should take at a time, where `most` would be best for speed. A few files
/// may be large ones, so each thread gets several batches to even out the work.
pub fn batch_size(files: usize, threads: usize, most: usize) -> usize {
    (files / (4 * threads)).clamp(1, most.max(1))
}

/// How many files each item of `in_order_storing` may hold open. Up to ten items are under way for
/// each thread, and there is room for six files.
pub fn room_for_files(threads: usize) -> usize {
    room_for_threads() / (2 * threads)
}

/// How many threads the limits of the process have room for.
#[cfg(unix)]
fn room_for_threads() -> usize {
    use rustix::process::{Resource, getrlimit};
    // A signer holds a message, a draft and a journal's files, and the process has its own.
    let count = getrlimit(Resource::Nofile).current.map(|limit| limit.saturating_sub(16) / 6);
    count.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn room_for_threads() -> usize {
    usize::MAX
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
    let turns = Turns::new(items, report);
    turns.work(threads, |at, item| turns.finish(at, work(item)));
    turns.outcome()
}

/// `in_order`, for work that ends in a wait for the disk. That part, `store`, goes to threads of its
/// own, so that the cores stay busy and the disk can serve many syncs at once.
///
/// With one thread, each item is stored and reported before the next is begun.
pub fn in_order_storing<'a, T: Sync, M: Send, R: Send, E: Send>(
    threads: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> M + Sync,
    store: impl Fn(M) -> R + Sync,
    report: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    // A sync takes some milliseconds, which is as long as several of the quickest signatures.
    let wanted = if threads > 1 { (8 * threads).min(64).min(items.len()) } else { 0 };
    let wanted = wanted.min(room_for_threads().saturating_sub(threads));
    let (turns, (sender, receiver)) = (Turns::new(items, report), mpsc::sync_channel(threads));
    let receiver = Mutex::new(receiver);
    let finish = |(at, made)| turns.finish(at, store(made));
    let wait = || std::iter::from_fn(|| lock(&receiver).recv().ok()).for_each(finish);
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, wait).ok();
        let started = (0..wanted).map_while(start).count();
        turns.work(threads, |at, item| match started {
            0 => finish((at, work(item))),
            _ => sender.send((at, work(item))).expect("the receiver outlives the scope"),
        });
        drop(sender);
    });
    turns.outcome()
}

/// Hands out items in order, and takes their results in any.
struct Turns<'a, T, F, R, E> {
    items: &'a [T],
    begun: AtomicUsize,
    reports: Mutex<Reports<F, R, E>>,
}

impl<'a, T: Sync, F: FnMut(R) -> Result<(), E> + Send, R: Send, E: Send> Turns<'a, T, F, R, E> {
    fn new(items: &'a [T], report: F) -> Self {
        let reports = Reports { report, next: 0, early: BTreeMap::new(), outcome: Ok(()) };
        Self { items, begun: AtomicUsize::new(0), reports: Mutex::new(reports) }
    }

    /// Calls `each` with every item and its place, until a report fails.
    fn work(&self, threads: usize, each: impl Fn(usize, &'a T) + Sync) {
        run(threads.min(self.items.len()), || {
            while let at = self.begun.fetch_add(1, Relaxed)
                && let Some(item) = self.items.get(at)
            {
                each(at, item);
            }
        });
    }

    fn finish(&self, at: usize, result: R) {
        if !lock(&self.reports).add(at, result) {
            self.begun.store(self.items.len(), Relaxed);
        }
    }

    fn outcome(self) -> Result<(), E> {
        self.reports.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
    }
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

    #[test]
    fn more_items_are_stored_at_once_than_are_worked_on() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (items, gate, mut seen) = (Vec::from_iter(0..100), Barrier::new(5), Vec::new());
        let store = |item: u32| ((item < 5).then(|| gate.wait()), item).1;
        let report = |item| {
            seen.push(item);
            Ok::<_, ()>(())
        };
        pool.install(|| in_order_storing(2, &items, |&item| item, store, report)).unwrap();
        assert_eq!(seen, items);
    }
}

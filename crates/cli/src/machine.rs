//! The threads and the random bytes that a command uses.

use anyhow::Result;
use hbsig::{Compute, SchemeError};

/// The most files that a thread holds open, apart from a batch: a message, a draft and a journal's.
pub const FILES_OF_THREAD: usize = 6;

/// Starts a pool of this many threads. One thread needs none, and if the system refuses, one will
/// do. Without a number, the library starts a pool when it has use for one.
pub fn compute(threads: Option<u16>) -> Compute {
    let room = room_for_files() / FILES_OF_THREAD;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.map(|count| room.min(count.into())).or((room < cores).then_some(room));
    let start = |count| rayon::ThreadPoolBuilder::new().num_threads(count).build_global();
    let pooled = threads.is_none_or(|count| count > 1 && start(count).is_ok());
    if pooled { Compute::new() } else { Compute::new().one_thread() }
}

/// How many files the threads may hold open between them.
pub fn room_for_files() -> usize {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return limit.saturating_sub(16).try_into().unwrap_or(usize::MAX);
    }
    usize::MAX
}

/// The hash maps within a progress bar, a JSON object or a signal handler would panic without
/// random bytes.
pub fn check_randomness() -> Result<()> {
    Ok(getrandom::u32().map(drop).map_err(|_| SchemeError::Randomness)?)
}

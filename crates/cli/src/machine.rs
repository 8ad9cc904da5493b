//! The threads and the random bytes that a command uses.

use anyhow::Result;
use hbsig::{Compute, SchemeError};

/// Starts a pool of this many threads. One thread needs none, and if the system refuses, one will
/// do. Without a number, the library starts a pool when it has use for one.
pub fn compute(threads: Option<u16>) -> Compute {
    let start =
        |count: u16| rayon::ThreadPoolBuilder::new().num_threads(count.into()).build_global();
    let pooled = threads.is_none_or(|count| count > 1 && start(count).is_ok());
    if pooled { Compute::new() } else { Compute::new().one_thread() }
}

/// The hash maps within a progress bar, a JSON object or a signal handler would panic without
/// random bytes.
pub fn check_randomness() -> Result<()> {
    Ok(getrandom::u32().map(drop).map_err(|_| SchemeError::Randomness)?)
}

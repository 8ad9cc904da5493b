//! The threads that a command uses.

use hbsig::{Compute, Settings};

use crate::args::Machine;
use crate::output::with_progress;

/// Starts a pool of this many threads. One thread needs none, and if the system refuses, one will
/// do. Without a number, the library starts a pool when it has use for one.
pub fn compute(threads: Option<u16>) -> Compute {
    let start =
        |count: u16| rayon::ThreadPoolBuilder::new().num_threads(count.into()).build_global();
    let pooled = threads.is_none_or(|count| count > 1 && start(count).is_ok());
    if pooled { Compute::new() } else { Compute::new().one_thread() }
}

pub fn on_machine(machine: &Machine, settings: Settings) -> Settings {
    with_progress(settings.compute(compute(machine.threads)))
}

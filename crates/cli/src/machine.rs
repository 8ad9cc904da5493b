//! The threads that a command uses.

use hbsig::{Compute, Settings};

use crate::args::Machine;
use crate::output::with_progress;

/// Starts the pool of threads. One thread needs none, and if the system refuses, one will do.
pub fn compute(threads: Option<u16>) -> Compute {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    let pooled = threads != Some(1) && pool.build_global().is_ok();
    if pooled { Compute::new() } else { Compute::new().one_thread() }
}

pub fn on_machine(machine: &Machine, settings: Settings) -> Settings {
    with_progress(settings.compute(compute(machine.threads)))
}

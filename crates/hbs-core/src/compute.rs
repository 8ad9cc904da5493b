//! How much of the machine to use.

use hbs_lanes::Cpu;

/// The kernels and threads that a key uses. No choice changes a byte of any result.
///
/// The default is the best backend of the processor and, with the feature `parallel`, rayon's
/// current pool for the jobs that are large enough to gain from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compute {
    cpu: Cpu,
    threads: bool,
}

impl Compute {
    /// The default.
    pub fn new() -> Self {
        Self { cpu: Cpu::detect(), threads: true }
    }

    /// Uses these kernels for the trees and chains. The message itself is always hashed by the
    /// best code that the processor can run.
    #[must_use]
    pub const fn on(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// Stays on the calling thread.
    #[must_use]
    pub const fn one_thread(self) -> Self {
        Self { threads: false, ..self }
    }

    /// The kernels chosen.
    pub const fn cpu(&self) -> Cpu {
        self.cpu
    }

    /// Whether work may be shared between threads.
    #[doc(hidden)]
    pub const fn threads(&self) -> bool {
        self.threads && cfg!(feature = "parallel")
    }
}

impl Default for Compute {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether rayon has more than one thread for the caller. This starts the global pool if nothing
/// has: left to itself, rayon would panic where the system refuses threads.
#[cfg(feature = "parallel")]
pub fn has_pool() -> bool {
    use core::error::Error;

    // Only an error of the system has a source. The other says that the pool is running already.
    static GLOBAL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().build_global().err().is_none_or(|e| e.source().is_none())
    });
    (rayon::current_thread_index().is_some() || *GLOBAL) && rayon::current_num_threads() > 1
}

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

    /// How many threads there are to share work between.
    #[cfg(feature = "parallel")]
    pub(crate) fn thread_count(&self) -> usize {
        if self.threads && crate::threads::has_pool() { rayon::current_num_threads() } else { 1 }
    }
}

impl Default for Compute {
    fn default() -> Self {
        Self::new()
    }
}

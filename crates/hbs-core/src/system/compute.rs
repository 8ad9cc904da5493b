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

    /// How many threads there are to share work between. Asking starts rayon's pool.
    pub fn thread_count(&self) -> usize {
        #[cfg(feature = "parallel")]
        if self.threads {
            return super::threads::pool_size();
        }
        1
    }
}

impl Default for Compute {
    fn default() -> Self {
        Self::new()
    }
}

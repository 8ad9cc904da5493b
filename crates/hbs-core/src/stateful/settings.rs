//! The choices of a signer.

use crate::system::compute::Compute;

/// How a signer trades memory, time and waste. No setting changes a byte of any signature.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub(super) compute: Compute,
    pub(super) budget: usize,
    pub(super) ahead: bool,
    pub(super) block: u64,
}

impl Settings {
    /// A budget of 128 MiB, no work ahead, and one index reserved at a time.
    pub fn new() -> Self {
        Self { compute: Compute::new(), budget: 128 << 20, ahead: false, block: 1 }
    }

    /// The kernels and threads to use.
    #[must_use]
    pub const fn compute(self, compute: Compute) -> Self {
        Self { compute, ..self }
    }

    /// The most bytes to spend on tree nodes, shared between the layers. A multi-tree key keeps
    /// one signature's worth beside them.
    ///
    /// A tree of height h with n-byte nodes is kept whole in 2^(h+1)·n bytes, and a signature then
    /// costs half a one-time key. Down to 2^(h/2+2)·n bytes it costs one key more on average.
    /// Below that, each halving doubles the time of every signature.
    #[must_use]
    pub const fn memory_budget(self, bytes: usize) -> Self {
        Self { budget: bytes, ..self }
    }

    /// Has each signature of a multi-tree key build a little of the next tree, so that none has to
    /// build it all.
    #[must_use]
    pub const fn work_ahead(self, ahead: bool) -> Self {
        Self { ahead, ..self }
    }

    /// Reserves `count` indices with each call of the store. Those still unused when the signer is
    /// dropped, or the process dies, are lost.
    #[must_use]
    pub const fn reserve_blocks(self, count: u64) -> Self {
        Self { block: count, ..self }
    }

    /// The choice of `compute`.
    pub const fn chosen_compute(&self) -> Compute {
        self.compute
    }

    /// The choice of `reserve_blocks`.
    pub const fn chosen_block(&self) -> u64 {
        self.block
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

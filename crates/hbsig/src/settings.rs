//! How keys are made, opened and used.

use std::{fmt, sync::Arc};

use hbs_core::{Compute, xmss};
use zeroize::Zeroizing;

/// Choices that change no byte of any signature.
#[derive(Clone)]
pub struct Settings {
    pub(crate) xmss: xmss::Settings,
    pub(crate) passphrase: Option<Zeroizing<Vec<u8>>>,
    progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
}

impl Settings {
    /// The best kernels, 8 MiB for XMSS trees, work ahead, and one index reserved at a time.
    ///
    /// That budget keeps a tree of height 16 whole, and the cache of a taller one small enough to
    /// load in milliseconds.
    pub fn new() -> Self {
        let xmss = xmss::Settings::new().memory_budget(8 << 20).work_ahead(true);
        Self { xmss, passphrase: None, progress: None }
    }

    /// The kernels and threads to use.
    #[must_use]
    pub fn compute(self, compute: Compute) -> Self {
        Self { xmss: self.xmss.compute(compute), ..self }
    }

    /// As [`xmss::Settings::memory_budget`].
    #[must_use]
    pub fn memory_budget(self, bytes: usize) -> Self {
        Self { xmss: self.xmss.memory_budget(bytes), ..self }
    }

    /// As [`xmss::Settings::work_ahead`].
    #[must_use]
    pub fn work_ahead(self, ahead: bool) -> Self {
        Self { xmss: self.xmss.work_ahead(ahead), ..self }
    }

    /// Reserves `count` indices with each call of the store. Those still unused when the signer is
    /// dropped, or the process dies, are lost.
    #[must_use]
    pub fn reserve_blocks(self, count: u64) -> Self {
        Self { xmss: self.xmss.reserve_blocks(count), ..self }
    }

    /// Decrypts secret keys that are read, and encrypts those that are written.
    #[must_use]
    pub fn passphrase(self, passphrase: &[u8]) -> Self {
        Self { passphrase: Some(passphrase.to_vec().into()), ..self }
    }

    /// Calls `report(done, total)`, from any thread, while the tree or table of a stateful key is
    /// built.
    #[must_use]
    pub fn progress(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    pub(crate) fn chosen_compute(&self) -> Compute {
        self.xmss.chosen_compute()
    }

    /// Turns amounts of new work into reports of the running total.
    pub(crate) fn meter(&self, total: u64) -> impl FnMut(u64) + Send {
        let mut done = 0;
        move |more| {
            done += more;
            self.progress.iter().for_each(|report| report(done, total));
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").field("xmss", &self.xmss).finish_non_exhaustive()
    }
}

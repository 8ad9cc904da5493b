//! How keys are made, opened and used.

use std::path::PathBuf;
use std::{fmt, sync::Arc};

use hbs_core::{Compute, xmss};
use zeroize::Zeroizing;

/// Choices about speed, memory, safety limits and the keys that are written.
#[derive(Clone)]
pub struct Settings {
    pub(crate) stateful: xmss::Settings,
    #[cfg(feature = "hbss")]
    pub(crate) limits: hbss::Limits,
    pub(crate) insecure: bool,
    pub(crate) upper_layers: usize,
    pub(crate) extendable: bool,
    passphrase: Option<Zeroizing<Vec<u8>>>,
    pub(crate) journal: Option<PathBuf>,
    progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
}

impl Settings {
    /// The best kernels, 8 MiB for the trees of a stateful key, work ahead, and one index reserved at a time.
    ///
    /// That budget keeps a tree of height 16 whole, and the cache of a taller one small enough to
    /// load in milliseconds.
    pub fn new() -> Self {
        let stateful = xmss::Settings::new().memory_budget(8 << 20).work_ahead(true);
        Self {
            stateful,
            #[cfg(feature = "hbss")]
            limits: hbss::Limits::new(),
            insecure: false,
            upper_layers: 0,
            extendable: false,
            passphrase: None,
            journal: None,
            progress: None,
        }
    }

    /// The kernels and threads to use.
    #[must_use]
    pub fn compute(self, compute: Compute) -> Self {
        Self { stateful: self.stateful.compute(compute), ..self }
    }

    /// As [`xmss::Settings::memory_budget`].
    #[must_use]
    pub fn memory_budget(self, bytes: usize) -> Self {
        Self { stateful: self.stateful.memory_budget(bytes), ..self }
    }

    /// Has a stateless key keep as many upper layers of its hypertree as fit in `bytes`, so that it
    /// signs faster. No byte of a signature changes.
    ///
    /// The signer of a [`KeyFile`](crate::KeyFile) saves them in `X.key.cache`. That file is used
    /// from then on, even without this setting if it has at most 128 MiB, and also spares checking
    /// the key's root.
    #[must_use]
    pub fn cache_upper_layers(self, bytes: usize) -> Self {
        Self { upper_layers: bytes, ..self }
    }

    /// As [`xmss::Settings::work_ahead`].
    #[must_use]
    pub fn work_ahead(self, ahead: bool) -> Self {
        Self { stateful: self.stateful.work_ahead(ahead), ..self }
    }

    /// Reserves `count` indices with each call of the store. Those still unused when the signer is
    /// dropped, or the process dies, are lost; [`Signer::finish`](crate::Signer::finish) offers
    /// them back.
    #[must_use]
    pub fn reserve_blocks(self, count: u64) -> Self {
        Self { stateful: self.stateful.reserve_blocks(count), ..self }
    }

    /// The most memory and disk that an HBSS set may need, and whether it may be insecure.
    #[cfg(feature = "hbss")]
    #[must_use]
    pub fn limits(self, limits: hbss::Limits) -> Self {
        Self { limits: if self.insecure { limits.allow_insecure() } else { limits }, ..self }
    }

    /// Admits sets that are too small to be secure: those of HBSS that say so, and those whose own
    /// numbers give them fewer than 100 bits.
    #[must_use]
    pub fn allow_insecure(self) -> Self {
        Self {
            insecure: true,
            #[cfg(feature = "hbss")]
            limits: self.limits.allow_insecure(),
            ..self
        }
    }

    /// Has a new HBSS [`KeyFile`](crate::KeyFile) certify a successor whenever its budget runs out.
    /// Verifiers then need `<stem>.chain` too.
    ///
    /// Its signer builds each successor under a lock, so rayon's own threads must not share it
    /// unless `compute` is for one thread.
    #[must_use]
    pub fn extendable(self, extendable: bool) -> Self {
        Self { extendable, ..self }
    }

    /// Decrypts secret keys that are read, and encrypts those that are written.
    #[must_use]
    pub fn passphrase(mut self, passphrase: &[u8]) -> Self {
        self.set_passphrase(Some(passphrase));
        self
    }

    /// Names a journal, in the place of the default one in the user's state folder. A stateful key
    /// moves there from the default one, and remembers it from then on. The folder is made if need be.
    ///
    /// A named journal also logs each signature durably in `folder/log.jsonl` before it leaves. For a
    /// [`KeyFile`](crate::KeyFile), the variable `HBSIG_JOURNAL` stands in for this setting.
    #[must_use]
    pub fn journal(self, folder: impl Into<PathBuf>) -> Self {
        Self { journal: Some(folder.into()), ..self }
    }

    /// Calls `report(done, total)`, from any thread, while the tree or table of a key is built,
    /// while a signature that takes seconds is made, and while the files of a [list](crate::list) are hashed.
    #[must_use]
    pub fn progress(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// The settings of a key in a file.
    pub(crate) fn for_file(&self) -> Self {
        let variable = || std::env::var_os("HBSIG_JOURNAL").filter(|value| !value.is_empty());
        Self {
            journal: self.journal.clone().or_else(|| variable().map(Into::into)),
            ..self.clone()
        }
    }

    pub(crate) fn chosen_compute(&self) -> Compute {
        self.stateful.chosen_compute()
    }

    pub(crate) fn chosen_passphrase(&self) -> Option<&[u8]> {
        self.passphrase.as_ref().map(|passphrase| &passphrase[..])
    }

    pub(crate) fn set_passphrase(&mut self, passphrase: Option<&[u8]>) {
        self.passphrase = passphrase.map(|bytes| bytes.to_vec().into());
    }

    pub(crate) fn reporter(&self) -> impl FnMut(u64, u64) + Send {
        |done, total| self.progress.iter().for_each(|report| report(done, total))
    }

    /// Turns amounts of new work into reports of the running total.
    pub(crate) fn meter(&self, total: u64) -> impl FnMut(u64) + Send {
        let (mut done, mut report) = (0, self.reporter());
        move |more| {
            done += more;
            report(done, total);
        }
    }

    /// `meter`, for work that is worth reporting only if it `is_long`.
    pub(crate) fn meter_if(&self, is_long: bool, total: u64) -> impl FnMut(u64) + Send {
        let mut meter = is_long.then(|| self.meter(total));
        move |more| meter.iter_mut().for_each(|meter| meter(more))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").field("stateful", &self.stateful).finish_non_exhaustive()
    }
}

//! What a caller is prepared to spend, and to risk.

use hbs_core::Error;

use crate::Params;

/// Bounds on a set, checked before any work starts. A short name can ask for half a terabyte.
///
/// ```
/// use hbss::{Limits, Params};
///
/// let params: Params = "HBSS-SHA256-m29".parse()?;
/// assert!(Limits::new().check(params).unwrap_err().to_string().contains("32.0 GiB"));
/// assert!(Limits::new().disk(40 << 30).check(params).is_ok());
/// # Ok::<(), hbss::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    memory: u64,
    disk: u64,
    insecure: bool,
}

impl Limits {
    /// 1 GiB of memory, 4 GiB of disk, and secure sets only.
    pub const fn new() -> Self {
        Self { memory: 1 << 30, disk: 4 << 30, insecure: false }
    }

    /// The most bytes that one key, chain or monitor may allocate.
    #[must_use]
    pub const fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The most bytes that a public key and a signer's cache may have together.
    #[must_use]
    pub const fn disk(self, bytes: u64) -> Self {
        Self { disk: bytes, ..self }
    }

    /// Admits sets that [are insecure](Params::is_insecure), and budgets beyond a key's capacity.
    #[must_use]
    pub const fn allow_insecure(self) -> Self {
        Self { insecure: true, ..self }
    }

    /// Whether a key of this set may be made or used to sign.
    pub fn check(self, params: Params) -> Result<(), Error> {
        self.check_strength(|| !params.is_insecure())?;
        self.check_memory(params.keygen_memory_bytes())?;
        Error::check_room("disk space", params.public_key_bytes() + params.cache_bytes(), self.disk)
    }

    pub(crate) fn check_strength(self, secure: impl FnOnce() -> bool) -> Result<(), Error> {
        (self.insecure || secure()).then_some(()).ok_or(Error::Insecure)
    }

    /// A size that passes also fits `usize`.
    pub(crate) fn check_memory(self, needed: u64) -> Result<(), Error> {
        Error::check_room("memory", needed, self.memory.min(isize::MAX as u64))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

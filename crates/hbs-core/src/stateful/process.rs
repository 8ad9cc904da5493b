//! Telling a forked child from its parent.

use crate::error::Error;

/// The process that some indices belong to. A fork copies them, and both copies would sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process(u32);

impl Process {
    /// The caller's process. Only Unix can fork, so elsewhere all processes count as one.
    pub fn current() -> Self {
        #[cfg(all(feature = "std", unix))]
        return Self(std::process::id());
        #[cfg(not(all(feature = "std", unix)))]
        Self(0)
    }

    /// Fails in any other process.
    pub fn check(self) -> Result<(), Error> {
        if self == Self::current() { Ok(()) } else { Err(Error::Forked) }
    }
}

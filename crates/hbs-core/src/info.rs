//! How far a named set can be trusted.

use core::fmt;

/// Where the definition of a set comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// A published standard.
    Standard,
    /// Not a standard, and equal byte for byte to its authors' code.
    AuthorsCode,
    /// Its authors' scheme, changed where their paper or code can be forged.
    Repaired,
    /// Built from a paper whose code is missing or unusable.
    Reconstructed,
    /// Defined by this project.
    Own,
}

/// The words for a variant of `Standing`, as a literal for documentation.
#[doc(hidden)]
#[macro_export]
macro_rules! standing_text {
    (Standard) => {
        "a standard"
    };
    (AuthorsCode) => {
        "equal to its authors' code"
    };
    (Repaired) => {
        "repaired"
    };
    (Reconstructed) => {
        "reconstructed from a paper"
    };
    (Own) => {
        "our own"
    };
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Standard => standing_text!(Standard),
            Self::AuthorsCode => standing_text!(AuthorsCode),
            Self::Repaired => standing_text!(Repaired),
            Self::Reconstructed => standing_text!(Reconstructed),
            Self::Own => standing_text!(Own),
        })
    }
}

/// The name of a set, and what to know before trusting it.
#[derive(Clone, Copy)]
pub struct Info {
    /// Such as `SLH-DSA-SHA2-128s`.
    pub name: &'static str,
    /// Such as `SLH-DSA`.
    pub family: &'static str,
    /// Where its definition comes from.
    pub standing: Standing,
    /// The base-2 logarithm of the work of the best classical attack known to us.
    pub strength: u32,
    /// Present if the set only reproduces a paper, or is weaker than its name.
    pub warning: Option<&'static str>,
}

impl Info {
    /// An empty `warning` is none.
    pub const fn new(
        name: &'static str,
        family: &'static str,
        standing: Standing,
        strength: u32,
        warning: &'static str,
    ) -> Self {
        let warning = if warning.is_empty() { None } else { Some(warning) };
        Self { name, family, standing, strength, warning }
    }
}

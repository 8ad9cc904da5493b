//! What a named set states about itself: its name, its identifiers, and how far to trust it.

use core::fmt;

use crate::message::prehash::PreHash;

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
    /// A draft of a standard, which may yet change.
    Draft,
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
    (Draft) => {
        "a draft standard"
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
            Self::Draft => standing_text!(Draft),
        })
    }
}

/// The name of a set, and what to know before trusting it.
#[derive(Clone, Copy)]
pub struct Info {
    /// The name, such as `SLH-DSA-SHA2-128s`.
    pub name: &'static str,
    /// The family, such as `SLH-DSA`.
    pub family: &'static str,
    /// Where its definition comes from.
    pub standing: Standing,
    /// The base-2 logarithm of the work of the best classical attack known to us.
    pub strength: u32,
    /// This is present if the set only reproduces a paper, or is weaker than its name.
    pub warning: Option<&'static str>,
    /// The base-2 logarithm of the most signatures at which a key has that strength, unless a
    /// store counts them.
    pub log_signatures: u32,
    /// The object identifiers of its keys.
    pub identifiers: Identifiers,
}

/// The object identifiers that others have given to a set, in dotted form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identifiers {
    /// The set has none, and none is invented.
    None,
    /// A set of FIPS 205, as RFC 9909 encodes it.
    SlhDsa {
        /// That of a key for pure signatures.
        pure: &'static str,
        /// That of a key for HashSLH-DSA with `prehash`.
        prehashed: &'static str,
        /// The hash that `prehashed` names.
        prehash: PreHash,
    },
    /// A set of SPHINCS+ 3.1 in the provider of Open Quantum Safe. This is read, and never written.
    OpenQuantumSafe(&'static str),
    /// A standard XMSS set. These two are shared by all sets of one tree, or by all of several, and
    /// the number at the start of the key tells those apart.
    Xmss {
        /// That of RFC 9802.
        rfc9802: &'static str,
        /// That of the draft before it.
        draft: &'static str,
    },
    /// A set of LMS or HSS. All share this one, and the start of the key tells them apart.
    Hss(&'static str),
}

/// A parameter set that has a name: any set of a crate of sets, and any set of HBSS.
///
/// ```
/// use hbs_core::NamedSet;
///
/// assert_eq!(hbs_standard::slh_dsa::Sha2_128s::NAME, "SLH-DSA-SHA2-128s");
/// ```
pub trait NamedSet {
    /// The name by which the crate `hbsig` and its program know the set.
    const NAME: &'static str;

    #[doc(hidden)]
    const IDENTIFIERS: Identifiers = Identifiers::None;
}

/// A construction that names the set `P` over itself. A crate of sets cannot implement `NamedSet`
/// directly, since the type of a set belongs to this crate.
pub trait Names<P> {
    /// The row of `P` in its crate's table.
    const INFO: Info;
}

/// A row of a crate's table of sets.
#[derive(Clone, Copy)]
pub struct Named<S> {
    /// What the set states about itself.
    pub info: Info,
    /// The set as a value.
    pub scheme: S,
}

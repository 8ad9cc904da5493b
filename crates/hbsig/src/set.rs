//! The table of parameter sets.

use std::{fmt, str::FromStr};

use hbs_core::internal::{Named, SphincsScheme, XmssScheme};
use hbs_core::{Info, Standing};

use crate::Error;

static SPHINCS: &[&[Named<&SphincsScheme>]] = &[
    #[cfg(feature = "slh-dsa")]
    hbs_standard::slh_dsa::SETS,
    #[cfg(feature = "sphincs")]
    hbs_standard::sphincs::SETS,
    #[cfg(feature = "ascon-sign")]
    ascon_sign::SETS,
    #[cfg(feature = "k-sphincs")]
    k_sphincs::SETS,
    #[cfg(feature = "streebog-sphincs")]
    streebog_sphincs::SETS,
    #[cfg(feature = "kupyna-sphincs")]
    kupyna_sphincs::SETS,
];

static XMSS: &[&[&[Named<&XmssScheme>]]] = &[
    #[cfg(feature = "xmss")]
    hbs_standard::xmss::SETS,
    #[cfg(feature = "k-xmss")]
    k_xmss::SETS,
];

#[derive(Clone, Copy)]
pub(crate) enum Scheme {
    Sphincs(&'static SphincsScheme),
    Xmss(&'static XmssScheme),
}

/// A parameter set. Parse one from its name, in any letter case.
///
/// ```
/// let set: hbsig::Set = "slh-dsa-sha2-128s".parse()?;
/// assert_eq!((set.name(), set.signature_bytes()), ("SLH-DSA-SHA2-128s", 7856));
/// # Ok::<(), hbsig::Error>(())
/// ```
#[derive(Clone)]
pub struct Set {
    info: Info,
    pub(crate) scheme: Scheme,
}

impl Set {
    /// Every named set of this build.
    pub fn all() -> impl Iterator<Item = Self> {
        let sphincs = SPHINCS.iter().copied().flatten();
        let xmss = XMSS.iter().copied().flatten().copied().flatten();
        sphincs
            .map(|set| Self { info: set.info, scheme: Scheme::Sphincs(set.scheme) })
            .chain(xmss.map(|set| Self { info: set.info, scheme: Scheme::Xmss(set.scheme) }))
    }

    /// Such as `SLH-DSA-SHA2-128s`.
    pub fn name(&self) -> &str {
        self.info.name
    }

    /// Such as `SLH-DSA`.
    pub fn family(&self) -> &'static str {
        self.info.family
    }

    /// Where its definition comes from.
    pub fn standing(&self) -> Standing {
        self.info.standing
    }

    /// The base-2 logarithm of the work of the best classical attack known to us.
    pub fn strength(&self) -> u32 {
        self.info.strength
    }

    /// Present if the set only reproduces a paper, or is weaker than its name.
    pub fn warning(&self) -> Option<&'static str> {
        self.info.warning
    }

    /// Whether a signer must count its signatures.
    pub fn is_stateful(&self) -> bool {
        self.capacity().is_some()
    }

    /// How many signatures a stateful key makes.
    pub fn capacity(&self) -> Option<u64> {
        match self.scheme {
            Scheme::Sphincs(_) => None,
            Scheme::Xmss(scheme) => Some(scheme.capacity()),
        }
    }

    /// Whether it takes contexts and pre-hashes.
    pub fn takes_context(&self) -> bool {
        matches!(self.scheme, Scheme::Sphincs(scheme) if scheme.has_framing())
    }

    pub(crate) fn n(&self) -> usize {
        match self.scheme {
            Scheme::Sphincs(scheme) => scheme.n(),
            Scheme::Xmss(scheme) => scheme.n(),
        }
    }

    /// The size of a seed.
    pub fn seed_bytes(&self) -> usize {
        3 * self.n()
    }

    /// The size of a raw public key. That of an XMSS set leaves out the set's number.
    pub fn public_key_bytes(&self) -> u64 {
        2 * self.n() as u64
    }

    /// The size of a signature, or of the longest where they vary.
    pub fn signature_bytes(&self) -> usize {
        match self.scheme {
            Scheme::Sphincs(scheme) => scheme.signature_bytes(),
            Scheme::Xmss(scheme) => scheme.signature_bytes(),
        }
    }
}

impl FromStr for Set {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        // File names cannot have the slash of a multi-tree set, and write a hyphen.
        let fold = |name: &str| name.to_ascii_lowercase().replace('/', "-");
        let name: String = name.trim().chars().take(64).collect();
        let wanted = fold(&name);
        if let Some(set) = Self::all().find(|set| fold(set.name()) == wanted) {
            return Ok(set);
        }
        let mut nearest: Vec<_> = Self::all().map(|set| set.name().to_owned()).collect();
        nearest.sort_by_cached_key(|name| {
            (!fold(name).contains(&wanted), strsim::damerau_levenshtein(&fold(name), &wanted))
        });
        nearest.truncate(3);
        Err(Error::UnknownSet { name, nearest })
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Set {}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Set({self})")
    }
}

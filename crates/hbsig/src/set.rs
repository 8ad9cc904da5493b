//! The table of parameter sets.

use std::{borrow::Cow, fmt, str::FromStr};

use hbs_core::Standing;
use hbs_core::internal::{Info, Named, SphincsScheme, XmssScheme};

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
    #[cfg(feature = "hbss")]
    Hbss(hbss::Params),
}

/// A parameter set. Parse one from its name, in any letter case. Any valid HBSS name is a set.
///
/// ```
/// let set: hbsig::Set = "slh-dsa-sha2-128s".parse()?;
/// assert_eq!((set.name(), set.signature_bytes()), ("SLH-DSA-SHA2-128s", 7856));
/// # Ok::<(), hbsig::Error>(())
/// ```
#[derive(Clone)]
pub struct Set {
    name: Cow<'static, str>,
    info: Info,
    pub(crate) scheme: Scheme,
}

impl Set {
    /// Every named set of this build.
    pub fn all() -> impl Iterator<Item = Self> {
        let sphincs = SPHINCS.iter().copied().flatten();
        let xmss = XMSS.iter().copied().flatten().copied().flatten();
        let named = |info: Info, scheme| Self::new(info.name.into(), info, scheme);
        let all = sphincs
            .map(move |set| named(set.info, Scheme::Sphincs(set.scheme)))
            .chain(xmss.map(move |set| named(set.info, Scheme::Xmss(set.scheme))));
        #[cfg(feature = "hbss")]
        let all = all.chain(hbss::Params::NAMED.iter().copied().map(crate::few_time::set));
        all
    }

    pub(crate) fn new(name: Cow<'static, str>, info: Info, scheme: Scheme) -> Self {
        Self { name, info, scheme }
    }

    /// Such as `SLH-DSA-SHA2-128s`.
    pub fn name(&self) -> &str {
        &self.name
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
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => Some(crate::few_time::budget(params)),
        }
    }

    /// Whether it takes contexts and pre-hashes.
    pub fn takes_context(&self) -> bool {
        matches!(self.scheme, Scheme::Sphincs(scheme) if scheme.has_framing())
    }

    /// Whether its public key is a table, which can be too large for memory.
    pub fn has_table(&self) -> bool {
        self.public_key_bytes() > 2 * self.n() as u64
    }

    pub(crate) fn n(&self) -> usize {
        match self.scheme {
            Scheme::Sphincs(scheme) => scheme.n(),
            Scheme::Xmss(scheme) => scheme.n(),
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => params.seed_bytes() as usize / 3,
        }
    }

    /// The size of a seed.
    pub fn seed_bytes(&self) -> usize {
        3 * self.n()
    }

    /// The size of a raw public key. That of an XMSS set leaves out the set's number.
    pub fn public_key_bytes(&self) -> u64 {
        match self.scheme {
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => params.public_key_bytes(),
            _ => 2 * self.n() as u64,
        }
    }

    /// The size of a signature, or of the longest where they vary.
    pub fn signature_bytes(&self) -> usize {
        match self.scheme {
            Scheme::Sphincs(scheme) => scheme.signature_bytes(),
            Scheme::Xmss(scheme) => scheme.signature_bytes(),
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => params.max_signature_bytes() as usize,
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
        #[cfg(feature = "hbss")]
        if wanted.starts_with("hbss") {
            match name.parse() {
                Ok(params) => return Ok(crate::few_time::set(params)),
                Err(rule) if wanted.contains("-sha") && wanted.contains("-m") => {
                    return Err(Error::Format(format!("unknown set {name:?}: {rule}")));
                }
                Err(_) => {}
            }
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

//! Parameter sets by name.

use std::hash::{Hash, Hasher};
use std::{fmt, str::FromStr, sync::Arc};

use hbs_core::{ListedSet, Standing};

use crate::conceal::unless_key;
use crate::description::{Catalogue, Description};
use crate::error::Error;
use crate::scheme::{self, Algorithm};

/// A parameter set. Parse one from its name, in any letter case. Any valid HBSS name is a set.
///
/// ```
/// let set: hbsig::Set = "slh-dsa-sha2-128s".parse()?;
/// assert_eq!((set.name(), set.signature_bytes()), ("SLH-DSA-SHA2-128s", 7856));
/// # Ok::<(), hbsig::Error>(())
/// ```
#[derive(Clone)]
pub struct Set {
    pub(crate) algorithm: Arc<dyn Algorithm>,
}

impl Set {
    /// Every named set of this build.
    pub fn all() -> impl Iterator<Item = Self> {
        scheme::all().map(|algorithm| Self { algorithm })
    }

    /// The set that the type `P` stands for, such as `slh_dsa::Sha2_128s`. That of an HBSS type is
    /// `P::PARAMS.into()`.
    pub fn of<P: ListedSet>() -> Self {
        Self { algorithm: scheme::of_row(&P::ROW) }
    }

    /// The name, such as `SLH-DSA-SHA2-128s`.
    pub fn name(&self) -> &str {
        &self.description().name
    }

    /// The family, such as `SLH-DSA`.
    pub fn family(&self) -> &'static str {
        self.description().family
    }

    /// Where its definition comes from.
    pub fn standing(&self) -> Standing {
        self.description().standing
    }

    /// The base-2 logarithm of the work of the best classical attack known to us.
    pub fn strength(&self) -> u32 {
        self.description().strength
    }

    /// A warning, if the set only reproduces a paper, or is weaker than its name.
    pub fn warning(&self) -> Option<&'static str> {
        self.description().warning
    }

    /// Whether a signer must count its signatures.
    pub fn is_stateful(&self) -> bool {
        self.capacity().is_some()
    }

    /// How many signatures a stateful key makes.
    pub fn capacity(&self) -> Option<u64> {
        self.description().capacity
    }

    /// Whether it takes contexts and pre-hashes.
    pub fn takes_context(&self) -> bool {
        self.description().takes_context
    }

    /// Whether its public key is a table, which can be too large for memory.
    pub fn has_table(&self) -> bool {
        self.description().has_table
    }

    /// The size of a seed.
    pub fn seed_bytes(&self) -> usize {
        self.description().seed_bytes
    }

    /// The size of a raw public key. That of an XMSS set leaves out the set's number.
    pub fn public_key_bytes(&self) -> u64 {
        self.description().public_key_bytes
    }

    /// The size of a signature, or of the longest where they vary.
    pub fn signature_bytes(&self) -> usize {
        self.description().signature_bytes
    }

    /// Whether some signature of this set could have `len` bytes.
    #[doc(hidden)]
    pub fn has_signatures_of(&self, len: usize) -> bool {
        self.algorithm.has_signatures_of(len)
    }

    /// Whether a signer of this set is at all likely to write a signature of `len` bytes. Where
    /// lengths vary, the short ones are all but impossible, and many other files have them.
    ///
    /// A signature does not name its set, so this is how to find the sets that it could be of:
    ///
    /// ```
    /// let mut sets = hbsig::Set::all().filter(|set| set.writes_signatures_of(7856));
    /// assert!(sets.any(|set| set.name() == "SLH-DSA-SHA2-128s"));
    /// ```
    pub fn writes_signatures_of(&self, len: usize) -> bool {
        self.has_signatures_of(len) && len >= self.signature_bytes() / 2
    }

    /// Whether its keys wear out with use, as those of HBSS do, and have no index in a signature.
    #[doc(hidden)]
    pub fn is_few_time(&self) -> bool {
        self.description().is_few_time
    }

    /// The index that an XMSS signature claims, which means something only if it is valid. Other
    /// schemes have none, nor have bytes of the wrong length.
    pub fn index_of(&self, signature: &[u8]) -> Option<u64> {
        self.has_signatures_of(signature.len()).then(|| self.algorithm.index_of(signature))?
    }
}

impl Catalogue for Set {
    fn all() -> impl Iterator<Item = Self> {
        Self::all()
    }

    fn named(name: &str) -> Result<Self, Error> {
        name.parse()
    }

    fn description(&self) -> &Description {
        self.algorithm.describe()
    }
}

impl FromStr for Set {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        // File names cannot have the slash of a multi-tree set, and write a hyphen.
        let fold = |name: &str| name.to_ascii_lowercase().replace('/', "-");
        let name = name.trim();
        let start: String = name.chars().take(64).collect();
        let wanted = fold(&start);
        if let Some(set) = Self::all().find(|set| fold(set.name()) == wanted) {
            return Ok(set);
        }
        let shown: String = unless_key(name).chars().take(64).collect();
        if let Some(parsed) = scheme::PARSERS.iter().find_map(|parse| parse(&shown)) {
            return parsed.map(|algorithm| Self { algorithm });
        }
        let mut nearest: Vec<_> = Self::all().map(|set| set.name().to_owned()).collect();
        let wanted = fold(&shown);
        nearest.sort_by_cached_key(|name| {
            (!fold(name).contains(&wanted), strsim::damerau_levenshtein(&fold(name), &wanted))
        });
        nearest.truncate(3);
        Err(Error::UnknownSet { name: shown, nearest })
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Set {}

impl Hash for Set {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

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

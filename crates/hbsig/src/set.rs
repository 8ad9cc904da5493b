//! Parameter sets by name.

use std::hash::{Hash, Hasher};
use std::{fmt, str::FromStr, sync::Arc};

use hbs_core::{ListedSet, Standing};

use crate::conceal::unless_key;
use crate::description::{BARE_SIGNATURE_PREFIX, Catalogue, Description, SLOW_HASHES, fold_name};
use crate::error::Error;
use crate::scheme::{self, Algorithm};

/// No valid name is as long as this, so the rest of a longer one is neither compared nor shown.
const LONGEST_NAME: usize = 100;

/// A parameter set. Parse one from its name, in any letter case and punctuation.
///
/// Beside the listed sets, any valid name of HSS or HBSS is a set, and so is that of a SPHINCS+ set
/// with other numbers, as in `Ascon-Sign-128s-simple:h=20,d=2,a=15,k=10,q=20`.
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
        self.description().is_stateful
    }

    /// How many signatures a stateful key makes. The set of an HSS public key cannot say, since
    /// that key does not tell its lower levels.
    pub fn capacity(&self) -> Option<u64> {
        self.description().capacity
    }

    /// The most signatures that a stateless key may make over all its copies, if that is fewer
    /// than 2^64. Past it the key grows weaker, and **nothing here counts them.**
    pub fn signature_limit(&self) -> Option<u64> {
        self.description().signature_limit
    }

    /// About how many hashes make a key and a signature, if either takes seconds or longer.
    #[doc(hidden)]
    pub fn slow_work(&self) -> Option<[u64; 2]> {
        let work = [self.description().keygen_hashes, self.description().signing_hashes];
        work.iter().any(|&hashes| hashes >= SLOW_HASHES).then_some(work)
    }

    /// The set that a signature tells, as those of LMS and HSS do. That is no sign of its validity.
    pub fn of_signature(signature: &[u8]) -> Option<Self> {
        scheme::of_signature(signature).map(|algorithm| Self { algorithm })
    }

    /// A signature by one LMS tree in its bare form, as OpenSSL takes it: without the four bytes
    /// that HSS puts first. Any other signature has no such form.
    pub fn to_bare<'s>(&self, signature: &'s [u8]) -> Option<&'s [u8]> {
        let fits = self.description().has_bare_forms && self.index_of(signature).is_some();
        signature.strip_prefix(&BARE_SIGNATURE_PREFIX).filter(|_| fits)
    }

    /// The signature that `bare` is the bare form of, if it has the length and types of this set.
    pub fn with_prefix(&self, bare: &[u8]) -> Option<Vec<u8>> {
        let fits = self.description().has_bare_forms && bare.len() + 4 == self.signature_bytes();
        let whole = fits.then(|| [&BARE_SIGNATURE_PREFIX, bare].concat());
        whole.filter(|whole| self.index_of(whole).is_some())
    }

    /// Whether `to_bare` takes its signatures.
    #[doc(hidden)]
    pub fn has_bare_forms(&self) -> bool {
        self.description().has_bare_forms
    }

    /// The set of this set's public keys: itself, unless it has levels that they do not tell.
    pub(crate) fn of_public_keys(self) -> Self {
        self.algorithm.of_public_keys().map_or(self, |algorithm| Self { algorithm })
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

    /// Whether a signer of this set is at all likely to write a signature of `len` bytes. In
    /// HBSS, the short ones are all but impossible, and many other files have them.
    ///
    /// A signature does not name its set, so this is how to find the sets that it could be of:
    ///
    /// ```
    /// let mut sets = hbsig::Set::all().filter(|set| set.writes_signatures_of(7856));
    /// assert!(sets.any(|set| set.name() == "SLH-DSA-SHA2-128s"));
    /// ```
    pub fn writes_signatures_of(&self, len: usize) -> bool {
        self.has_signatures_of(len) && (!self.is_few_time() || len >= self.signature_bytes() / 2)
    }

    /// Whether its keys wear out with use, as those of HBSS do, and have no index in a signature.
    #[doc(hidden)]
    pub fn is_few_time(&self) -> bool {
        self.description().is_few_time
    }

    /// The index that an XMSS or LMS signature claims, which means something only if it is valid. Other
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

    fn of_key(key: &[u8]) -> Option<Self> {
        scheme::of_key(key).map(|algorithm| Self { algorithm })
    }

    fn description(&self) -> &Description {
        self.algorithm.describe()
    }
}

impl FromStr for Set {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.trim();
        let start: String = name.chars().take(LONGEST_NAME).collect();
        // ASN.1 modules put `id-` before a name.
        let wanted = fold_name(&start);
        let wanted = wanted.strip_prefix("id").unwrap_or(&wanted);
        if let Some(set) =
            Self::all().find(|set| !name.contains(':') && fold_name(set.name()) == wanted)
        {
            return Ok(set);
        }
        let shown: String = unless_key(name).chars().take(LONGEST_NAME).collect();
        let parsers = if name.len() < LONGEST_NAME { scheme::PARSERS } else { &[] };
        if let Some(parsed) = parsers.iter().find_map(|parse| parse(&shown)) {
            return parsed.map(|algorithm| Self { algorithm });
        }
        let mut nearest: Vec<_> = Self::all().map(|set| set.name().to_owned()).collect();
        nearest.sort_by_cached_key(|name| {
            let name = fold_name(name);
            let is_within = name.contains(wanted) || wanted.contains(&name);
            (!is_within, strsim::damerau_levenshtein(&name, wanted))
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

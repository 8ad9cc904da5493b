//! Parameter sets by name.

mod catalogue;
mod lms;
mod own_numbers;
mod search;

use std::hash::{Hash, Hasher};
use std::{fmt, sync::Arc};

use hbs_core::Standing;
use hbs_core::internal::{
    Identifiers, Info, LmsScheme, SphincsScheme, Stateful, Verify, XmssScheme,
};
use hbs_core::sphincs::HashCalls;

pub use self::search::Search;

/// What HSS puts before the bare key of one tree: the number of levels.
pub(crate) const BARE_KEY_PREFIX: [u8; 4] = 1u32.to_be_bytes();
/// What it puts before the bare signature: the number of levels below the top.
const BARE_SIGNATURE_PREFIX: [u8; 4] = [0; 4];
/// The signature of an extendable key starts with its epoch.
pub(crate) const EPOCH_BYTES: usize = 4;
/// Work of this many hashes takes seconds, even with the fastest of them.
pub(crate) const SLOW_HASHES: u64 = 1 << 27;
/// A set with its own numbers may take this many hashes for a key or a signature. One core needs
/// some twenty minutes for as many of SHA-256, and hours for the other hashes.
pub(crate) const MOST_HASHES: u64 = 1 << 36;
/// The strength that the budget of every HBSS key keeps.
#[cfg(feature = "hbss")]
const HBSS_STRENGTH: u32 = 256;

/// A scheme with its parameters.
pub(crate) enum Scheme {
    Sphincs(SphincsScheme),
    Xmss(&'static XmssScheme),
    Lms(LmsScheme),
    #[cfg(feature = "hbss")]
    Hbss(hbss::Params),
}

struct Definition {
    scheme: Scheme,
    info: Info,
    name: Box<str>,
    key_name: Box<str>,
}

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
pub struct Set(Arc<Definition>);

impl Set {
    fn new(scheme: Scheme, info: Info, name: &str, key_name: &str) -> Self {
        Self(Arc::new(Definition { scheme, info, name: name.into(), key_name: key_name.into() }))
    }

    pub(crate) fn scheme(&self) -> &Scheme {
        &self.0.scheme
    }

    /// The scheme, if its public key is the root of a tree of one-time keys.
    pub(crate) fn verifier(&self) -> Option<&dyn Verify> {
        match self.scheme() {
            Scheme::Sphincs(scheme) => Some(scheme),
            Scheme::Xmss(scheme) => Some(*scheme),
            Scheme::Lms(scheme) => Some(scheme),
            #[cfg(feature = "hbss")]
            Scheme::Hbss(_) => None,
        }
    }

    /// The scheme, if it counts one-time keys and this set can sign.
    pub(crate) fn one_time(&self) -> Option<&(dyn Stateful + 'static)> {
        match self.scheme() {
            Scheme::Xmss(scheme) => Some(*scheme),
            Scheme::Lms(scheme) if scheme.capacity().is_ok() => Some(scheme),
            _ => None,
        }
    }

    /// The name without any part that changes no key or signature. It goes into fingerprints.
    pub(crate) fn key_name(&self) -> &str {
        &self.0.key_name
    }

    pub(crate) fn identifiers(&self) -> Identifiers {
        self.0.info.identifiers
    }

    /// The number that starts a raw public key, as in RFC 8391.
    pub(crate) fn number(&self) -> Option<u32> {
        if let Scheme::Xmss(scheme) = self.scheme() { Some(scheme.oid()) } else { None }
    }

    /// Whether a key can certify a successor, which takes one of its signatures.
    pub(crate) fn can_extend(&self) -> bool {
        self.is_few_time() && self.capacity() > Some(1)
    }

    /// The name, such as `SLH-DSA-SHA2-128s`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The family, such as `SLH-DSA`.
    pub fn family(&self) -> &'static str {
        self.0.info.family
    }

    /// Where its definition comes from.
    pub fn standing(&self) -> Standing {
        self.0.info.standing
    }

    /// The base-2 logarithm of the work of the best classical attack known to us.
    pub fn strength(&self) -> u32 {
        self.0.info.strength
    }

    /// A warning, if the set only reproduces a paper, or is weaker than its name.
    pub fn warning(&self) -> Option<&'static str> {
        self.0.info.warning
    }

    /// Whether a signer must count its signatures.
    pub fn is_stateful(&self) -> bool {
        !matches!(self.scheme(), Scheme::Sphincs(_))
    }

    /// How many signatures a stateful key makes. The set of an HSS public key cannot say, since
    /// that key does not tell its lower levels.
    pub fn capacity(&self) -> Option<u64> {
        match self.scheme() {
            // An insecure set has no strength to keep, and is merely counted.
            #[cfg(feature = "hbss")]
            Scheme::Hbss(set) => {
                Some(if set.is_insecure() { 1 << 32 } else { set.capacity(HBSS_STRENGTH) })
            }
            _ => self.one_time().map(|scheme| scheme.capacity()),
        }
    }

    /// The most signatures that a stateless key may make over all its copies, if that is fewer
    /// than 2^64. Past it the key grows weaker, and **nothing here counts them.**
    pub fn signature_limit(&self) -> Option<u64> {
        1u64.checked_shl(self.0.info.log_signatures)
    }

    /// The hash calls of a SPHINCS+ set, with no cache.
    pub fn hash_calls(&self) -> Option<HashCalls> {
        if let Scheme::Sphincs(scheme) = self.scheme() { Some(scheme.hash_calls()) } else { None }
    }

    /// The size of a raw secret key: its seed and then its root, if it has one. A cache is apart.
    pub fn secret_key_bytes(&self) -> usize {
        let root = match self.scheme() {
            _ if self.has_table() => 0,
            Scheme::Lms(scheme) => scheme.family().n,
            _ => self.seed_bytes() / 3,
        };
        self.seed_bytes() + root
    }

    /// About how many hashes make a key and a signature, if either takes seconds or longer.
    pub fn slow_work(&self) -> Option<[u64; 2]> {
        let work = match self.scheme() {
            Scheme::Sphincs(scheme) => [scheme.hash_calls().keygen, scheme.signing_hashes()],
            _ => [self.one_time()?.keygen_hashes(), 0],
        };
        work.iter().any(|&hashes| hashes >= SLOW_HASHES).then_some(work)
    }

    /// Whether it is one LMS tree, whose keys and signatures are also written *bare*, as OpenSSL
    /// takes them: without the four bytes that HSS puts first. Both forms verify.
    pub fn has_bare_forms(&self) -> bool {
        matches!(self.scheme(), Scheme::Lms(scheme) if scheme.count() == 1)
    }

    /// The bare form of a signature that has its prefix, and the length and types of this set.
    pub fn to_bare<'s>(&self, signature: &'s [u8]) -> Option<&'s [u8]> {
        let fits = self.has_bare_forms() && signature.len() == self.signature_bytes();
        self.index_of(signature).filter(|_| fits).and(signature.get(4..))
    }

    /// The signature that `bare` is the bare form of, if it has the length and types of this set.
    pub fn with_prefix(&self, bare: &[u8]) -> Option<Vec<u8>> {
        Some([&BARE_SIGNATURE_PREFIX, bare].concat()).filter(|whole| self.to_bare(whole).is_some())
    }

    /// Whether it takes contexts and pre-hashes.
    pub fn takes_context(&self) -> bool {
        matches!(self.scheme(), Scheme::Sphincs(scheme) if scheme.has_framing())
    }

    /// Whether its public key is a table, which can be too large for memory.
    pub fn has_table(&self) -> bool {
        #[cfg(feature = "hbss")]
        if let Scheme::Hbss(set) = self.scheme() {
            return set.variant().has_table();
        }
        false
    }

    /// The sizes of a seed, a public key and the longest signature.
    fn sizes(&self) -> [u64; 3] {
        let sizes = match self.scheme() {
            Scheme::Sphincs(set) => {
                [set.seed_bytes(), set.public_key_bytes(), set.signature_bytes()]
            }
            Scheme::Xmss(set) => [set.seed_bytes(), set.public_key_bytes(), set.signature_bytes()],
            Scheme::Lms(set) => [set.seed_bytes(), set.public_key_bytes(), set.signature_bytes()],
            #[cfg(feature = "hbss")]
            Scheme::Hbss(set) => {
                return [set.seed_bytes(), set.public_key_bytes(), set.max_signature_bytes()];
            }
        };
        sizes.map(|size| size as u64)
    }

    /// The size of a seed.
    pub fn seed_bytes(&self) -> usize {
        self.sizes()[0] as usize
    }

    /// The size of a raw public key. That of an XMSS set leaves out the set's number.
    pub fn public_key_bytes(&self) -> u64 {
        self.sizes()[1]
    }

    /// The size of a signature, or of the longest where they vary.
    pub fn signature_bytes(&self) -> usize {
        self.sizes()[2] as usize
    }

    /// Whether some signature of this set could have `len` bytes.
    pub fn has_signatures_of(&self, len: usize) -> bool {
        match self.scheme() {
            Scheme::Lms(scheme) => scheme.is_possible_length(len),
            #[cfg(feature = "hbss")]
            Scheme::Hbss(set) => [len, len.saturating_sub(EPOCH_BYTES)]
                .iter()
                .any(|&len| hbss::dynamic::is_possible_length(*set, len)),
            _ => len == self.signature_bytes(),
        }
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
    pub fn is_few_time(&self) -> bool {
        self.verifier().is_none()
    }

    /// The index that an XMSS or LMS signature claims, which means something only if it is valid. Other
    /// schemes have none, nor have bytes of the wrong length.
    pub fn index_of(&self, signature: &[u8]) -> Option<u64> {
        match self.scheme() {
            _ if !self.has_signatures_of(signature.len()) => None,
            Scheme::Xmss(scheme) => Some(scheme.index_of(signature)),
            Scheme::Lms(scheme) => scheme.index_of(signature),
            _ => None,
        }
    }
}

/// A name without its letter case and punctuation.
pub(crate) fn fold_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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

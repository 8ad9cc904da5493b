//! Hash functions by name, for the digests of files.

use std::{fmt, str::FromStr};

#[cfg(feature = "ascon-sign")]
use ascon_sign::sponge::Variant;
use hbs_core::{Error as SchemeError, Message, PreHash};

use crate::conceal::unless_key;
use crate::error::Error;
use crate::set::fold_name;

/// A hash function: SHA-2, SHA-3, SHAKE, or one of a family that this build has.
///
/// Parse one from its name, in any letter case and with or without punctuation. `SHAKE-256` gives
/// 64 bytes, and the other functions of variable length 32. A Streebog digest is a string of bytes,
/// which is the reverse of the numbers in its standard's examples.
///
/// ```
/// let hash: hbsig::HashFunction = "sha256".parse()?;
/// assert_eq!((hash.name(), hash.digest("abc")?[0]), ("SHA2-256", 0xba));
/// # Ok::<(), hbsig::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct HashFunction(&'static Function);

struct Function {
    name: &'static str,
    digest_bytes: usize,
    compute: Compute,
}

/// Hashes a prefix in parts and a message, and fills the output.
type Compute = fn(&[&[u8]], &mut dyn Message, &mut [u8]) -> Result<(), SchemeError>;

/// The functions of each crate that this build has.
static FAMILIES: &[&[Function]] = {
    use hbs_core::internal::hash::messages::{hash, xof};

    const fn row(name: &'static str, digest_bytes: usize, compute: Compute) -> Function {
        Function { name, digest_bytes, compute }
    }
    const fn nist(hash: PreHash, compute: Compute) -> Function {
        row(hash.name(), hash.digest_bytes(), compute)
    }
    &[
        &[
            nist(PreHash::Sha224, hash::<sha2::Sha224>),
            nist(PreHash::Sha256, hash::<sha2::Sha256>),
            nist(PreHash::Sha384, hash::<sha2::Sha384>),
            nist(PreHash::Sha512, hash::<sha2::Sha512>),
            nist(PreHash::Sha512_224, hash::<sha2::Sha512_224>),
            nist(PreHash::Sha512_256, hash::<sha2::Sha512_256>),
            nist(PreHash::Sha3_224, hash::<sha3::Sha3_224>),
            nist(PreHash::Sha3_256, hash::<sha3::Sha3_256>),
            nist(PreHash::Sha3_384, hash::<sha3::Sha3_384>),
            nist(PreHash::Sha3_512, hash::<sha3::Sha3_512>),
            nist(PreHash::Shake128, xof::<shake::Shake128>),
            nist(PreHash::Shake256, xof::<shake::Shake256>),
        ],
        #[cfg(any(feature = "k-sphincs", feature = "k-xmss"))]
        &[
            row("LSH-256-224", 28, hash::<hbs_lsh::Lsh256_224>),
            row("LSH-256-256", 32, hash::<hbs_lsh::Lsh256_256>),
            row("LSH-512-224", 28, hash::<hbs_lsh::Lsh512_224>),
            row("LSH-512-256", 32, hash::<hbs_lsh::Lsh512_256>),
            row("LSH-512-384", 48, hash::<hbs_lsh::Lsh512_384>),
            row("LSH-512-512", 64, hash::<hbs_lsh::Lsh512_512>),
            row(
                "Tandem-DM-CHAM",
                32,
                hash::<hbs_tandem_dm::kernels::FusedTandemDm<hbs_cham::Cham128_256>>,
            ),
            row(
                "Tandem-DM-LEA",
                32,
                hash::<hbs_tandem_dm::kernels::FusedTandemDm<hbs_lea::Lea256>>,
            ),
        ],
        #[cfg(feature = "kupyna-sphincs")]
        &[
            row("Kupyna-256", 32, hash::<hbs_kupyna::vartime::Kupyna256Vartime>),
            row("Kupyna-384", 48, hash::<hbs_kupyna::vartime::Kupyna384Vartime>),
            row("Kupyna-512", 64, hash::<hbs_kupyna::vartime::Kupyna512Vartime>),
        ],
        #[cfg(feature = "streebog-sphincs")]
        &[
            row("Streebog-256", 32, hash::<hbs_streebog::kernels::PublicStreebog256>),
            row("Streebog-512", 64, hash::<hbs_streebog::kernels::PublicStreebog512>),
        ],
        #[cfg(feature = "ascon-sign")]
        &[
            row("Ascon-Hash", 32, |parts, rest, out| Variant::HASH.hash(parts, rest, out)),
            row("Ascon-XOF", 32, |parts, rest, out| Variant::XOF.hash(parts, rest, out)),
            row("Ascon-Hash256", 32, |parts, rest, out| Variant::HASH256.hash(parts, rest, out)),
            row("Ascon-XOF128", 32, |parts, rest, out| Variant::XOF128.hash(parts, rest, out)),
        ],
    ]
};

impl HashFunction {
    /// Every function of this build.
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().copied().flatten().map(Self)
    }

    /// The name, such as `SHA2-256` or `Streebog-512`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The length of a digest.
    pub fn digest_bytes(self) -> usize {
        self.0.digest_bytes
    }

    /// The base-2 logarithm of the work of finding two messages with one digest. A signature of
    /// such a digest is no stronger than this.
    pub fn strength(self) -> u32 {
        4 * self.digest_bytes() as u32
    }

    /// The digest of a message of any size. The time that this takes may depend on its bytes.
    pub fn digest(self, mut message: impl Message) -> Result<Vec<u8>, Error> {
        let mut digest = vec![0; self.0.digest_bytes];
        (self.0.compute)(&[], &mut message, &mut digest)?;
        Ok(digest)
    }

    /// The pre-hash that this is, if FIPS 205 has it as one.
    pub fn as_prehash(self) -> Option<PreHash> {
        PreHash::ALL.iter().copied().find(|hash| hash.name() == self.name())
    }

    /// The function of this name, if there is one. `SHA2-256` is also written `SHA256`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let wanted = fold_name(name);
        let is_named = |own: &str| {
            fold_name(own) == wanted || fold_name(&own.replace("SHA2-", "SHA")) == wanted
        };
        Self::all().find(|hash| is_named(hash.name()))
    }
}

impl From<PreHash> for HashFunction {
    fn from(hash: PreHash) -> Self {
        Self::all().find(|own| own.name() == hash.name()).expect("every pre-hash has a row")
    }
}

impl FromStr for HashFunction {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(Self::name)).join(", ");
            Error::Format(format!("unknown hash {:?}; choose from {names}", unless_key(name)))
        })
    }
}

impl PartialEq for HashFunction {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for HashFunction {}

impl fmt::Display for HashFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for HashFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HashFunction({self})")
    }
}

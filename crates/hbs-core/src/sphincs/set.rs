//! Parameter sets as types.

use core::marker::PhantomData;

use super::parameters::{HashCalls, Parameters};
use super::plain::{self, SphincsShape};
use super::scheme::Scheme;
use crate::error::Error;
use crate::hash::sphincs::SphincsHash;
use crate::parts::verify::{Signed, Verify, VerifyPlainly};
use crate::typed::info::{Identifiers, NamedSet, Names};
use crate::typed::set::{ParameterSet, Sealed};

/// A parameter set, with the names of FIPS 205, table 2.
///
/// | parameter | meaning | range |
/// | --- | --- | --- |
/// | `H` | the construction: one from [`plain`](crate::plain), [`simd`](crate::simd) or a crate of sets, or a [`SphincsHash`] of your own | |
/// | `N` | bytes of a hash value | 16 to 64, a multiple of 8 |
/// | `HP` | height h′ of each tree of the hypertree | 1 to 30 |
/// | `D` | layers of the hypertree | `HP · (D − 1)` at most 64 |
/// | `A` | height of each FORS tree | 1 to 25 |
/// | `K` | number of FORS trees | 2 to 64; the message digest has at most 96 bytes |
/// | `LG_W` | bits of a Winternitz digit | 2 to 8 |
///
/// Values out of range do not compile. Values in range need not be secure.
///
/// ```compile_fail
/// use hbs_core::{plain, sphincs};
/// type TooTall = sphincs::Sphincs<plain::Xof<shake::Shake256>, 16, 9, 9, 12, 14>;
/// sphincs::SigningKey::<TooTall>::generate();
/// ```
#[derive(Debug)]
pub struct Sphincs<
    H,
    const N: usize,
    const HP: usize,
    const D: usize,
    const A: usize,
    const K: usize,
    const LG_W: usize = 4,
>(PhantomData<H>);

/// The parameters of the 128s sets: small signatures.
pub type Size128s<H> = Sphincs<H, 16, 9, 7, 12, 14>;
/// The parameters of the 128f sets: fast signing.
pub type Size128f<H> = Sphincs<H, 16, 3, 22, 6, 33>;
/// The parameters of the 192s sets.
pub type Size192s<H> = Sphincs<H, 24, 9, 7, 14, 17>;
/// The parameters of the 192f sets.
pub type Size192f<H> = Sphincs<H, 24, 3, 22, 8, 33>;
/// The parameters of the 256s sets.
pub type Size256s<H> = Sphincs<H, 32, 8, 8, 14, 22>;
/// The parameters of the 256f sets.
pub type Size256f<H> = Sphincs<H, 32, 4, 17, 9, 35>;

/// The parameters of the 128-24 sets, whose keys make at most 2^24 signatures.
pub type Size128_24<H> = Sphincs<H, 16, 22, 1, 24, 6, 2>;
/// The parameters of the 192-24 sets.
pub type Size192_24<H> = Sphincs<H, 24, 21, 1, 25, 9, 3>;
/// The parameters of the 256-24 sets.
pub type Size256_24<H> = Sphincs<H, 32, 21, 1, 25, 12, 2>;

/// The sizes of rounds 1 and 2, where they differ from today's.
#[allow(missing_docs, reason = "each is named as its later form")]
pub mod early {
    use super::Sphincs;

    pub type Size128s<H> = Sphincs<H, 16, 8, 8, 15, 10>;
    pub type Size128f<H> = Sphincs<H, 16, 3, 20, 9, 30>;
    pub type Size192s<H> = Sphincs<H, 24, 8, 8, 16, 14>;
    pub type Size256f<H> = Sphincs<H, 32, 4, 17, 10, 30>;
}

/// Any [`Sphincs`] type.
pub trait SphincsSet: ParameterSet {
    /// The numbers of the set.
    const PARAMETERS: Parameters = Self::SCHEME.parameters();
    /// What making a key, signing and verifying cost.
    const HASH_CALLS: HashCalls = Self::SCHEME.hash_calls();

    /// The bits of strength of a key after 2^`q` signatures, if the construction is ideal.
    fn strength(q: u32) -> u32 {
        Self::PARAMETERS.strength(Self::PUBLIC_KEY_BYTES / 2, q)
    }

    #[doc(hidden)]
    const SCHEME: &'static Scheme;
    #[doc(hidden)]
    const PLAIN: VerifyPlainly<SphincsShape>;
}

macro_rules! for_every_set {
    ($trait:ident { $($items:tt)* }) => {
        impl<
            H: SphincsHash<N>,
            const N: usize,
            const HP: usize,
            const D: usize,
            const A: usize,
            const K: usize,
            const LG_W: usize,
        > $trait for Sphincs<H, N, HP, D, A, K, LG_W> { $($items)* }
    };
}
for_every_set!(Sealed {});
for_every_set!(SphincsSet {
    const SCHEME: &'static Scheme =
        &Scheme::new::<H, N>(Parameters { h_prime: HP, d: D, a: A, k: K, lg_w: LG_W });
    const PLAIN: VerifyPlainly<SphincsShape> = plain::verify::<H, N>;
});
for_every_set!(ParameterSet {
    const SEED_BYTES: usize = Self::SCHEME.seed_bytes();
    const PUBLIC_KEY_BYTES: usize = Self::SCHEME.public_key_bytes();
    const SIGNATURE_BYTES: usize = Self::SCHEME.signature_bytes();
    type Nodes<const COUNT: usize> = [[u8; N]; COUNT];
    const VERIFIER: &'static dyn Verify = Self::SCHEME;

    #[inline]
    fn verify_plainly(signed: Signed<'_>) -> Result<(), Error> {
        Self::PLAIN(const { &Self::SCHEME.shape() }, signed)
    }
});

impl<
    H: Names<Self>,
    const N: usize,
    const HP: usize,
    const D: usize,
    const A: usize,
    const K: usize,
    const LG_W: usize,
> NamedSet for Sphincs<H, N, HP, D, A, K, LG_W>
{
    const NAME: &'static str = H::INFO.name;
    const IDENTIFIERS: Identifiers = H::INFO.identifiers;
}

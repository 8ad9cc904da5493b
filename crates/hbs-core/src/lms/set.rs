//! Parameter sets as types.

use core::marker::PhantomData;

use super::family::{HashFamily, Level, LmsHash};
use super::plain::{self, LmsShape};
use super::scheme::Scheme;
use crate::error::Error;
use crate::parts::verify::{Signed, Verify, VerifyPlainly};
use crate::stateful::set::StatefulSet;
use crate::typed::info::{Identifiers, NamedSet};
use crate::typed::set::{ParameterSet, Sealed};

/// One tree of `HEIGHT` (5, 10, 15, 20 or 25) over the construction `H`, with values of `N` bytes
/// and digits of `W` bits (1, 2, 4 or 8).
#[derive(Debug)]
pub struct Lms<H, const N: usize, const HEIGHT: usize, const W: usize>(PhantomData<H>);

/// A stack of trees. `L` is a tuple of 2 to 8 [`Lms`] types with one hash, the top level first,
/// which are at most 60 high together.
///
/// A public key tells only the top level and the number of levels. So `VerifyingKey::verify_with`
/// takes signatures whose lower levels have any shape.
#[derive(Debug)]
pub struct Hss<L>(PhantomData<L>);

/// Any [`Lms`] or [`Hss`] type.
pub trait LmsSet: ParameterSet + StatefulSet {
    /// How many signatures a key makes. Its indices are those below this.
    const CAPACITY: u64 = valid(Self::SCHEME.capacity());

    #[doc(hidden)]
    const SCHEME: &'static Scheme;
}

/// Has a type that breaks a rule fail to compile.
const fn valid<T: Copy>(checked: Result<T, &'static str>) -> T {
    match checked {
        Ok(value) => value,
        Err(rule) => panic!("{}", rule),
    }
}

/// The hash and the shapes of some levels.
pub trait Levels: 'static {
    const FAMILY: &'static HashFamily;
    const LEVELS: &'static [Level];
    const PLAIN: VerifyPlainly<LmsShape>;
}

impl<H: LmsHash<N>, const N: usize, const HEIGHT: usize, const W: usize> Levels
    for Lms<H, N, HEIGHT, W>
{
    const FAMILY: &'static HashFamily = H::FAMILY;
    const PLAIN: VerifyPlainly<LmsShape> = plain::verify::<H, N>;
    const LEVELS: &'static [Level] = &[valid(Level::new(HEIGHT, W))];
}

macro_rules! stack {
    ($($height:ident $w:ident),*) => {
        impl<H: LmsHash<N>, const N: usize, $(const $height: usize, const $w: usize),*> Levels
            for Hss<($(Lms<H, N, $height, $w>),*)>
        {
            const FAMILY: &'static HashFamily = H::FAMILY;
            const PLAIN: VerifyPlainly<LmsShape> = plain::verify::<H, N>;
            const LEVELS: &'static [Level] = &[$(valid(Level::new($height, $w))),*];
        }
    };
}
stack!(H0 W0, H1 W1);
stack!(H0 W0, H1 W1, H2 W2);
stack!(H0 W0, H1 W1, H2 W2, H3 W3);
stack!(H0 W0, H1 W1, H2 W2, H3 W3, H4 W4);
stack!(H0 W0, H1 W1, H2 W2, H3 W3, H4 W4, H5 W5);
stack!(H0 W0, H1 W1, H2 W2, H3 W3, H4 W4, H5 W5, H6 W6);
stack!(H0 W0, H1 W1, H2 W2, H3 W3, H4 W4, H5 W5, H6 W6, H7 W7);

/// Implements the traits in which one tree and several do not differ.
macro_rules! common_impls {
    (impl<$parameter:ident $(, const $name:ident: usize)*> for $set:ty) => {
        impl<$parameter $(, const $name: usize)*> Sealed for $set {}

        impl<$parameter $(, const $name: usize)*> LmsSet for $set where Self: Levels {
            const SCHEME: &'static Scheme = &valid(Scheme::new(Self::FAMILY, Self::LEVELS));
        }

        impl<$parameter $(, const $name: usize)*> ParameterSet for $set where Self: Levels {
            const SEED_BYTES: usize = Self::SCHEME.seed_bytes();
            const PUBLIC_KEY_BYTES: usize = Self::SCHEME.public_key_bytes();
            const SIGNATURE_BYTES: usize = Self::SCHEME.signature_bytes();
            type Nodes<const K: usize> = [[u8; 32]; K];
            const VERIFIER: &'static dyn Verify = Self::SCHEME;

            #[inline]
            fn verify_plainly(signed: Signed<'_>) -> Result<(), Error> {
                Self::PLAIN(const { &Self::SCHEME.shape() }, signed)
            }

            fn read_key(bytes: &[u8], key: &mut [u8]) -> Result<(), Error> {
                const { Self::SCHEME.shape() }.read_key(const { Self::FAMILY.types }, bytes, key)
            }
        }

        impl<$parameter $(, const $name: usize)*> StatefulSet for $set where Self: Levels {
            #[cfg(feature = "alloc")]
            const STATEFUL: &'static dyn crate::stateful::scheme::Stateful = {
                valid(Self::SCHEME.capacity());
                Self::SCHEME
            };
        }

        impl<$parameter $(, const $name: usize)*> NamedSet for $set where Self: Levels {
            const NAME: &'static str = const { &Self::SCHEME.name() }.as_str();
            const IDENTIFIERS: Identifiers = Scheme::IDENTIFIERS;
        }
    };
}
common_impls!(impl<H, const N: usize, const HEIGHT: usize, const W: usize> for Lms<H, N, HEIGHT, W>);
common_impls!(impl<L> for Hss<L>);

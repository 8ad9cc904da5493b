//! Parameter sets as types.

use core::marker::PhantomData;

use super::plain::{self, XmssShape};
use super::scheme::{Numbers, Scheme};
use crate::error::Error;
use crate::hash::xmss::XmssHash;
use crate::parts::verify::{Signed, Verify, VerifyPlainly};
use crate::stateful::set::StatefulSet;
use crate::typed::info::{Identifiers, NamedSet, Names};
use crate::typed::set::{ParameterSet, Sealed};
use crate::typed::verifying_key::VerifyingKey;

/// One tree of `HEIGHT` (1 to 30) over the construction `H`, with values of `N` bytes.
///
/// `OID` is the number that starts a public key in the form of RFC 8391.
#[derive(Debug)]
pub struct Xmss<H, const N: usize, const HEIGHT: usize, const OID: u32 = 0>(PhantomData<H>);

/// `D` layers of trees, `HEIGHT` (at most 63) high in all. The rest is as in [`Xmss`].
#[derive(Debug)]
pub struct XmssMt<H, const N: usize, const HEIGHT: usize, const D: usize, const OID: u32 = 0>(
    PhantomData<H>,
);

/// Any [`Xmss`] or [`XmssMt`] type.
pub trait XmssSet: ParameterSet + StatefulSet {
    /// How many signatures a key makes. Its indices are those below this.
    const CAPACITY: u64 = Self::SCHEME.capacity();

    #[doc(hidden)]
    const SCHEME: &'static Scheme;
    #[doc(hidden)]
    const PLAIN: VerifyPlainly<XmssShape>;
}

impl<H: XmssHash<N>, const N: usize, const HEIGHT: usize, const OID: u32> XmssSet
    for Xmss<H, N, HEIGHT, OID>
{
    const SCHEME: &'static Scheme =
        &Scheme::new::<H, N>(Numbers { height: HEIGHT, layers: 1, index_bytes: 4, oid: OID });
    const PLAIN: VerifyPlainly<XmssShape> = plain::verify::<H, N>;
}

impl<H: XmssHash<N>, const N: usize, const HEIGHT: usize, const D: usize, const OID: u32> XmssSet
    for XmssMt<H, N, HEIGHT, D, OID>
{
    const SCHEME: &'static Scheme = &Scheme::new::<H, N>(Numbers {
        height: HEIGHT,
        layers: D,
        index_bytes: HEIGHT.div_ceil(8),
        oid: OID,
    });
    const PLAIN: VerifyPlainly<XmssShape> = plain::verify::<H, N>;
}

/// Implements the traits in which one tree and several do not differ.
macro_rules! common_impls {
    (impl<H, $(const $name:ident: $type:ty),*> for $set:ty) => {
        impl<H, $(const $name: $type),*> Sealed for $set {}

        impl<H: XmssHash<N>, $(const $name: $type),*> ParameterSet for $set {
            const SEED_BYTES: usize = Self::SCHEME.seed_bytes();
            const PUBLIC_KEY_BYTES: usize = Self::SCHEME.public_key_bytes();
            const SIGNATURE_BYTES: usize = Self::SCHEME.signature_bytes();
            type Nodes<const K: usize> = [[u8; N]; K];
            const VERIFIER: &'static dyn Verify = Self::SCHEME;
            const KEY_PREFIX: &'static [u8] = &OID.to_be_bytes();

            #[inline]
            fn verify_plainly(signed: Signed<'_>) -> Result<(), Error> {
                Self::PLAIN(const { &Self::SCHEME.shape() }, signed)
            }
        }

        impl<H: XmssHash<N>, $(const $name: $type),*> StatefulSet for $set {
            #[cfg(feature = "alloc")]
            const STATEFUL: &'static dyn crate::stateful::scheme::Stateful = Self::SCHEME;
        }

        impl<H: Names<Self>, $(const $name: $type),*> NamedSet for $set {
            const NAME: &'static str = H::INFO.name;
            const IDENTIFIERS: Identifiers = H::INFO.identifiers;
        }
    };
}
common_impls! {
    impl<H, const N: usize, const HEIGHT: usize, const OID: u32> for Xmss<H, N, HEIGHT, OID>
}
common_impls! {
    impl<H, const N: usize, const HEIGHT: usize, const D: usize, const OID: u32>
        for XmssMt<H, N, HEIGHT, D, OID>
}

impl<P: XmssSet> VerifyingKey<P> {
    /// Reads `OID ‖ root ‖ PUB_SEED`. XMSS and XMSS^MT number their sets separately, so the bytes
    /// alone do not say which `P` is meant.
    pub fn from_rfc8391(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("public key", P::KEY_PREFIX.len() + P::PUBLIC_KEY_BYTES, bytes.len())?;
        Self::from_bytes(bytes.strip_prefix(P::KEY_PREFIX).ok_or(Error::InvalidKey)?)
    }

    /// What `from_rfc8391` reads.
    #[cfg(feature = "alloc")]
    pub fn to_rfc8391(&self) -> alloc::vec::Vec<u8> {
        [P::KEY_PREFIX, self.as_bytes()].concat()
    }
}

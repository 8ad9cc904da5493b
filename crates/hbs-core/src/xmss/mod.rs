//! The stateful schemes: XMSS and XMSS^MT (RFC 8391, NIST SP 800-208).
//!
//! Verification needs no allocator. Signing needs the feature `alloc`, and a
//! [`Store`](crate::state::Store) that remembers which one-time keys are spent.

#[cfg(feature = "alloc")]
mod cache;
#[cfg(feature = "alloc")]
mod key;
pub(crate) mod scheme;
#[cfg(feature = "alloc")]
mod settings;
#[cfg(feature = "alloc")]
pub(crate) mod signer;
#[cfg(feature = "alloc")]
mod tree;

use core::marker::PhantomData;

#[cfg(feature = "alloc")]
pub use key::{SecretKey, SigningKey};
use scheme::{Scheme, XmssHash};
#[cfg(feature = "alloc")]
pub use settings::Settings;

use crate::set::Sealed;
use crate::tweakable::TweakableHash;
use crate::verify::Verify;
use crate::{Error, ParameterSet, VerifyingKey};

/// One tree of `HEIGHT` (1 to 30) over the hash layer `H`, with values of `N` bytes.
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
pub trait XmssSet: ParameterSet {
    /// How many signatures a key makes. Its indices are those below this.
    const CAPACITY: u64 = Self::SCHEME.capacity();

    #[doc(hidden)]
    const SCHEME: &'static Scheme;
}

macro_rules! parameter_set {
    ($set:ty, [$($layers:ident)?], $index_bytes:expr) => {
        const _: () = {
            impl<H, const N: usize, const HEIGHT: usize, $(const $layers: usize,)? const OID: u32>
                Sealed for $set {}

            impl<H, const N: usize, const HEIGHT: usize, $(const $layers: usize,)? const OID: u32>
                XmssSet for $set
            where
                H: XmssHash + TweakableHash<N>,
            {
                const SCHEME: &'static Scheme =
                    &Scheme::new::<H, N>(HEIGHT, [$($layers,)? 1][0], $index_bytes, OID);
            }

            impl<H, const N: usize, const HEIGHT: usize, $(const $layers: usize,)? const OID: u32>
                ParameterSet for $set
            where
                H: XmssHash + TweakableHash<N>,
            {
                const SEED_BYTES: usize = 3 * N;
                const PUBLIC_KEY_BYTES: usize = 2 * N;
                const SIGNATURE_BYTES: usize = Self::SCHEME.signature_bytes();
                type Nodes<const K: usize> = [[u8; N]; K];
                const VERIFIER: &'static dyn Verify = Self::SCHEME;
            }
        };
    };
}
parameter_set!(Xmss<H, N, HEIGHT, OID>, [], 4);
parameter_set!(XmssMt<H, N, HEIGHT, D, OID>, [D], HEIGHT.div_ceil(8));

impl<P: XmssSet> VerifyingKey<P> {
    /// Reads `OID ‖ root ‖ PUB_SEED`. XMSS and XMSS^MT number their sets separately, so the bytes
    /// alone do not say which `P` is meant.
    pub fn from_rfc8391(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("public key", 4 + P::PUBLIC_KEY_BYTES, bytes.len())?;
        let oid = P::SCHEME.oid().to_be_bytes();
        Self::from_bytes(bytes.strip_prefix(&oid).ok_or(Error::InvalidKey)?)
    }

    /// What `from_rfc8391` reads.
    #[cfg(feature = "alloc")]
    pub fn to_rfc8391(&self) -> alloc::vec::Vec<u8> {
        [&P::SCHEME.oid().to_be_bytes(), self.as_bytes()].concat()
    }
}

/// Defines a module for each hash, with its eleven shapes, and the table `SETS` of them all.
///
/// A row gives the module, the layer, n, the prefix, hash and bits of the names, the first OIDs of
/// XMSS and XMSS^MT, the standing, the strength in bits and perhaps a warning.
#[doc(hidden)]
#[macro_export]
macro_rules! xmss_sets {
    ($(
        $module:ident = $layer:ty, $n:literal, $name:tt, $oids:tt,
        $standing:ident, $bits:literal $(, $warning:expr)?;
    )*) => {
        $($crate::xmss_sets! {
            @module $module = $layer, $n, $name, $oids, $standing, $bits, concat!("" $(, $warning)?),
            [H10 10 0, H16 16 1, H20 20 2],
            [
                H20D2 20 2 0, H20D4 20 4 1, H40D2 40 2 2, H40D4 40 4 3, H40D8 40 8 4,
                H60D3 60 3 5, H60D6 60 6 6, H60D12 60 12 7
            ]
        })*

        #[doc(hidden)]
        pub static SETS: &[&[$crate::internal::Named<&$crate::internal::XmssScheme>]] =
            &[$($module::SETS),*];
    };
    (
        @module $module:ident = $layer:ty, $n:literal, ($family:literal $hash:literal $size:literal),
        ($oid:literal $mt_oid:literal), $standing:ident, $bits:literal, $warning:expr,
        [$($one:ident $h:literal $offset:literal),*],
        [$($many:ident $mt_h:literal $d:literal $mt_offset:literal),*]
    ) => {
        #[doc = concat!(
            "`", $family, "-", $hash, "_*_", $size, "`: ", $crate::standing_text!($standing), "; ",
            $bits, " bits.\n\n", $warning
        )]
        pub mod $module {
            use super::*;

            $(
                #[doc = concat!("`", $family, "-", $hash, "_", $h, "_", $size, "`.")]
                pub type $one = $crate::xmss::Xmss<$layer, $n, $h, { $oid + $offset }>;
            )*
            $(
                #[doc = concat!("`", $family, "MT-", $hash, "_", $mt_h, "/", $d, "_", $size, "`.")]
                pub type $many = $crate::xmss::XmssMt<$layer, $n, $mt_h, $d, { $mt_oid + $mt_offset }>;
            )*

            const fn named<P: $crate::xmss::XmssSet>(
                name: &'static str,
            ) -> $crate::internal::Named<&'static $crate::internal::XmssScheme> {
                let info = $crate::internal::Info::new(name, $family, $crate::Standing::$standing, $bits, $warning);
                $crate::internal::Named { info, scheme: P::SCHEME }
            }

            pub(super) const SETS: &[$crate::internal::Named<&$crate::internal::XmssScheme>] = &[
                $(named::<$one>(concat!($family, "-", $hash, "_", $h, "_", $size)),)*
                $(named::<$many>(concat!($family, "MT-", $hash, "_", $mt_h, "/", $d, "_", $size)),)*
            ];
        }
    };
}

//! Parameter sets as types.

use core::marker::PhantomData;

use hbs_core::NamedSet;
use hbs_core::internal::SignatureLengths;

use crate::name::Name;
use crate::params::Choices;
use crate::verify::is_possible_length;
use crate::{Hash, Params, Variant};

mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

/// [`Sha256`] or [`Sha512`].
pub trait HashChoice: Sealed + 'static {
    /// The same as a value.
    const HASH: Hash;
}

/// [`Hbss`], [`Hbss1d`], [`HbssChain`], [`HbssMerkle`] or [`HbssMulti`].
///
/// `LOG_M` is 1 to 31 and `K` is 1 to 1024. Values out of range do not compile. Values in range
/// need not be secure.
///
/// ```compile_fail
/// use hbss::{Hbss, Set, Sha256};
/// let too_wide = Hbss::<Sha256, 32>::PARAMS;
/// ```
pub trait Set: Sealed + NamedSet + SignatureLengths + 'static {
    /// The same as a value, which has the sizes and the capacity.
    const PARAMS: Params;
}

/// A set whose public key is the root of a tree.
pub trait TreeSet: Set {}

macro_rules! hashes {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}

        impl Sealed for $name {}

        impl HashChoice for $name {
            const HASH: Hash = Hash::$name;
        }
    )*};
}
hashes! {
    /// Secrets, commitments and nodes of 32 bytes.
    Sha256
    /// Secrets, commitments and nodes of 64 bytes.
    Sha512
}

/// This stands for the default subtree height, which depends on `LOG_M`.
const AUTOMATIC: u32 = u32::MAX;

const fn chosen(subtree: u32) -> Option<u32> {
    if subtree == AUTOMATIC { None } else { Some(subtree) }
}

/// In a constant, a broken rule is an error at compile time.
const fn valid(choices: Choices) -> Params {
    match Params::checked(choices) {
        Ok(params) => params,
        Err(rule) => panic!("{}", rule),
    }
}

macro_rules! variants {
    ($(
        $(#[$doc:meta])*
        $name:ident $(<$extra:ident: $type:ty = $default:tt>)?
            { variant: $variant:ident, step: $step:expr, subtree: $subtree:expr }
    )*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<H, const LOG_M: u32, const K: u32 = 512 $(, const $extra: $type = $default)?>(
            PhantomData<H>,
        );

        impl<H, const LOG_M: u32, const K: u32 $(, const $extra: $type)?> Sealed
            for $name<H, LOG_M, K $(, $extra)?> {}

        impl<H: HashChoice, const LOG_M: u32, const K: u32 $(, const $extra: $type)?> Set
            for $name<H, LOG_M, K $(, $extra)?>
        {
            const PARAMS: Params = valid(Choices {
                variant: Variant::$variant,
                hash: H::HASH,
                log_m: LOG_M,
                k: K,
                step: $step,
                subtree: $subtree,
            });
        }

        impl<H: HashChoice, const LOG_M: u32, const K: u32 $(, const $extra: $type)?> NamedSet
            for $name<H, LOG_M, K $(, $extra)?>
        {
            const NAME: &'static str = const { &Name::of(Self::PARAMS) }.as_str();
        }

        impl<H: HashChoice, const LOG_M: u32, const K: u32 $(, const $extra: $type)?> SignatureLengths
            for $name<H, LOG_M, K $(, $extra)?>
        {
            fn is_possible_length(len: usize) -> bool {
                is_possible_length(Self::PARAMS, len)
            }
        }
    )*};
}
variants! {
    /// `HBSS`: a table of 2^(`LOG_M` + 1) entries, of which a signature opens `K`.
    Hbss { variant: Table, step: None, subtree: None }
    /// `HBSS1D`: a table of 2^`LOG_M` entries.
    Hbss1d { variant: OneRow, step: None, subtree: None }
    /// `HBSS-Chain`: a table over two hash chains, with a checkpoint every `S` entries.
    HbssChain<S: u64 = 1> { variant: Chain, step: Some(S), subtree: None }
    /// `HBSS-Merkle`: a tree with full paths. The signer keeps the levels from height `T` upward,
    /// by default at most 23 of them.
    HbssMerkle<T: u32 = AUTOMATIC> { variant: Merkle, step: None, subtree: chosen(T) }
    /// `HBSS-Multi`: a tree with merged paths. `T` is as in [`HbssMerkle`].
    HbssMulti<T: u32 = AUTOMATIC> { variant: Multi, step: None, subtree: chosen(T) }
}

impl<H: HashChoice, const M: u32, const K: u32, const T: u32> TreeSet for HbssMerkle<H, M, K, T> {}
impl<H: HashChoice, const M: u32, const K: u32, const T: u32> TreeSet for HbssMulti<H, M, K, T> {}

macro_rules! named {
    ($($alias:ident = $set:ty { name: $name:literal, capacity: $capacity:literal })*) => {
        $(
            #[doc = concat!("`", $name, "`: 256 bits for ", $capacity, " signatures.")]
            pub type $alias = $set;
        )*

        impl Params {
            /// The sets that have an alias in this crate.
            pub const NAMED: &[Self] = &[$(<$alias>::PARAMS),*];
        }

        #[test]
        fn aliases_are_as_documented() {
            $(
                assert_eq!(<$alias>::NAME, $name);
                assert_eq!($name.parse().ok(), Some(<$alias>::PARAMS));
                assert_eq!(<$alias>::PARAMS.capacity(256), $capacity);
            )*
        }
    };
}
named! {
    HbssSha256M16 = Hbss<Sha256, 16> { name: "HBSS-SHA256-m16", capacity: 313 }
    HbssSha512M16 = Hbss<Sha512, 16> { name: "HBSS-SHA512-m16", capacity: 313 }
    Hbss1dSha256M17 = Hbss1d<Sha256, 17> { name: "HBSS1D-SHA256-m17", capacity: 313 }
    Hbss1dSha512M17K1024 = Hbss1d<Sha512, 17, 1024> { name: "HBSS1D-SHA512-m17-k1024", capacity: 234 }
    HbssChainSha256M16S4 = HbssChain<Sha256, 16, 512, 4> { name: "HBSS-Chain-SHA256-m16-s4", capacity: 313 }
    HbssMerkleSha256M16 = HbssMerkle<Sha256, 16> { name: "HBSS-Merkle-SHA256-m16", capacity: 313 }
    HbssMultiSha256M16 = HbssMulti<Sha256, 16> { name: "HBSS-Multi-SHA256-m16", capacity: 313 }
    HbssSha256M20 = Hbss<Sha256, 20> { name: "HBSS-SHA256-m20", capacity: 5_029 }
    HbssChainSha256M20S4 = HbssChain<Sha256, 20, 512, 4> { name: "HBSS-Chain-SHA256-m20-s4", capacity: 5_029 }
    HbssMerkleSha256M20 = HbssMerkle<Sha256, 20> { name: "HBSS-Merkle-SHA256-m20", capacity: 5_029 }
    HbssMultiSha256M20 = HbssMulti<Sha256, 20> { name: "HBSS-Multi-SHA256-m20", capacity: 5_029 }
    HbssSha256M29 = Hbss<Sha256, 29> { name: "HBSS-SHA256-m29", capacity: 2_575_191 }
    HbssChainSha256M29S4 = HbssChain<Sha256, 29, 512, 4> { name: "HBSS-Chain-SHA256-m29-s4", capacity: 2_575_191 }
    HbssMerkleSha256M29 = HbssMerkle<Sha256, 29> { name: "HBSS-Merkle-SHA256-m29", capacity: 2_575_191 }
    HbssMultiSha256M29 = HbssMulti<Sha256, 29> { name: "HBSS-Multi-SHA256-m29", capacity: 2_575_191 }
    Hbss1dSha512M31K1024 = Hbss1d<Sha512, 31, 1024> { name: "HBSS1D-SHA512-m31-k1024", capacity: 3_854_983 }
}

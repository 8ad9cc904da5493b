//! LMS and HSS (RFC 8554, NIST SP 800-208, RFC 9858): 80 stateful sets, and stacks of them.
//!
//! Each module is one hash. In it `H10W4` is one tree of height 10, whose one-time keys have digits
//! of 4 bits. A wider digit makes a signature smaller, and everything slower. The crate `hbsig` has
//! stores that outlive the process.
//!
//! ```
//! use hbs_standard::lms::sha256_m32::{H5W8, H10W4};
//! use hbs_standard::lms::{Hss, LmsSet, SecretKey, Settings};
//! use hbs_standard::signature::{Signer, Verifier};
//! use hbs_standard::state::hazmat::MemoryStore;
//! use hbs_standard::NamedSet;
//!
//! type TwoLevels = Hss<(H10W4, H5W8)>;
//! assert_eq!(TwoLevels::NAME, "HSS-SHA256_M32_H10_W4+H5_W8");
//!
//! // A store in memory is safe here only because the key dies with it.
//! let store = MemoryStore::new(0..TwoLevels::CAPACITY);
//! let key = SecretKey::<TwoLevels>::generate(Settings::new())?.into_signer(store);
//! let signature = key.try_sign(b"boot image")?;
//! key.verifying_key().verify(b"boot image", &signature)?;
//! assert_eq!(key.remaining()?, 32767);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Keys and signatures have the forms of HSS, also for one tree: four bytes that count the levels
//! come first. SP 800-208 confines signing to hardware modules, so software can match its
//! algorithms but cannot conform as a signer.

#[cfg(feature = "alloc")]
pub use hbs_core::Signature;
use hbs_core::TweakableHash;
pub use hbs_core::VerifyingKey;
use hbs_core::hazmat::{Job, Seeds};
use hbs_core::internal::hash::lanes::{Kernels, lms};
use hbs_core::internal::hash::messages;
use hbs_core::internal::hash::plain::{ByKernel, ForMessages, PlainLms};
use hbs_core::internal::{LmsFamily, LmsHash, LmsShape, LmsTypes, VerifyPlainly, verify_lms};
pub use hbs_core::lms::{Hss, Lms, LmsSet};
#[cfg(feature = "alloc")]
pub use hbs_core::lms::{SecretKey, Settings, SigningKey};

/// The construction over SHA-256.
#[derive(Debug)]
pub struct Sha256(PlainLms<ByKernel<hbs_sha::Sha256>>);

/// The construction over SHAKE256.
#[derive(Debug)]
pub struct Shake256(PlainLms<ByKernel<hbs_sha::Shake256>>);

/// Compiles a construction for one size of value, and makes a module of its twenty sets.
macro_rules! families {
    ($($module:ident {
        name: $name:literal, construction: $construction:ident, n: $n:literal,
        first_lms_type: $lms_type:literal, first_ots_type: $ots_type:literal,
        kernels: $kernels:expr, hash: $hash:expr,
    })*) => {
        $(
            impl TweakableHash<$n> for $construction {
                hbs_core::forward_to_plain!($n);

                #[inline(never)]
                fn with_lanes(seeds: &Seeds<'_>, job: Job<'_>) {
                    lms::run::<$n>(&Kernels { values: $kernels, nodes: $kernels }, seeds, job);
                }
            }

            impl LmsHash<$n> for $construction {
                const FAMILY: &'static LmsFamily = &LmsFamily {
                    name: $name,
                    n: $n,
                    types: LmsTypes { first_lms: $lms_type, first_ots: $ots_type },
                    with_lanes: <Self as TweakableHash<$n>>::with_lanes,
                    hash: $hash,
                };
            }

            #[doc = concat!("`LMS-", $name, "_*`: a standard, with values of ", $n, " bytes.")]
            pub mod $module {
                aliases! {
                    name: $name, construction: $construction, n: $n;
                    5: H5W1 H5W2 H5W4 H5W8,
                    10: H10W1 H10W2 H10W4 H10W8,
                    15: H15W1 H15W2 H15W4 H15W8,
                    20: H20W1 H20W2 H20W4 H20W8,
                    25: H25W1 H25W2 H25W4 H25W8,
                }
            }
        )*

        #[doc(hidden)]
        pub static FAMILIES: &[&LmsFamily] = &[$(<$construction as LmsHash<$n>>::FAMILY),*];

        /// The plain verifier of each of `FAMILIES`. Unlike those, it is compiled only where it is used.
        #[doc(hidden)]
        pub const PLAIN: &[VerifyPlainly<LmsShape>] = &[$(verify_lms::<$construction, $n>),*];
    };
}

/// Names the four sets of each height.
macro_rules! aliases {
    (
        name: $name:literal, construction: $construction:ident, n: $n:literal;
        $($height:literal: $w1:ident $w2:ident $w4:ident $w8:ident,)*
    ) => {$(
        aliases!($name, $construction, $n, $height, $w1 = 1, $w2 = 2, $w4 = 4, $w8 = 8);
    )*};
    ($name:literal, $construction:ident, $n:literal, $height:literal, $($alias:ident = $w:literal),*) => {$(
        #[doc = concat!("`LMS-", $name, "_H", $height, "_W", $w, "`.")]
        pub type $alias = super::Lms<super::$construction, $n, $height, $w>;
    )*};
}

families! {
    sha256_m32 {
        name: "SHA256_M32", construction: Sha256, n: 32, first_lms_type: 0x05, first_ots_type: 0x01,
        kernels: hbs_sha::Sha256, hash: messages::hash::<ForMessages<sha2::Sha256, hbs_sha::Sha256>>,
    }
    sha256_m24 {
        name: "SHA256_M24", construction: Sha256, n: 24, first_lms_type: 0x0a, first_ots_type: 0x05,
        kernels: hbs_sha::Sha256, hash: messages::hash::<ForMessages<sha2::Sha256, hbs_sha::Sha256>>,
    }
    shake_m32 {
        name: "SHAKE_M32", construction: Shake256, n: 32, first_lms_type: 0x0f, first_ots_type: 0x09,
        kernels: hbs_sha::Shake256 {}, hash: messages::xof::<shake::Shake256>,
    }
    shake_m24 {
        name: "SHAKE_M24", construction: Shake256, n: 24, first_lms_type: 0x14, first_ots_type: 0x0d,
        kernels: hbs_sha::Shake256 {}, hash: messages::xof::<shake::Shake256>,
    }
}

//! K-XMSS: XMSS and XMSS^MT over the Korean primitives LSH, CHAM and LEA.
//!
//! XMSS is a tree of one-time keys, so a signer must record in a *store* which it has used. A *set* is
//! one choice of hash and heights, and is a type here.
//!
//! Each module is one hash. In it `H10` is one tree of height 10, and `H20D2` is two layers with a
//! total height of 20. The crate `hbsig` has stores that outlive the process.
//!
//! ```
//! use k_xmss::signature::{Signer, Verifier};
//! use k_xmss::state::hazmat::MemoryStore;
//! use k_xmss::{SecretKey, Settings, lsh_256::H20D4};
//!
//! // A store in memory is safe here only because the key dies with it.
//! let key = SecretKey::<H20D4>::generate(Settings::new())?;
//! let key = key.into_signer(MemoryStore::new(0..1 << 20));
//! let signature = key.try_sign(b"boot image")?;
//! key.verifying_key().verify(b"boot image", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The scheme is from *K-XMSS and K-SPHINCS+* (Sim et al., 2023). The LSH-256 sets equal its
//! authors' code. That code can be forged with the other hashes, which are repaired here. The sets'
//! numbers are this project's own. No set is a standard, and nothing here has been audited.
//!
//! Without the default features the crate is `no_std`, and verifies with no allocator.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

use hbs_cham::Cham128_256;
use hbs_core::internal::hash::lanes::hash_once;
use hbs_core::internal::hash::messages;
use hbs_core::internal::hash::plain::{ByKernel, PlainXmss};
use hbs_core::internal::{Identifiers, KeyedHash};
#[cfg(feature = "alloc")]
pub use hbs_core::state;
pub use hbs_core::xmss::XmssSet;
#[cfg(feature = "alloc")]
pub use hbs_core::xmss::{SecretKey, Settings, SigningKey};
use hbs_core::{compile_xmss, xmss_sets};
use hbs_lea::Lea256;
use hbs_tandem_dm::kernels::{Fixed, FusedTandemDm};

hbs_core::common_exports!();

/// The construction over LSH-256-256.
pub struct Lsh256(PlainXmss<ByKernel<hbs_lsh::kernels::Lsh256>, 32>);

impl KeyedHash for Lsh256 {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<ByKernel<hbs_lsh::kernels::Lsh256>>(key, message, out)
    }
}

compile_xmss!(Lsh256 { kernels: hbs_lsh::kernels::Lsh256, n: [32] });

/// The construction over LSH-512-512.
pub struct Lsh512(PlainXmss<ByKernel<hbs_lsh::kernels::Lsh512>, 64>);

impl KeyedHash for Lsh512 {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<ByKernel<hbs_lsh::kernels::Lsh512>>(key, message, out)
    }
}

compile_xmss!(Lsh512 { kernels: hbs_lsh::kernels::Lsh512, n: [64] });

/// The construction over Tandem-DM with CHAM-128/256. Only the message is padded.
pub struct Cham(PlainXmss<ByKernel<Fixed<Cham128_256, false>>, 32, 1>);

impl KeyedHash for Cham {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<FusedTandemDm<Cham128_256>>(key, message, out)
    }

    fn hash_fixed(input: &[&[u8]], out: &mut [u8]) {
        hash_once(&Fixed::<Cham128_256, false>::KERNELS, input, out);
    }
}

compile_xmss!(Cham { kernels: Fixed::<Cham128_256, false>::KERNELS, n: [32] });

/// The construction over Tandem-DM with LEA-256. Only the message is padded.
pub struct Lea(PlainXmss<ByKernel<Fixed<Lea256, false>>, 32, 1>);

impl KeyedHash for Lea {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<FusedTandemDm<Lea256>>(key, message, out)
    }

    fn hash_fixed(input: &[&[u8]], out: &mut [u8]) {
        hash_once(&Fixed::<Lea256, false>::KERNELS, input, out);
    }
}

compile_xmss!(Lea { kernels: Fixed::<Lea256, false>::KERNELS, n: [32] });

xmss_sets! {
    family: "K-XMSS", identifiers: Identifiers::None, mt_identifiers: Identifiers::None;
    lsh_256 {
        construction: Lsh256, n: 32, hash: "LSH", size: 256,
        first_oid: 0xe000_0001, first_mt_oid: 0xe000_0001, standing: AuthorsCode, bits: 256,
    }
    lsh_512 {
        construction: Lsh512, n: 64, hash: "LSH", size: 512,
        first_oid: 0xe000_0004, first_mt_oid: 0xe000_0009, standing: Repaired, bits: 512,
    }
    cham_256 {
        construction: Cham, n: 32, hash: "CHAM", size: 256,
        first_oid: 0xe000_0007, first_mt_oid: 0xe000_0011, standing: Repaired, bits: 256,
    }
    lea_256 {
        construction: Lea, n: 32, hash: "LEA", size: 256,
        first_oid: 0xe000_000a, first_mt_oid: 0xe000_0019, standing: Repaired, bits: 256,
    }
}

//! K-SPHINCS+: round-3 SPHINCS+ over the Korean primitives LSH, CHAM and LEA.
//!
//! SPHINCS+ is a signature that is built from a hash function alone, and needs no state. A *set* is one
//! choice of its hash and sizes, and is a type here.
//!
//! ```
//! use k_sphincs::signature::{Signer, Verifier};
//! use k_sphincs::{Lsh128fSimple, SigningKey};
//!
//! let key = SigningKey::<Lsh128fSimple>::generate()?;
//! let signature = key.sign(b"contract.pdf");
//! assert!(key.verifying_key().verify(b"contract.pdf", &signature).is_ok());
//! # Ok::<(), k_sphincs::Error>(())
//! ```
//!
//! The scheme is from *K-XMSS and K-SPHINCS+* (Sim et al., 2023). Its authors published code for
//! `K-SPHINCS-CHAM-256f-simple` alone, whose message hash skips bytes and can be forged. This crate
//! has that code's keys but hashes the whole message, so signatures differ. The other sets follow
//! the paper's formulas. Prefer LSH: it is a standard hash, and Tandem-DM over CHAM or LEA is a
//! research construction. No set is a standard, and nothing here has been audited.
//!
//! Without the default features the crate is `no_std` and needs no allocator.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

mod recipes;

use hbs_cham::Cham128_256;
pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s};
use hbs_core::{compile_sphincs, sphincs_sets};
use hbs_lea::Lea256;
use hbs_tandem_dm::kernels::Fixed;
use recipes::Tandem;

hbs_core::common_exports!();

/// The construction over LSH-256-256, with masks if `ROBUST`.
pub struct Lsh<const ROBUST: bool>(recipes::Plain<hbs_lsh::kernels::Lsh256, ROBUST>);

compile_sphincs!(Lsh<ROBUST> {
    dialect: Early,
    robust: ROBUST,
    recipes: [16 => recipes::Lsh, 24 => recipes::Lsh, 32 => recipes::Lsh],
});

/// The construction over Tandem-DM with CHAM-128/256, with masks if `ROBUST`.
pub struct Cham<const ROBUST: bool>(recipes::Plain<Fixed<Cham128_256, true>, ROBUST>);

compile_sphincs!(Cham<ROBUST> {
    dialect: Early,
    robust: ROBUST,
    recipes: [16 => Tandem<Cham128_256>, 24 => Tandem<Cham128_256>, 32 => Tandem<Cham128_256>],
});

/// The construction over Tandem-DM with LEA-256, with masks if `ROBUST`.
pub struct Lea<const ROBUST: bool>(recipes::Plain<Fixed<Lea256, true>, ROBUST>);

compile_sphincs!(Lea<ROBUST> {
    dialect: Early,
    robust: ROBUST,
    recipes: [16 => Tandem<Lea256>, 24 => Tandem<Lea256>, 32 => Tandem<Lea256>],
});

// Perlner, Kelsey and Cooper (PQCrypto 2022) take about 40 bits off such a hash.
macro_rules! narrow {
    () => {
        "Tandem-DM chains only 256 bits, so assume about 216 bits of strength, less than this set's name"
    };
}

sphincs_sets! {
    family: "K-SPHINCS+";
    Lsh128sSimple = Size128s<Lsh<false>> { name: "K-SPHINCS-LSH-128s-simple", standing: Reconstructed, bits: 128 }
    Lsh128fSimple = Size128f<Lsh<false>> { name: "K-SPHINCS-LSH-128f-simple", standing: Reconstructed, bits: 128 }
    Lsh192sSimple = Size192s<Lsh<false>> { name: "K-SPHINCS-LSH-192s-simple", standing: Reconstructed, bits: 192 }
    Lsh192fSimple = Size192f<Lsh<false>> { name: "K-SPHINCS-LSH-192f-simple", standing: Reconstructed, bits: 192 }
    Lsh256sSimple = Size256s<Lsh<false>> { name: "K-SPHINCS-LSH-256s-simple", standing: Reconstructed, bits: 256 }
    Lsh256fSimple = Size256f<Lsh<false>> { name: "K-SPHINCS-LSH-256f-simple", standing: Reconstructed, bits: 256 }
    Lsh128sRobust = Size128s<Lsh<true>> { name: "K-SPHINCS-LSH-128s-robust", standing: Reconstructed, bits: 128 }
    Lsh128fRobust = Size128f<Lsh<true>> { name: "K-SPHINCS-LSH-128f-robust", standing: Reconstructed, bits: 128 }
    Lsh192sRobust = Size192s<Lsh<true>> { name: "K-SPHINCS-LSH-192s-robust", standing: Reconstructed, bits: 192 }
    Lsh192fRobust = Size192f<Lsh<true>> { name: "K-SPHINCS-LSH-192f-robust", standing: Reconstructed, bits: 192 }
    Lsh256sRobust = Size256s<Lsh<true>> { name: "K-SPHINCS-LSH-256s-robust", standing: Reconstructed, bits: 256 }
    Lsh256fRobust = Size256f<Lsh<true>> { name: "K-SPHINCS-LSH-256f-robust", standing: Reconstructed, bits: 256 }
    Cham128sSimple = Size128s<Cham<false>> { name: "K-SPHINCS-CHAM-128s-simple", standing: Reconstructed, bits: 128 }
    Cham128fSimple = Size128f<Cham<false>> { name: "K-SPHINCS-CHAM-128f-simple", standing: Reconstructed, bits: 128 }
    Cham192sSimple = Size192s<Cham<false>> { name: "K-SPHINCS-CHAM-192s-simple", standing: Reconstructed, bits: 192 }
    Cham192fSimple = Size192f<Cham<false>> { name: "K-SPHINCS-CHAM-192f-simple", standing: Reconstructed, bits: 192 }
    Cham256sSimple = Size256s<Cham<false>> { name: "K-SPHINCS-CHAM-256s-simple", standing: Reconstructed, bits: 216, warning: narrow!() }
    Cham256fSimple = Size256f<Cham<false>> { name: "K-SPHINCS-CHAM-256f-simple", standing: Repaired, bits: 216, warning: narrow!() }
    Cham128sRobust = Size128s<Cham<true>> { name: "K-SPHINCS-CHAM-128s-robust", standing: Reconstructed, bits: 128 }
    Cham128fRobust = Size128f<Cham<true>> { name: "K-SPHINCS-CHAM-128f-robust", standing: Reconstructed, bits: 128 }
    Cham192sRobust = Size192s<Cham<true>> { name: "K-SPHINCS-CHAM-192s-robust", standing: Reconstructed, bits: 192 }
    Cham192fRobust = Size192f<Cham<true>> { name: "K-SPHINCS-CHAM-192f-robust", standing: Reconstructed, bits: 192 }
    Cham256sRobust = Size256s<Cham<true>> { name: "K-SPHINCS-CHAM-256s-robust", standing: Reconstructed, bits: 216, warning: narrow!() }
    Cham256fRobust = Size256f<Cham<true>> { name: "K-SPHINCS-CHAM-256f-robust", standing: Reconstructed, bits: 216, warning: narrow!() }
    Lea128sSimple = Size128s<Lea<false>> { name: "K-SPHINCS-LEA-128s-simple", standing: Reconstructed, bits: 128 }
    Lea128fSimple = Size128f<Lea<false>> { name: "K-SPHINCS-LEA-128f-simple", standing: Reconstructed, bits: 128 }
    Lea192sSimple = Size192s<Lea<false>> { name: "K-SPHINCS-LEA-192s-simple", standing: Reconstructed, bits: 192 }
    Lea192fSimple = Size192f<Lea<false>> { name: "K-SPHINCS-LEA-192f-simple", standing: Reconstructed, bits: 192 }
    Lea256sSimple = Size256s<Lea<false>> { name: "K-SPHINCS-LEA-256s-simple", standing: Reconstructed, bits: 216, warning: narrow!() }
    Lea256fSimple = Size256f<Lea<false>> { name: "K-SPHINCS-LEA-256f-simple", standing: Reconstructed, bits: 216, warning: narrow!() }
    Lea128sRobust = Size128s<Lea<true>> { name: "K-SPHINCS-LEA-128s-robust", standing: Reconstructed, bits: 128 }
    Lea128fRobust = Size128f<Lea<true>> { name: "K-SPHINCS-LEA-128f-robust", standing: Reconstructed, bits: 128 }
    Lea192sRobust = Size192s<Lea<true>> { name: "K-SPHINCS-LEA-192s-robust", standing: Reconstructed, bits: 192 }
    Lea192fRobust = Size192f<Lea<true>> { name: "K-SPHINCS-LEA-192f-robust", standing: Reconstructed, bits: 192 }
    Lea256sRobust = Size256s<Lea<true>> { name: "K-SPHINCS-LEA-256s-robust", standing: Reconstructed, bits: 216, warning: narrow!() }
    Lea256fRobust = Size256f<Lea<true>> { name: "K-SPHINCS-LEA-256f-robust", standing: Reconstructed, bits: 216, warning: narrow!() }
}

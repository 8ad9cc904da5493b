//! SPHINCS+ over Kupyna, the hash of DSTU 7564:2014.
//!
//! SPHINCS+ is a signature that is built from a hash function alone, and needs no state. A *set* is one
//! choice of its hash and sizes, and is a type here.
//!
//! ```
//! use kupyna_sphincs::signature::{Signer, Verifier};
//! use kupyna_sphincs::{Kupyna128f, SigningKey};
//!
//! let key = SigningKey::<Kupyna128f>::generate()?;
//! let signature = key.sign(b"contract.pdf");
//! assert!(key.verifying_key().verify(b"contract.pdf", &signature).is_ok());
//! # Ok::<(), kupyna_sphincs::Error>(())
//! ```
//!
//! The `Kupyna*` sets are this project's own: SLH-DSA with Kupyna in the place of SHA-2. The
//! `Hybrid*` sets reconstruct a paper that has no published code, and hashes only the message with
//! Kupyna; they are for comparison only. No set is a standard, and nothing here has been audited.
//!
//! No table is looked up by a secret byte, on any backend. Without the default features the crate
//! is `no_std` and needs no allocator.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

mod recipes;

pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s, early};
use hbs_core::{compile_sphincs, sphincs_sets};
use recipes::{Category1, Category3And5, Paper};

hbs_core::common_exports!();

/// The SHA-2 construction of FIPS 205, with Kupyna-256 and Kupyna-512, and addresses of 19 bytes.
pub struct Kupyna(recipes::PlainKupyna);

compile_sphincs!(Kupyna {
    dialect: Fips205,
    robust: false,
    recipes: [16 => Category1, 24 => Category3And5, 32 => Category3And5],
});

/// The SHA-256 construction of round 2, with Kupyna-256 for the message, and masks if `ROBUST`.
pub struct Hybrid<const ROBUST: bool>(recipes::PlainPaper<ROBUST>);

compile_sphincs!(Hybrid<ROBUST> {
    dialect: Early,
    robust: ROBUST,
    recipes: [32 => Paper],
});

// After q signatures a second preimage of H_msg costs 2^256 / q, and q may reach 2^64.
macro_rules! paper {
    () => {
        "this set only reproduces a paper, and is weaker than its name; use SLH-DSA-Kupyna"
    };
}

sphincs_sets! {
    family: "SPHINCS+ with Kupyna";
    Kupyna128s = Size128s<Kupyna> { name: "SLH-DSA-Kupyna-128s", standing: Own, bits: 128 }
    Kupyna128f = Size128f<Kupyna> { name: "SLH-DSA-Kupyna-128f", standing: Own, bits: 128 }
    Kupyna192s = Size192s<Kupyna> { name: "SLH-DSA-Kupyna-192s", standing: Own, bits: 192 }
    Kupyna192f = Size192f<Kupyna> { name: "SLH-DSA-Kupyna-192f", standing: Own, bits: 192 }
    Kupyna256s = Size256s<Kupyna> { name: "SLH-DSA-Kupyna-256s", standing: Own, bits: 256 }
    Kupyna256f = Size256f<Kupyna> { name: "SLH-DSA-Kupyna-256f", standing: Own, bits: 256 }
    Hybrid256sSimple = Size256s<Hybrid<false>> { name: "SPHINCS-SHA256-Kupyna-256s-simple", standing: Reconstructed, bits: 192, warning: paper!() }
    Hybrid256fSimple = early::Size256f<Hybrid<false>> { name: "SPHINCS-SHA256-Kupyna-256f-simple", standing: Reconstructed, bits: 192, warning: paper!() }
    Hybrid256sRobust = Size256s<Hybrid<true>> { name: "SPHINCS-SHA256-Kupyna-256s-robust", standing: Reconstructed, bits: 192, warning: paper!() }
    Hybrid256fRobust = early::Size256f<Hybrid<true>> { name: "SPHINCS-SHA256-Kupyna-256f-robust", standing: Reconstructed, bits: 192, warning: paper!() }
}

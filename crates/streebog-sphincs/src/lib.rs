//! SPHINCS+ over Streebog, the hash of GOST R 34.11-2012.
//!
//! SPHINCS+ is a signature that is built from a hash function alone, and needs no state. A *set* is one
//! choice of its hash and sizes, and is a type here.
//!
//! ```
//! use streebog_sphincs::signature::{Signer, Verifier};
//! use streebog_sphincs::{Streebog128f, SigningKey};
//!
//! let key = SigningKey::<Streebog128f>::generate()?;
//! let signature = key.sign(b"contract.pdf");
//! assert!(key.verifying_key().verify(b"contract.pdf", &signature).is_ok());
//! # Ok::<(), streebog_sphincs::Error>(())
//! ```
//!
//! The `Streebog*` sets are this project's own: SLH-DSA with Streebog-512 in the place of SHA-2.
//! The `Paper*` sets reconstruct the round-1 scheme of Kiktenko and others, who published no code;
//! they are for comparison only. No set is a standard, and nothing here has been audited.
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
use recipes::{Round1, Wide};

hbs_core::common_exports!();

/// The SHA-2 construction of FIPS 205, with Streebog-512 as both its hashes.
pub struct Streebog(recipes::PlainWide);

compile_sphincs!(Streebog {
    dialect: Fips205,
    robust: false,
    recipes: [16 => Wide, 24 => Wide, 32 => Wide],
});

/// The SHA-256 construction of round 1, with Streebog-256.
pub struct Paper(recipes::PlainRound1);

compile_sphincs!(Paper {
    dialect: Early,
    robust: true,
    recipes: [16 => Round1, 24 => Round1, 32 => Round1],
});

// After q signatures a second preimage of H_msg costs 2^256 / q, and q may reach 2^64.
macro_rules! paper {
    () => {
        "this set only reproduces a paper, and keeps weaknesses of round 1; use SLH-DSA-Streebog"
    };
}

sphincs_sets! {
    family: "SPHINCS+ with Streebog";
    Streebog128s = Size128s<Streebog> { name: "SLH-DSA-Streebog-128s", standing: Own, bits: 128 }
    Streebog128f = Size128f<Streebog> { name: "SLH-DSA-Streebog-128f", standing: Own, bits: 128 }
    Streebog192s = Size192s<Streebog> { name: "SLH-DSA-Streebog-192s", standing: Own, bits: 192 }
    Streebog192f = Size192f<Streebog> { name: "SLH-DSA-Streebog-192f", standing: Own, bits: 192 }
    Streebog256s = Size256s<Streebog> { name: "SLH-DSA-Streebog-256s", standing: Own, bits: 256 }
    Streebog256f = Size256f<Streebog> { name: "SLH-DSA-Streebog-256f", standing: Own, bits: 256 }
    Paper128s = early::Size128s<Paper> { name: "SPHINCS-Streebog-128s-r1", standing: Reconstructed, bits: 128, warning: paper!() }
    Paper128f = early::Size128f<Paper> { name: "SPHINCS-Streebog-128f-r1", standing: Reconstructed, bits: 128, warning: paper!() }
    Paper192s = early::Size192s<Paper> { name: "SPHINCS-Streebog-192s-r1", standing: Reconstructed, bits: 192, warning: paper!() }
    Paper192f = Size192f<Paper> { name: "SPHINCS-Streebog-192f-r1", standing: Reconstructed, bits: 192, warning: paper!() }
    Paper256s = Size256s<Paper> { name: "SPHINCS-Streebog-256s-r1", standing: Reconstructed, bits: 192, warning: paper!() }
    Paper256f = early::Size256f<Paper> { name: "SPHINCS-Streebog-256f-r1", standing: Reconstructed, bits: 192, warning: paper!() }
}

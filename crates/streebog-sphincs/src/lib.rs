//! SPHINCS+ over Streebog, the hash of GOST R 34.11-2012.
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

#![no_std]
#![forbid(unsafe_code)]

pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s, early};
use hbs_core::{sphincs_layer, sphincs_messages, sphincs_sets};
use hbs_streebog::kernels::{
    PublicStreebog256, PublicStreebog512, SecretStreebog256, SecretStreebog512, Streebog256,
    Streebog512,
};

hbs_core::common_exports!();

/// The SHA-2 layer of FIPS 205, with Streebog-512 as both its hashes.
#[derive(Debug)]
pub enum Streebog {}

sphincs_layer!(Streebog: Block, robust: false, key, [16, 24, 32 => (Streebog512, Streebog512)]);
sphincs_messages!(Streebog, [16, 24, 32]: Fips205, hmac: SecretStreebog512, mgf1: PublicStreebog512, rebind: Yes);

/// The SHA-256 layer of round 1, with Streebog-256.
#[derive(Debug)]
pub enum Paper {}

sphincs_layer!(Paper: EarlyStream, robust: true, key, [16, 24, 32 => (Streebog256, Streebog256)]);
sphincs_messages!(Paper, [16, 24, 32]: Early, hmac: SecretStreebog256, mgf1: PublicStreebog256, rebind: No);

// After q signatures a second preimage of H_msg costs 2^256 / q, and q may reach 2^64.
macro_rules! paper {
    () => {
        "this set only reproduces a paper, and keeps weaknesses of round 1; use SLH-DSA-Streebog"
    };
}

sphincs_sets! {
    Streebog128s = Size128s<Streebog>, "SLH-DSA-Streebog-128s", "SPHINCS+ with Streebog", Own, 128;
    Streebog128f = Size128f<Streebog>, "SLH-DSA-Streebog-128f", "SPHINCS+ with Streebog", Own, 128;
    Streebog192s = Size192s<Streebog>, "SLH-DSA-Streebog-192s", "SPHINCS+ with Streebog", Own, 192;
    Streebog192f = Size192f<Streebog>, "SLH-DSA-Streebog-192f", "SPHINCS+ with Streebog", Own, 192;
    Streebog256s = Size256s<Streebog>, "SLH-DSA-Streebog-256s", "SPHINCS+ with Streebog", Own, 256;
    Streebog256f = Size256f<Streebog>, "SLH-DSA-Streebog-256f", "SPHINCS+ with Streebog", Own, 256;
    Paper128s = early::Size128s<Paper>, "SPHINCS-Streebog-128s-r1", "SPHINCS+ with Streebog", Reconstructed, 128, paper!();
    Paper128f = early::Size128f<Paper>, "SPHINCS-Streebog-128f-r1", "SPHINCS+ with Streebog", Reconstructed, 128, paper!();
    Paper192s = early::Size192s<Paper>, "SPHINCS-Streebog-192s-r1", "SPHINCS+ with Streebog", Reconstructed, 192, paper!();
    Paper192f = Size192f<Paper>, "SPHINCS-Streebog-192f-r1", "SPHINCS+ with Streebog", Reconstructed, 192, paper!();
    Paper256s = Size256s<Paper>, "SPHINCS-Streebog-256s-r1", "SPHINCS+ with Streebog", Reconstructed, 192, paper!();
    Paper256f = early::Size256f<Paper>, "SPHINCS-Streebog-256f-r1", "SPHINCS+ with Streebog", Reconstructed, 192, paper!();
}

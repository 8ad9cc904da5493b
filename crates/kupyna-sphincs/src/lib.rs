//! SPHINCS+ over Kupyna, the hash of DSTU 7564:2014.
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

#![no_std]
#![forbid(unsafe_code)]

pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s, early};
use hbs_core::{sphincs_layer, sphincs_messages, sphincs_sets};
use hbs_kupyna::kernels::{Kupyna256, Kupyna512, SecretKupyna256, SecretKupyna512};
use hbs_sha::Sha256;

hbs_core::common_exports!();

/// The SHA-2 layer of FIPS 205, with Kupyna-256 and Kupyna-512, and addresses of 19 bytes.
#[derive(Debug)]
pub enum Kupyna {}

sphincs_layer!(Kupyna: ShortBlock, robust: false, key, [
    16 => (Kupyna256, Kupyna256), 24, 32 => (Kupyna256, Kupyna512)
]);
sphincs_messages!(Kupyna, [16]: Fips205, hmac: SecretKupyna256, mgf1: hbs_kupyna::Kupyna256, rebind: Yes);
sphincs_messages!(Kupyna, [24, 32]: Fips205, hmac: SecretKupyna512, mgf1: hbs_kupyna::Kupyna512, rebind: Yes);

/// The SHA-256 layer of round 2, with Kupyna-256 for the message, and masks if `ROBUST`.
#[derive(Debug)]
pub enum Hybrid<const ROBUST: bool> {}

sphincs_layer!(Hybrid<ROBUST>: EarlyBlock, robust: ROBUST, key, [32 => (Sha256, Sha256)]);
sphincs_messages!(Hybrid<ROBUST>, [32]: Early, hmac: SecretKupyna256, mgf1: hbs_kupyna::Kupyna256, rebind: No);

// After q signatures a second preimage of H_msg costs 2^256 / q, and q may reach 2^64.
macro_rules! paper {
    () => {
        "this set only reproduces a paper, and is weaker than its name; use SLH-DSA-Kupyna"
    };
}

sphincs_sets! {
    Kupyna128s = Size128s<Kupyna>, "SLH-DSA-Kupyna-128s", "SPHINCS+ with Kupyna", Own, 128;
    Kupyna128f = Size128f<Kupyna>, "SLH-DSA-Kupyna-128f", "SPHINCS+ with Kupyna", Own, 128;
    Kupyna192s = Size192s<Kupyna>, "SLH-DSA-Kupyna-192s", "SPHINCS+ with Kupyna", Own, 192;
    Kupyna192f = Size192f<Kupyna>, "SLH-DSA-Kupyna-192f", "SPHINCS+ with Kupyna", Own, 192;
    Kupyna256s = Size256s<Kupyna>, "SLH-DSA-Kupyna-256s", "SPHINCS+ with Kupyna", Own, 256;
    Kupyna256f = Size256f<Kupyna>, "SLH-DSA-Kupyna-256f", "SPHINCS+ with Kupyna", Own, 256;
    Hybrid256sSimple = Size256s<Hybrid<false>>, "SPHINCS-SHA256-Kupyna-256s-simple", "SPHINCS+ with Kupyna", Reconstructed, 192, paper!();
    Hybrid256fSimple = early::Size256f<Hybrid<false>>, "SPHINCS-SHA256-Kupyna-256f-simple", "SPHINCS+ with Kupyna", Reconstructed, 192, paper!();
    Hybrid256sRobust = Size256s<Hybrid<true>>, "SPHINCS-SHA256-Kupyna-256s-robust", "SPHINCS+ with Kupyna", Reconstructed, 192, paper!();
    Hybrid256fRobust = early::Size256f<Hybrid<true>>, "SPHINCS-SHA256-Kupyna-256f-robust", "SPHINCS+ with Kupyna", Reconstructed, 192, paper!();
}

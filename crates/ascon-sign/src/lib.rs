//! Ascon-Sign: SPHINCS+ over the Ascon sponge.
//!
//! SPHINCS+ is a signature that is built from a hash function alone, and needs no state. A *set* is one
//! choice of its hash and sizes, and is a type here.
//!
//! ```
//! use ascon_sign::signature::{Signer, Verifier};
//! use ascon_sign::{AsconSign128fSimple, SigningKey};
//!
//! let key = SigningKey::<AsconSign128fSimple>::generate()?;
//! let signature = key.sign(b"sensor firmware");
//! assert!(key.verifying_key().verify(b"sensor firmware", &signature).is_ok());
//! # Ok::<(), ascon_sign::Error>(())
//! ```
//!
//! Eight sets equal the code that Srivastava and others submitted to NIST in 2023, over Ascon
//! v1.2. Two are this project's own: SLH-DSA with the Ascon-XOF128 of SP 800-232, which take
//! contexts. None is a standard, and nothing here has been audited.
//!
//! Without the default features the crate is `no_std` and needs no allocator.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![forbid(unsafe_code)]

mod interleaved;
mod permutation;
mod plain;
mod recipes;
#[cfg(target_arch = "x86_64")]
mod sliced;
pub mod sponge;

pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s};
use hbs_core::{compile_sphincs, sphincs_sets};

hbs_core::common_exports!();

/// The construction of the submission, with masks if `ROBUST`. Its hash is Ascon-Hash v1.2.
pub struct Ascon<const ROBUST: bool>(plain::Plain<false, ROBUST>);

compile_sphincs!(Ascon<ROBUST> {
    dialect: Early,
    robust: ROBUST,
    recipes: [16 => recipes::Submission, 24 => recipes::Submission],
});

/// The SHAKE construction of FIPS 205, with Ascon-XOF128 in the place of SHAKE256.
pub struct AsconXof128(plain::Plain<true, false>);

compile_sphincs!(AsconXof128 {
    dialect: Fips205,
    robust: false,
    recipes: [16 => recipes::Sp800_232],
});

macro_rules! narrow {
    () => {
        "Ascon's sponge hides only 256 bits, so this set has 128 bits of strength, less than its name"
    };
}

sphincs_sets! {
    family: "Ascon-Sign";
    AsconSign128sSimple = Size128s<Ascon<false>> { name: "Ascon-Sign-128s-simple", standing: AuthorsCode, bits: 128 }
    AsconSign128fSimple = Size128f<Ascon<false>> { name: "Ascon-Sign-128f-simple", standing: AuthorsCode, bits: 128 }
    AsconSign192sSimple = Size192s<Ascon<false>> { name: "Ascon-Sign-192s-simple", standing: AuthorsCode, bits: 128, warning: narrow!() }
    AsconSign192fSimple = Size192f<Ascon<false>> { name: "Ascon-Sign-192f-simple", standing: AuthorsCode, bits: 128, warning: narrow!() }
    AsconSign128sRobust = Size128s<Ascon<true>> { name: "Ascon-Sign-128s-robust", standing: AuthorsCode, bits: 128 }
    AsconSign128fRobust = Size128f<Ascon<true>> { name: "Ascon-Sign-128f-robust", standing: AuthorsCode, bits: 128 }
    AsconSign192sRobust = Size192s<Ascon<true>> { name: "Ascon-Sign-192s-robust", standing: AuthorsCode, bits: 128, warning: narrow!() }
    AsconSign192fRobust = Size192f<Ascon<true>> { name: "Ascon-Sign-192f-robust", standing: AuthorsCode, bits: 128, warning: narrow!() }
    AsconXof128s = Size128s<AsconXof128> { name: "Ascon-Sign-SP800-232-128s-simple", standing: Own, bits: 128 }
    AsconXof128f = Size128f<AsconXof128> { name: "Ascon-Sign-SP800-232-128f-simple", standing: Own, bits: 128 }
}

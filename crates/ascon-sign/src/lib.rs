//! Ascon-Sign: SPHINCS+ over the Ascon sponge.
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

#![no_std]
#![forbid(unsafe_code)]

mod permutation;
#[cfg(target_arch = "x86_64")]
mod sliced;
#[doc(hidden)]
pub mod sponge;

pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s};
use hbs_core::{sphincs_layer, sphincs_messages, sphincs_sets};
use sponge::Variant;

hbs_core::common_exports!();

/// The layer of the submission, with masks if `ROBUST`. It squeezes Ascon-Hash to any length.
#[derive(Debug)]
pub enum Ascon<const ROBUST: bool> {}

sphincs_layer!(Ascon<ROBUST>: Stream, robust: ROBUST, key, [16, 24 => (Variant::HASH, Variant::HASH)]);
sphincs_messages!(Ascon<ROBUST>, [16, 24]: Early,
    |[key, opt_rand, _], message, r| Variant::HASH.hash(&[key, opt_rand], message, r),
    |inputs, message, out| Variant::HASH.hash(&inputs, message, out)
);

/// The SHAKE layer of FIPS 205, with Ascon-XOF128 in the place of SHAKE256.
#[derive(Debug)]
pub enum AsconXof128 {}

sphincs_layer!(AsconXof128: Stream, robust: false, key, [16 => (Variant::XOF128, Variant::XOF128)]);
sphincs_messages!(AsconXof128, [16]: Fips205, xof: ascon_hash::AsconXof128);

macro_rules! narrow {
    () => {
        "Ascon's sponge hides only 256 bits, so this set has 128 bits of strength, less than its name"
    };
}

sphincs_sets! {
    AsconSign128sSimple = Size128s<Ascon<false>>, "Ascon-Sign-128s-simple", "Ascon-Sign", AuthorsCode, 128;
    AsconSign128fSimple = Size128f<Ascon<false>>, "Ascon-Sign-128f-simple", "Ascon-Sign", AuthorsCode, 128;
    AsconSign192sSimple = Size192s<Ascon<false>>, "Ascon-Sign-192s-simple", "Ascon-Sign", AuthorsCode, 128, narrow!();
    AsconSign192fSimple = Size192f<Ascon<false>>, "Ascon-Sign-192f-simple", "Ascon-Sign", AuthorsCode, 128, narrow!();
    AsconSign128sRobust = Size128s<Ascon<true>>, "Ascon-Sign-128s-robust", "Ascon-Sign", AuthorsCode, 128;
    AsconSign128fRobust = Size128f<Ascon<true>>, "Ascon-Sign-128f-robust", "Ascon-Sign", AuthorsCode, 128;
    AsconSign192sRobust = Size192s<Ascon<true>>, "Ascon-Sign-192s-robust", "Ascon-Sign", AuthorsCode, 128, narrow!();
    AsconSign192fRobust = Size192f<Ascon<true>>, "Ascon-Sign-192f-robust", "Ascon-Sign", AuthorsCode, 128, narrow!();
    AsconXof128s = Size128s<AsconXof128>, "Ascon-Sign-SP800-232-128s-simple", "Ascon-Sign", Own, 128;
    AsconXof128f = Size128f<AsconXof128>, "Ascon-Sign-SP800-232-128f-simple", "Ascon-Sign", Own, 128;
}

//! SPHINCS+ 3.1, the last version before FIPS 205, and the baseline of the papers.
//!
//! Its signatures are not those of SLH-DSA, and it has no contexts. New uses take SLH-DSA.

pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s};
use hbs_core::{sphincs_layer, sphincs_messages, sphincs_sets};
use hbs_sha::{Sha256, Sha512, Shake256};

use crate::haraka::Constants;

/// The SHA-2 layer, with masks if `ROBUST`.
#[derive(Debug)]
pub enum Sha2<const ROBUST: bool> {}

sphincs_layer!(Sha2<ROBUST>: Block, robust: ROBUST, key, [
    16 => (Sha256, Sha256), 24, 32 => (Sha256, Sha512)
]);
sphincs_messages!(Sha2<ROBUST>, [16]: Version31, hmac: sha2::Sha256, mgf1: sha2::Sha256, rebind: Yes);
sphincs_messages!(Sha2<ROBUST>, [24, 32]: Version31, hmac: sha2::Sha512, mgf1: sha2::Sha512, rebind: Yes);

/// The SHAKE256 layer, with masks if `ROBUST`.
#[derive(Debug)]
pub enum Shake<const ROBUST: bool> {}

sphincs_layer!(Shake<ROBUST>: Stream, robust: ROBUST, key, [16, 24, 32 => (Shake256 {}, Shake256 {})]);
sphincs_messages!(Shake<ROBUST>, [16, 24, 32]: Version31, xof: shake::Shake256);

/// The Haraka layer, with masks if `ROBUST`.
#[derive(Debug)]
pub enum Haraka<const ROBUST: bool> {}

sphincs_layer!(Haraka<ROBUST>: Unseeded, robust: ROBUST, key, [
    16, 24, 32 => Constants::of_seed(key.cpu, key.public_seed).hashes()
]);
sphincs_messages!(Haraka<ROBUST>, [16, 24, 32]: Version31,
    |[key, opt_rand, seed], message, r| Constants::hash_message(seed, &[key, opt_rand], message, r),
    |[r, public_key], message, out| {
        let (seed, root) = public_key.split_at(r.len());
        Constants::hash_message(seed, &[r, root], message, out)
    }
);

macro_rules! narrow {
    () => {
        "Haraka's sponge hides only 256 bits, so this set has 128 bits of strength, less than its name"
    };
}

sphincs_sets! {
    Sha2_128sSimple = Size128s<Sha2<false>>, "SPHINCS-SHA2-128s-simple", "SPHINCS+", AuthorsCode, 128;
    Sha2_128fSimple = Size128f<Sha2<false>>, "SPHINCS-SHA2-128f-simple", "SPHINCS+", AuthorsCode, 128;
    Sha2_192sSimple = Size192s<Sha2<false>>, "SPHINCS-SHA2-192s-simple", "SPHINCS+", AuthorsCode, 192;
    Sha2_192fSimple = Size192f<Sha2<false>>, "SPHINCS-SHA2-192f-simple", "SPHINCS+", AuthorsCode, 192;
    Sha2_256sSimple = Size256s<Sha2<false>>, "SPHINCS-SHA2-256s-simple", "SPHINCS+", AuthorsCode, 256;
    Sha2_256fSimple = Size256f<Sha2<false>>, "SPHINCS-SHA2-256f-simple", "SPHINCS+", AuthorsCode, 256;
    Sha2_128sRobust = Size128s<Sha2<true>>, "SPHINCS-SHA2-128s-robust", "SPHINCS+", AuthorsCode, 128;
    Sha2_128fRobust = Size128f<Sha2<true>>, "SPHINCS-SHA2-128f-robust", "SPHINCS+", AuthorsCode, 128;
    Sha2_192sRobust = Size192s<Sha2<true>>, "SPHINCS-SHA2-192s-robust", "SPHINCS+", AuthorsCode, 192;
    Sha2_192fRobust = Size192f<Sha2<true>>, "SPHINCS-SHA2-192f-robust", "SPHINCS+", AuthorsCode, 192;
    Sha2_256sRobust = Size256s<Sha2<true>>, "SPHINCS-SHA2-256s-robust", "SPHINCS+", AuthorsCode, 256;
    Sha2_256fRobust = Size256f<Sha2<true>>, "SPHINCS-SHA2-256f-robust", "SPHINCS+", AuthorsCode, 256;
    Shake128sSimple = Size128s<Shake<false>>, "SPHINCS-SHAKE-128s-simple", "SPHINCS+", AuthorsCode, 128;
    Shake128fSimple = Size128f<Shake<false>>, "SPHINCS-SHAKE-128f-simple", "SPHINCS+", AuthorsCode, 128;
    Shake192sSimple = Size192s<Shake<false>>, "SPHINCS-SHAKE-192s-simple", "SPHINCS+", AuthorsCode, 192;
    Shake192fSimple = Size192f<Shake<false>>, "SPHINCS-SHAKE-192f-simple", "SPHINCS+", AuthorsCode, 192;
    Shake256sSimple = Size256s<Shake<false>>, "SPHINCS-SHAKE-256s-simple", "SPHINCS+", AuthorsCode, 256;
    Shake256fSimple = Size256f<Shake<false>>, "SPHINCS-SHAKE-256f-simple", "SPHINCS+", AuthorsCode, 256;
    Shake128sRobust = Size128s<Shake<true>>, "SPHINCS-SHAKE-128s-robust", "SPHINCS+", AuthorsCode, 128;
    Shake128fRobust = Size128f<Shake<true>>, "SPHINCS-SHAKE-128f-robust", "SPHINCS+", AuthorsCode, 128;
    Shake192sRobust = Size192s<Shake<true>>, "SPHINCS-SHAKE-192s-robust", "SPHINCS+", AuthorsCode, 192;
    Shake192fRobust = Size192f<Shake<true>>, "SPHINCS-SHAKE-192f-robust", "SPHINCS+", AuthorsCode, 192;
    Shake256sRobust = Size256s<Shake<true>>, "SPHINCS-SHAKE-256s-robust", "SPHINCS+", AuthorsCode, 256;
    Shake256fRobust = Size256f<Shake<true>>, "SPHINCS-SHAKE-256f-robust", "SPHINCS+", AuthorsCode, 256;
    Haraka128sSimple = Size128s<Haraka<false>>, "SPHINCS-Haraka-128s-simple", "SPHINCS+", AuthorsCode, 128;
    Haraka128fSimple = Size128f<Haraka<false>>, "SPHINCS-Haraka-128f-simple", "SPHINCS+", AuthorsCode, 128;
    Haraka192sSimple = Size192s<Haraka<false>>, "SPHINCS-Haraka-192s-simple", "SPHINCS+", AuthorsCode, 128, narrow!();
    Haraka192fSimple = Size192f<Haraka<false>>, "SPHINCS-Haraka-192f-simple", "SPHINCS+", AuthorsCode, 128, narrow!();
    Haraka256sSimple = Size256s<Haraka<false>>, "SPHINCS-Haraka-256s-simple", "SPHINCS+", AuthorsCode, 128, narrow!();
    Haraka256fSimple = Size256f<Haraka<false>>, "SPHINCS-Haraka-256f-simple", "SPHINCS+", AuthorsCode, 128, narrow!();
    Haraka128sRobust = Size128s<Haraka<true>>, "SPHINCS-Haraka-128s-robust", "SPHINCS+", AuthorsCode, 128;
    Haraka128fRobust = Size128f<Haraka<true>>, "SPHINCS-Haraka-128f-robust", "SPHINCS+", AuthorsCode, 128;
    Haraka192sRobust = Size192s<Haraka<true>>, "SPHINCS-Haraka-192s-robust", "SPHINCS+", AuthorsCode, 128, narrow!();
    Haraka192fRobust = Size192f<Haraka<true>>, "SPHINCS-Haraka-192f-robust", "SPHINCS+", AuthorsCode, 128, narrow!();
    Haraka256sRobust = Size256s<Haraka<true>>, "SPHINCS-Haraka-256s-robust", "SPHINCS+", AuthorsCode, 128, narrow!();
    Haraka256fRobust = Size256f<Haraka<true>>, "SPHINCS-Haraka-256f-robust", "SPHINCS+", AuthorsCode, 128, narrow!();
}

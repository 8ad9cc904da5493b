//! SLH-DSA (FIPS 205): twelve stateless sets, with contexts and pre-hashing.

pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s};
use hbs_core::{sphincs_layer, sphincs_messages, sphincs_sets};
use hbs_sha::{Sha256, Sha512, Shake256};

/// The hash layer of FIPS 205, section 11.2.
#[derive(Debug)]
pub enum Sha2 {}

sphincs_layer!(Sha2: Block, robust: false, key, [
    16 => (Sha256, Sha256), 24, 32 => (Sha256, Sha512)
]);
sphincs_messages!(Sha2, [16]: Fips205, hmac: sha2::Sha256, mgf1: sha2::Sha256, rebind: Yes);
sphincs_messages!(Sha2, [24, 32]: Fips205, hmac: sha2::Sha512, mgf1: sha2::Sha512, rebind: Yes);

/// The hash layer of FIPS 205, section 11.1.
#[derive(Debug)]
pub enum Shake {}

sphincs_layer!(Shake: Stream, robust: false, key, [16, 24, 32 => (Shake256 {}, Shake256 {})]);
sphincs_messages!(Shake, [16, 24, 32]: Fips205, xof: shake::Shake256);

sphincs_sets! {
    Sha2_128s = Size128s<Sha2>, "SLH-DSA-SHA2-128s", "SLH-DSA", Standard, 128;
    Sha2_128f = Size128f<Sha2>, "SLH-DSA-SHA2-128f", "SLH-DSA", Standard, 128;
    Sha2_192s = Size192s<Sha2>, "SLH-DSA-SHA2-192s", "SLH-DSA", Standard, 192;
    Sha2_192f = Size192f<Sha2>, "SLH-DSA-SHA2-192f", "SLH-DSA", Standard, 192;
    Sha2_256s = Size256s<Sha2>, "SLH-DSA-SHA2-256s", "SLH-DSA", Standard, 256;
    Sha2_256f = Size256f<Sha2>, "SLH-DSA-SHA2-256f", "SLH-DSA", Standard, 256;
    Shake128s = Size128s<Shake>, "SLH-DSA-SHAKE-128s", "SLH-DSA", Standard, 128;
    Shake128f = Size128f<Shake>, "SLH-DSA-SHAKE-128f", "SLH-DSA", Standard, 128;
    Shake192s = Size192s<Shake>, "SLH-DSA-SHAKE-192s", "SLH-DSA", Standard, 192;
    Shake192f = Size192f<Shake>, "SLH-DSA-SHAKE-192f", "SLH-DSA", Standard, 192;
    Shake256s = Size256s<Shake>, "SLH-DSA-SHAKE-256s", "SLH-DSA", Standard, 256;
    Shake256f = Size256f<Shake>, "SLH-DSA-SHAKE-256f", "SLH-DSA", Standard, 256;
}

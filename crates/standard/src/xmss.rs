//! XMSS and XMSS^MT (RFC 8391, NIST SP 800-208): 77 stateful sets.
//!
//! Each module is one hash. In it `H10` is one tree of height 10, and `H20D2` is two layers with a
//! total height of 20. The crate `hbsig` has stores that outlive the process.
//!
//! ```
//! use hbs_standard::signature::{Signer, Verifier};
//! use hbs_standard::state::hazmat::MemoryStore;
//! use hbs_standard::xmss::{SecretKey, Settings, sha2_256::H10};
//!
//! // A store in memory is safe here only because the key dies with it.
//! let key = SecretKey::<H10>::generate(Settings::new())?.into_signer(MemoryStore::new(0..1024));
//! let signature = key.try_sign(b"boot image")?;
//! key.verifying_key().verify(b"boot image", &signature)?;
//! assert_eq!(key.remaining()?, 1023);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! SP 800-208 confines signing to hardware modules, so software can match its algorithms but
//! cannot conform as a signer.

use hbs_core::internal::layers::messages;
pub use hbs_core::xmss::XmssSet;
#[cfg(feature = "alloc")]
pub use hbs_core::xmss::{SecretKey, Settings, SigningKey};
use hbs_core::{xmss_layer, xmss_sets};

xmss_layer! {
    /// The layer over SHA-256.
    Sha256: hbs_sha::Sha256, [24, 32], messages::hash::<sha2::Sha256>
}
xmss_layer! {
    /// The layer over SHA-512.
    Sha512: hbs_sha::Sha512, [64], messages::hash::<sha2::Sha512>
}
xmss_layer! {
    /// The layer over SHAKE128.
    Shake128: hbs_sha::Shake128 {}, [32], messages::xof::<shake::Shake128>
}
xmss_layer! {
    /// The layer over SHAKE256.
    Shake256: hbs_sha::Shake256 {}, [24, 32, 64], messages::xof::<shake::Shake256>
}

// A sponge resists preimages only up to half its capacity, which RFC 8391 overlooks.
xmss_sets! {
    sha2_256 = Sha256, 32, ("XMSS" "SHA2" 256), (0x01 0x01), Standard, 256;
    sha2_512 = Sha512, 64, ("XMSS" "SHA2" 512), (0x04 0x09), Standard, 512;
    shake_256 = Shake128, 32, ("XMSS" "SHAKE" 256), (0x07 0x11), Standard, 128,
        "this set uses SHAKE128, so it has 128 bits of strength, less than its name";
    shake_512 = Shake256, 64, ("XMSS" "SHAKE" 512), (0x0a 0x19), Standard, 256,
        "this set uses SHAKE256, so it has 256 bits of strength, less than its name";
    sha2_192 = Sha256, 24, ("XMSS" "SHA2" 192), (0x0d 0x21), Standard, 192;
    shake256_256 = Shake256, 32, ("XMSS" "SHAKE256" 256), (0x10 0x29), Standard, 256;
    shake256_192 = Shake256, 24, ("XMSS" "SHAKE256" 192), (0x13 0x31), Standard, 192;
}

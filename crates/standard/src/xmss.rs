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

#[cfg(feature = "alloc")]
pub use hbs_core::Signature;
pub use hbs_core::VerifyingKey;
use hbs_core::internal::hash::messages;
use hbs_core::internal::hash::plain::{ByKernel, ForMessages, PlainXmss};
use hbs_core::internal::{Identifiers, KeyedHash};
pub use hbs_core::xmss::XmssSet;
#[cfg(feature = "alloc")]
pub use hbs_core::xmss::{SecretKey, Settings, SigningKey};
use hbs_core::{Error, Message, compile_xmss, xmss_sets};

/// The construction over SHA-256.
pub struct Sha256(PlainXmss<ByKernel<hbs_sha::Sha256>, 32, 1>);

impl KeyedHash for Sha256 {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<ForMessages<sha2::Sha256, hbs_sha::Sha256>>(key, message, out)
    }
}

compile_xmss!(Sha256 { kernels: hbs_sha::Sha256, n: [24, 32] });

/// The construction over SHA-512.
pub struct Sha512(PlainXmss<ByKernel<hbs_sha::Sha512>, 64, 1>);

impl KeyedHash for Sha512 {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<ForMessages<sha2::Sha512, hbs_sha::Sha512>>(key, message, out)
    }
}

compile_xmss!(Sha512 { kernels: hbs_sha::Sha512, n: [64] });

/// The construction over SHAKE128.
pub struct Shake128(PlainXmss<ByKernel<hbs_sha::Shake128>, 32>);

impl KeyedHash for Shake128 {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::xof::<shake::Shake128>(key, message, out)
    }
}

compile_xmss!(Shake128 { kernels: hbs_sha::Shake128 {}, n: [32] });

/// The construction over SHAKE256.
pub struct Shake256(PlainXmss<ByKernel<hbs_sha::Shake256>, 64>);

impl KeyedHash for Shake256 {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::xof::<shake::Shake256>(key, message, out)
    }
}

compile_xmss!(Shake256 { kernels: hbs_sha::Shake256 {}, n: [24, 32, 64] });

// A sponge resists preimages only up to half its capacity, which RFC 8391 overlooks.
xmss_sets! {
    family: "XMSS",
    identifiers: Identifiers::Xmss { rfc9802: "1.3.6.1.5.5.7.6.34", draft: "0.4.0.127.0.15.1.1.13.0" },
    mt_identifiers: Identifiers::Xmss { rfc9802: "1.3.6.1.5.5.7.6.35", draft: "0.4.0.127.0.15.1.1.14.0" };
    sha2_256 {
        construction: Sha256, n: 32, hash: "SHA2", size: 256,
        first_oid: 0x01, first_mt_oid: 0x01, standing: Standard, bits: 256,
    }
    sha2_512 {
        construction: Sha512, n: 64, hash: "SHA2", size: 512,
        first_oid: 0x04, first_mt_oid: 0x09, standing: Standard, bits: 512,
    }
    shake_256 {
        construction: Shake128, n: 32, hash: "SHAKE", size: 256,
        first_oid: 0x07, first_mt_oid: 0x11, standing: Standard, bits: 128,
        warning: "this set uses SHAKE128, so it has 128 bits of strength, less than its name",
    }
    shake_512 {
        construction: Shake256, n: 64, hash: "SHAKE", size: 512,
        first_oid: 0x0a, first_mt_oid: 0x19, standing: Standard, bits: 256,
        warning: "this set uses SHAKE256, so it has 256 bits of strength, less than its name",
    }
    sha2_192 {
        construction: Sha256, n: 24, hash: "SHA2", size: 192,
        first_oid: 0x0d, first_mt_oid: 0x21, standing: Standard, bits: 192,
    }
    shake256_256 {
        construction: Shake256, n: 32, hash: "SHAKE256", size: 256,
        first_oid: 0x10, first_mt_oid: 0x29, standing: Standard, bits: 256,
    }
    shake256_192 {
        construction: Shake256, n: 24, hash: "SHAKE256", size: 192,
        first_oid: 0x13, first_mt_oid: 0x31, standing: Standard, bits: 192,
    }
}

//! K-XMSS: XMSS and XMSS^MT over the Korean primitives LSH, CHAM and LEA.
//!
//! Each module is one hash. In it `H10` is one tree of height 10, and `H20D2` is two layers with a
//! total height of 20. The crate `hbsig` has stores that outlive the process.
//!
//! ```
//! use k_xmss::signature::{Signer, Verifier};
//! use k_xmss::state::hazmat::MemoryStore;
//! use k_xmss::{SecretKey, Settings, lsh_256::H20D4};
//!
//! // A store in memory is safe here only because the key dies with it.
//! let key = SecretKey::<H20D4>::generate(Settings::new())?;
//! let key = key.into_signer(MemoryStore::new(0..1 << 20));
//! let signature = key.try_sign(b"boot image")?;
//! key.verifying_key().verify(b"boot image", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The scheme is from *K-XMSS and K-SPHINCS+* (Sim et al., 2023). The LSH-256 sets equal its
//! authors' code. That code can be forged with the other hashes, which are repaired here. The sets'
//! numbers are this project's own. No set is a standard, and nothing here has been audited.
//!
//! Without the default features the crate is `no_std`, and verifies with no allocator.

#![no_std]
#![forbid(unsafe_code)]

use hbs_cham::Cham128_256;
use hbs_core::internal::layers::{hash_once, messages};
#[cfg(feature = "alloc")]
pub use hbs_core::state;
pub use hbs_core::xmss::XmssSet;
#[cfg(feature = "alloc")]
pub use hbs_core::xmss::{SecretKey, Settings, SigningKey};
use hbs_core::{xmss_layer, xmss_sets};
use hbs_lea::Lea256;
use hbs_tandem_dm::TandemDm;
use hbs_tandem_dm::kernels::{Fixed, IV_X};

hbs_core::common_exports!();

xmss_layer! {
    /// The layer over LSH-256-256.
    Lsh256: hbs_lsh::kernels::Lsh256, [32], messages::hash::<hbs_lsh::Lsh256_256>
}
xmss_layer! {
    /// The layer over LSH-512-512.
    Lsh512: hbs_lsh::kernels::Lsh512, [64], messages::hash::<hbs_lsh::Lsh512_512>
}
xmss_layer! {
    /// The layer over Tandem-DM with CHAM-128/256. Only the message is padded.
    Cham: Fixed::<Cham128_256>::new(IV_X), [32], messages::hash::<TandemDm<Cham128_256>>, hash_once
}
xmss_layer! {
    /// The layer over Tandem-DM with LEA-256. Only the message is padded.
    Lea: Fixed::<Lea256>::new(IV_X), [32], messages::hash::<TandemDm<Lea256>>, hash_once
}

xmss_sets! {
    lsh_256 = Lsh256, 32, ("K-XMSS" "LSH" 256), (0xe000_0001 0xe000_0001), AuthorsCode, 256;
    lsh_512 = Lsh512, 64, ("K-XMSS" "LSH" 512), (0xe000_0004 0xe000_0009), Repaired, 512;
    cham_256 = Cham, 32, ("K-XMSS" "CHAM" 256), (0xe000_0007 0xe000_0011), Repaired, 256;
    lea_256 = Lea, 32, ("K-XMSS" "LEA" 256), (0xe000_000a 0xe000_0019), Repaired, 256;
}

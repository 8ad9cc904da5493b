//! K-SPHINCS+: round-3 SPHINCS+ over the Korean primitives LSH, CHAM and LEA.
//!
//! ```
//! use k_sphincs::signature::{Signer, Verifier};
//! use k_sphincs::{Lsh128fSimple, SigningKey};
//!
//! let key = SigningKey::<Lsh128fSimple>::generate()?;
//! let signature = key.sign(b"contract.pdf");
//! assert!(key.verifying_key().verify(b"contract.pdf", &signature).is_ok());
//! # Ok::<(), k_sphincs::Error>(())
//! ```
//!
//! The scheme is from *K-XMSS and K-SPHINCS+* (Sim et al., 2023). Its authors published code for
//! `K-SPHINCS-CHAM-256f-simple` alone, whose message hash skips bytes and can be forged. This crate
//! has that code's keys but hashes the whole message, so signatures differ. The other sets follow
//! the paper's formulas. Prefer LSH: it is a standard hash, and Tandem-DM over CHAM or LEA is a
//! research construction. No set is a standard, and nothing here has been audited.
//!
//! Without the default features the crate is `no_std` and needs no allocator.

#![no_std]
#![forbid(unsafe_code)]

use hbs_cham::Cham128_256;
pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s};
use hbs_core::{sphincs_layer, sphincs_messages, sphincs_sets};
use hbs_lea::Lea256;
use hbs_tandem_dm::kernels::{Fixed, FullFromZero, IV_0};

hbs_core::common_exports!();

/// The paper's maps: `$fixed` for inputs whose address settles their length, `$full` for messages.
macro_rules! layer {
    ($(#[$doc:meta])* $name:ident: $fixed:expr, $full:ty) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name<const ROBUST: bool> {}

        sphincs_layer!($name<ROBUST>: EarlyStream, robust: ROBUST, key, [16, 24, 32 => ($fixed, $fixed)]);
        sphincs_messages!($name<ROBUST>, [16, 24, 32]: Early,
            |[key, opt_rand, _], message, r| messages::hash::<$full>(&[key, opt_rand], message, r),
            |inputs, message, out| {
                messages::h_msg_mgf1::<$full>(messages::Rebind::Yes, inputs, message, out)
            }
        );
    };
}

layer! {
    /// The layer over LSH-256-256, with masks if `ROBUST`.
    Lsh: hbs_lsh::kernels::Lsh256, hbs_lsh::Lsh256_256
}
layer! {
    /// The layer over Tandem-DM with CHAM-128/256, with masks if `ROBUST`.
    Cham: Fixed::<Cham128_256>::new(IV_0), FullFromZero<Cham128_256>
}
layer! {
    /// The layer over Tandem-DM with LEA-256, with masks if `ROBUST`.
    Lea: Fixed::<Lea256>::new(IV_0), FullFromZero<Lea256>
}

// Perlner, Kelsey and Cooper (PQCrypto 2022) take about 40 bits off such a hash.
macro_rules! narrow {
    () => {
        "Tandem-DM chains only 256 bits, so assume about 216 bits of strength, less than this set's name"
    };
}

sphincs_sets! {
    Lsh128sSimple = Size128s<Lsh<false>>, "K-SPHINCS-LSH-128s-simple", "K-SPHINCS+", Reconstructed, 128;
    Lsh128fSimple = Size128f<Lsh<false>>, "K-SPHINCS-LSH-128f-simple", "K-SPHINCS+", Reconstructed, 128;
    Lsh192sSimple = Size192s<Lsh<false>>, "K-SPHINCS-LSH-192s-simple", "K-SPHINCS+", Reconstructed, 192;
    Lsh192fSimple = Size192f<Lsh<false>>, "K-SPHINCS-LSH-192f-simple", "K-SPHINCS+", Reconstructed, 192;
    Lsh256sSimple = Size256s<Lsh<false>>, "K-SPHINCS-LSH-256s-simple", "K-SPHINCS+", Reconstructed, 256;
    Lsh256fSimple = Size256f<Lsh<false>>, "K-SPHINCS-LSH-256f-simple", "K-SPHINCS+", Reconstructed, 256;
    Lsh128sRobust = Size128s<Lsh<true>>, "K-SPHINCS-LSH-128s-robust", "K-SPHINCS+", Reconstructed, 128;
    Lsh128fRobust = Size128f<Lsh<true>>, "K-SPHINCS-LSH-128f-robust", "K-SPHINCS+", Reconstructed, 128;
    Lsh192sRobust = Size192s<Lsh<true>>, "K-SPHINCS-LSH-192s-robust", "K-SPHINCS+", Reconstructed, 192;
    Lsh192fRobust = Size192f<Lsh<true>>, "K-SPHINCS-LSH-192f-robust", "K-SPHINCS+", Reconstructed, 192;
    Lsh256sRobust = Size256s<Lsh<true>>, "K-SPHINCS-LSH-256s-robust", "K-SPHINCS+", Reconstructed, 256;
    Lsh256fRobust = Size256f<Lsh<true>>, "K-SPHINCS-LSH-256f-robust", "K-SPHINCS+", Reconstructed, 256;
    Cham128sSimple = Size128s<Cham<false>>, "K-SPHINCS-CHAM-128s-simple", "K-SPHINCS+", Reconstructed, 128;
    Cham128fSimple = Size128f<Cham<false>>, "K-SPHINCS-CHAM-128f-simple", "K-SPHINCS+", Reconstructed, 128;
    Cham192sSimple = Size192s<Cham<false>>, "K-SPHINCS-CHAM-192s-simple", "K-SPHINCS+", Reconstructed, 192;
    Cham192fSimple = Size192f<Cham<false>>, "K-SPHINCS-CHAM-192f-simple", "K-SPHINCS+", Reconstructed, 192;
    Cham256sSimple = Size256s<Cham<false>>, "K-SPHINCS-CHAM-256s-simple", "K-SPHINCS+", Reconstructed, 216, narrow!();
    Cham256fSimple = Size256f<Cham<false>>, "K-SPHINCS-CHAM-256f-simple", "K-SPHINCS+", Repaired, 216, narrow!();
    Cham128sRobust = Size128s<Cham<true>>, "K-SPHINCS-CHAM-128s-robust", "K-SPHINCS+", Reconstructed, 128;
    Cham128fRobust = Size128f<Cham<true>>, "K-SPHINCS-CHAM-128f-robust", "K-SPHINCS+", Reconstructed, 128;
    Cham192sRobust = Size192s<Cham<true>>, "K-SPHINCS-CHAM-192s-robust", "K-SPHINCS+", Reconstructed, 192;
    Cham192fRobust = Size192f<Cham<true>>, "K-SPHINCS-CHAM-192f-robust", "K-SPHINCS+", Reconstructed, 192;
    Cham256sRobust = Size256s<Cham<true>>, "K-SPHINCS-CHAM-256s-robust", "K-SPHINCS+", Reconstructed, 216, narrow!();
    Cham256fRobust = Size256f<Cham<true>>, "K-SPHINCS-CHAM-256f-robust", "K-SPHINCS+", Reconstructed, 216, narrow!();
    Lea128sSimple = Size128s<Lea<false>>, "K-SPHINCS-LEA-128s-simple", "K-SPHINCS+", Reconstructed, 128;
    Lea128fSimple = Size128f<Lea<false>>, "K-SPHINCS-LEA-128f-simple", "K-SPHINCS+", Reconstructed, 128;
    Lea192sSimple = Size192s<Lea<false>>, "K-SPHINCS-LEA-192s-simple", "K-SPHINCS+", Reconstructed, 192;
    Lea192fSimple = Size192f<Lea<false>>, "K-SPHINCS-LEA-192f-simple", "K-SPHINCS+", Reconstructed, 192;
    Lea256sSimple = Size256s<Lea<false>>, "K-SPHINCS-LEA-256s-simple", "K-SPHINCS+", Reconstructed, 216, narrow!();
    Lea256fSimple = Size256f<Lea<false>>, "K-SPHINCS-LEA-256f-simple", "K-SPHINCS+", Reconstructed, 216, narrow!();
    Lea128sRobust = Size128s<Lea<true>>, "K-SPHINCS-LEA-128s-robust", "K-SPHINCS+", Reconstructed, 128;
    Lea128fRobust = Size128f<Lea<true>>, "K-SPHINCS-LEA-128f-robust", "K-SPHINCS+", Reconstructed, 128;
    Lea192sRobust = Size192s<Lea<true>>, "K-SPHINCS-LEA-192s-robust", "K-SPHINCS+", Reconstructed, 192;
    Lea192fRobust = Size192f<Lea<true>>, "K-SPHINCS-LEA-192f-robust", "K-SPHINCS+", Reconstructed, 192;
    Lea256sRobust = Size256s<Lea<true>>, "K-SPHINCS-LEA-256s-robust", "K-SPHINCS+", Reconstructed, 216, narrow!();
    Lea256fRobust = Size256f<Lea<true>>, "K-SPHINCS-LEA-256f-robust", "K-SPHINCS+", Reconstructed, 216, narrow!();
}

//! SPHINCS+ 3.1, the last version before FIPS 205, and the baseline of the papers.
//!
//! Its signatures are not those of SLH-DSA, and it has no contexts. New uses take SLH-DSA.

#[cfg(feature = "alloc")]
pub use hbs_core::Signature;
pub use hbs_core::VerifyingKey;
use hbs_core::internal::Identifiers::OpenQuantumSafe;
pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{Size128f, Size128s, Size192f, Size192s, Size256f, Size256s};
use hbs_core::{compile_sphincs, sphincs_sets};

use crate::haraka::{HarakaRecipe, PlainHaraka};
use crate::recipes::{PlainSha2, PlainShake, Sha2Category1, Sha2Category3And5, ShakeRecipe};

/// The SHA-2 construction, with masks if `ROBUST`.
pub struct Sha2<const ROBUST: bool>(PlainSha2<ROBUST, 32>);

compile_sphincs!(Sha2<ROBUST> {
    dialect: Version31,
    robust: ROBUST,
    recipes: [16 => Sha2Category1, 24 => Sha2Category3And5, 32 => Sha2Category3And5],
});

/// The SHAKE256 construction, with masks if `ROBUST`.
pub struct Shake<const ROBUST: bool>(PlainShake<ROBUST>);

compile_sphincs!(Shake<ROBUST> {
    dialect: Version31,
    robust: ROBUST,
    recipes: [16 => ShakeRecipe, 24 => ShakeRecipe, 32 => ShakeRecipe],
});

/// The Haraka construction, with masks if `ROBUST`.
pub struct Haraka<const ROBUST: bool>(PlainHaraka<ROBUST>);

compile_sphincs!(Haraka<ROBUST> {
    dialect: Version31,
    robust: ROBUST,
    recipes: [16 => HarakaRecipe, 24 => HarakaRecipe, 32 => HarakaRecipe],
});

macro_rules! narrow {
    () => {
        "Haraka's sponge hides only 256 bits, so this set has 128 bits of strength, less than its name"
    };
}

sphincs_sets! {
    family: "SPHINCS+";
    Sha2_128sSimple = Size128s<Sha2<false>> {
        name: "SPHINCS-SHA2-128s-simple", standing: AuthorsCode, bits: 128,
        identifiers: OpenQuantumSafe("1.3.9999.6.4.16"),
    }
    Sha2_128fSimple = Size128f<Sha2<false>> {
        name: "SPHINCS-SHA2-128f-simple", standing: AuthorsCode, bits: 128,
        identifiers: OpenQuantumSafe("1.3.9999.6.4.13"),
    }
    Sha2_192sSimple = Size192s<Sha2<false>> {
        name: "SPHINCS-SHA2-192s-simple", standing: AuthorsCode, bits: 192,
        identifiers: OpenQuantumSafe("1.3.9999.6.5.12"),
    }
    Sha2_192fSimple = Size192f<Sha2<false>> {
        name: "SPHINCS-SHA2-192f-simple", standing: AuthorsCode, bits: 192,
        identifiers: OpenQuantumSafe("1.3.9999.6.5.10"),
    }
    Sha2_256sSimple = Size256s<Sha2<false>> {
        name: "SPHINCS-SHA2-256s-simple", standing: AuthorsCode, bits: 256,
        identifiers: OpenQuantumSafe("1.3.9999.6.6.12"),
    }
    Sha2_256fSimple = Size256f<Sha2<false>> {
        name: "SPHINCS-SHA2-256f-simple", standing: AuthorsCode, bits: 256,
        identifiers: OpenQuantumSafe("1.3.9999.6.6.10"),
    }
    Sha2_128sRobust = Size128s<Sha2<true>> { name: "SPHINCS-SHA2-128s-robust", standing: AuthorsCode, bits: 128 }
    Sha2_128fRobust = Size128f<Sha2<true>> { name: "SPHINCS-SHA2-128f-robust", standing: AuthorsCode, bits: 128 }
    Sha2_192sRobust = Size192s<Sha2<true>> { name: "SPHINCS-SHA2-192s-robust", standing: AuthorsCode, bits: 192 }
    Sha2_192fRobust = Size192f<Sha2<true>> { name: "SPHINCS-SHA2-192f-robust", standing: AuthorsCode, bits: 192 }
    Sha2_256sRobust = Size256s<Sha2<true>> { name: "SPHINCS-SHA2-256s-robust", standing: AuthorsCode, bits: 256 }
    Sha2_256fRobust = Size256f<Sha2<true>> { name: "SPHINCS-SHA2-256f-robust", standing: AuthorsCode, bits: 256 }
    Shake128sSimple = Size128s<Shake<false>> {
        name: "SPHINCS-SHAKE-128s-simple", standing: AuthorsCode, bits: 128,
        identifiers: OpenQuantumSafe("1.3.9999.6.7.16"),
    }
    Shake128fSimple = Size128f<Shake<false>> {
        name: "SPHINCS-SHAKE-128f-simple", standing: AuthorsCode, bits: 128,
        identifiers: OpenQuantumSafe("1.3.9999.6.7.13"),
    }
    Shake192sSimple = Size192s<Shake<false>> {
        name: "SPHINCS-SHAKE-192s-simple", standing: AuthorsCode, bits: 192,
        identifiers: OpenQuantumSafe("1.3.9999.6.8.12"),
    }
    Shake192fSimple = Size192f<Shake<false>> {
        name: "SPHINCS-SHAKE-192f-simple", standing: AuthorsCode, bits: 192,
        identifiers: OpenQuantumSafe("1.3.9999.6.8.10"),
    }
    Shake256sSimple = Size256s<Shake<false>> {
        name: "SPHINCS-SHAKE-256s-simple", standing: AuthorsCode, bits: 256,
        identifiers: OpenQuantumSafe("1.3.9999.6.9.12"),
    }
    Shake256fSimple = Size256f<Shake<false>> {
        name: "SPHINCS-SHAKE-256f-simple", standing: AuthorsCode, bits: 256,
        identifiers: OpenQuantumSafe("1.3.9999.6.9.10"),
    }
    Shake128sRobust = Size128s<Shake<true>> { name: "SPHINCS-SHAKE-128s-robust", standing: AuthorsCode, bits: 128 }
    Shake128fRobust = Size128f<Shake<true>> { name: "SPHINCS-SHAKE-128f-robust", standing: AuthorsCode, bits: 128 }
    Shake192sRobust = Size192s<Shake<true>> { name: "SPHINCS-SHAKE-192s-robust", standing: AuthorsCode, bits: 192 }
    Shake192fRobust = Size192f<Shake<true>> { name: "SPHINCS-SHAKE-192f-robust", standing: AuthorsCode, bits: 192 }
    Shake256sRobust = Size256s<Shake<true>> { name: "SPHINCS-SHAKE-256s-robust", standing: AuthorsCode, bits: 256 }
    Shake256fRobust = Size256f<Shake<true>> { name: "SPHINCS-SHAKE-256f-robust", standing: AuthorsCode, bits: 256 }
    Haraka128sSimple = Size128s<Haraka<false>> { name: "SPHINCS-Haraka-128s-simple", standing: AuthorsCode, bits: 128 }
    Haraka128fSimple = Size128f<Haraka<false>> { name: "SPHINCS-Haraka-128f-simple", standing: AuthorsCode, bits: 128 }
    Haraka192sSimple = Size192s<Haraka<false>> { name: "SPHINCS-Haraka-192s-simple", standing: AuthorsCode, bits: 128, warning: narrow!() }
    Haraka192fSimple = Size192f<Haraka<false>> { name: "SPHINCS-Haraka-192f-simple", standing: AuthorsCode, bits: 128, warning: narrow!() }
    Haraka256sSimple = Size256s<Haraka<false>> { name: "SPHINCS-Haraka-256s-simple", standing: AuthorsCode, bits: 128, warning: narrow!() }
    Haraka256fSimple = Size256f<Haraka<false>> { name: "SPHINCS-Haraka-256f-simple", standing: AuthorsCode, bits: 128, warning: narrow!() }
    Haraka128sRobust = Size128s<Haraka<true>> { name: "SPHINCS-Haraka-128s-robust", standing: AuthorsCode, bits: 128 }
    Haraka128fRobust = Size128f<Haraka<true>> { name: "SPHINCS-Haraka-128f-robust", standing: AuthorsCode, bits: 128 }
    Haraka192sRobust = Size192s<Haraka<true>> { name: "SPHINCS-Haraka-192s-robust", standing: AuthorsCode, bits: 128, warning: narrow!() }
    Haraka192fRobust = Size192f<Haraka<true>> { name: "SPHINCS-Haraka-192f-robust", standing: AuthorsCode, bits: 128, warning: narrow!() }
    Haraka256sRobust = Size256s<Haraka<true>> { name: "SPHINCS-Haraka-256s-robust", standing: AuthorsCode, bits: 128, warning: narrow!() }
    Haraka256fRobust = Size256f<Haraka<true>> { name: "SPHINCS-Haraka-256f-robust", standing: AuthorsCode, bits: 128, warning: narrow!() }
}

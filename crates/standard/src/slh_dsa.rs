//! SLH-DSA (FIPS 205): twelve stateless sets, with contexts and pre-hashing.
//!
//! The six sets whose names end in `_24` are those of the draft SP 800-230. They have far smaller
//! signatures, take seconds to make a key or to sign, and allow 2^24 signatures for each key.

#[cfg(feature = "alloc")]
pub use hbs_core::Signature;
pub use hbs_core::VerifyingKey;
use hbs_core::internal::Identifiers::SlhDsa;
pub use hbs_core::sphincs::SigningKey;
use hbs_core::sphincs::{
    Size128_24, Size128f, Size128s, Size192_24, Size192f, Size192s, Size256_24, Size256f, Size256s,
};
use hbs_core::{PreHash, compile_sphincs, sphincs_sets};

use crate::recipes::{PlainSha2, PlainShake, Sha2Category1, Sha2Category3And5, ShakeRecipe};

/// The construction of FIPS 205, section 11.2.
pub struct Sha2(PlainSha2<false, 0>);

compile_sphincs!(Sha2 {
    dialect: Fips205,
    robust: false,
    recipes: [16 => Sha2Category1, 24 => Sha2Category3And5, 32 => Sha2Category3And5],
});

/// The construction of FIPS 205, section 11.1.
pub struct Shake(PlainShake<false>);

compile_sphincs!(Shake {
    dialect: Fips205,
    robust: false,
    recipes: [16 => ShakeRecipe, 24 => ShakeRecipe, 32 => ShakeRecipe],
});

macro_rules! draft {
    () => {
        "this set is from a draft, NIST SP 800-230, and may yet change. A key may make at most \
         2^24 signatures over all its copies, and nothing here counts them"
    };
}

sphincs_sets! {
    family: "SLH-DSA";
    Sha2_128s = Size128s<Sha2> {
        name: "SLH-DSA-SHA2-128s", standing: Standard, bits: 128,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.20", prehashed: "2.16.840.1.101.3.4.3.35", prehash: PreHash::Sha256 },
    }
    Sha2_128f = Size128f<Sha2> {
        name: "SLH-DSA-SHA2-128f", standing: Standard, bits: 128,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.21", prehashed: "2.16.840.1.101.3.4.3.36", prehash: PreHash::Sha256 },
    }
    Sha2_192s = Size192s<Sha2> {
        name: "SLH-DSA-SHA2-192s", standing: Standard, bits: 192,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.22", prehashed: "2.16.840.1.101.3.4.3.37", prehash: PreHash::Sha512 },
    }
    Sha2_192f = Size192f<Sha2> {
        name: "SLH-DSA-SHA2-192f", standing: Standard, bits: 192,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.23", prehashed: "2.16.840.1.101.3.4.3.38", prehash: PreHash::Sha512 },
    }
    Sha2_256s = Size256s<Sha2> {
        name: "SLH-DSA-SHA2-256s", standing: Standard, bits: 256,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.24", prehashed: "2.16.840.1.101.3.4.3.39", prehash: PreHash::Sha512 },
    }
    Sha2_256f = Size256f<Sha2> {
        name: "SLH-DSA-SHA2-256f", standing: Standard, bits: 256,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.25", prehashed: "2.16.840.1.101.3.4.3.40", prehash: PreHash::Sha512 },
    }
    Shake128s = Size128s<Shake> {
        name: "SLH-DSA-SHAKE-128s", standing: Standard, bits: 128,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.26", prehashed: "2.16.840.1.101.3.4.3.41", prehash: PreHash::Shake128 },
    }
    Shake128f = Size128f<Shake> {
        name: "SLH-DSA-SHAKE-128f", standing: Standard, bits: 128,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.27", prehashed: "2.16.840.1.101.3.4.3.42", prehash: PreHash::Shake128 },
    }
    Shake192s = Size192s<Shake> {
        name: "SLH-DSA-SHAKE-192s", standing: Standard, bits: 192,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.28", prehashed: "2.16.840.1.101.3.4.3.43", prehash: PreHash::Shake256 },
    }
    Shake192f = Size192f<Shake> {
        name: "SLH-DSA-SHAKE-192f", standing: Standard, bits: 192,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.29", prehashed: "2.16.840.1.101.3.4.3.44", prehash: PreHash::Shake256 },
    }
    Shake256s = Size256s<Shake> {
        name: "SLH-DSA-SHAKE-256s", standing: Standard, bits: 256,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.30", prehashed: "2.16.840.1.101.3.4.3.45", prehash: PreHash::Shake256 },
    }
    Shake256f = Size256f<Shake> {
        name: "SLH-DSA-SHAKE-256f", standing: Standard, bits: 256,
        identifiers: SlhDsa { pure: "2.16.840.1.101.3.4.3.31", prehashed: "2.16.840.1.101.3.4.3.46", prehash: PreHash::Shake256 },
    }
    Sha2_128_24 = Size128_24<Sha2> {
        name: "SLH-DSA-SHA2-128-24", standing: Draft, bits: 128, log_signatures: 24, warning: draft!(),
    }
    Sha2_192_24 = Size192_24<Sha2> {
        name: "SLH-DSA-SHA2-192-24", standing: Draft, bits: 192, log_signatures: 24, warning: draft!(),
    }
    Sha2_256_24 = Size256_24<Sha2> {
        name: "SLH-DSA-SHA2-256-24", standing: Draft, bits: 256, log_signatures: 24, warning: draft!(),
    }
    Shake128_24 = Size128_24<Shake> {
        name: "SLH-DSA-SHAKE-128-24", standing: Draft, bits: 128, log_signatures: 24, warning: draft!(),
    }
    Shake192_24 = Size192_24<Shake> {
        name: "SLH-DSA-SHAKE-192-24", standing: Draft, bits: 192, log_signatures: 24, warning: draft!(),
    }
    Shake256_24 = Size256_24<Shake> {
        name: "SLH-DSA-SHAKE-256-24", standing: Draft, bits: 256, log_signatures: 24, warning: draft!(),
    }
}

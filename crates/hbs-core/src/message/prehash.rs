//! The names of the digests that can be signed in the place of a message (FIPS 205, section 10.2.2).

/// The hash functions that HashSLH-DSA can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PreHash {
    Sha256 = 1,
    Sha384,
    Sha512,
    Sha224,
    Sha512_224,
    Sha512_256,
    Sha3_224,
    Sha3_256,
    Sha3_384,
    Sha3_512,
    /// SHAKE128, with 32 bytes of output.
    Shake128,
    /// SHAKE256, with 64 bytes of output.
    Shake256,
}

impl PreHash {
    /// Every one.
    pub const ALL: &[Self] = {
        use PreHash::*;
        &[
            Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256, Sha3_224, Sha3_256, Sha3_384,
            Sha3_512, Shake128, Shake256,
        ]
    };

    /// The name that NIST's test vectors use, such as `SHA2-256`.
    pub const fn name(self) -> &'static str {
        self.describe().0
    }

    /// The length of a digest.
    pub const fn digest_bytes(self) -> usize {
        self.describe().1
    }

    /// The DER of its object identifier, 2.16.840.1.101.3.4.2.x. The tag and length take two bytes.
    pub(crate) const fn der(self) -> [u8; 11] {
        [0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, self as u8]
    }

    const fn describe(self) -> (&'static str, usize) {
        match self {
            Self::Sha224 => ("SHA2-224", 28),
            Self::Sha256 => ("SHA2-256", 32),
            Self::Sha384 => ("SHA2-384", 48),
            Self::Sha512 => ("SHA2-512", 64),
            Self::Sha512_224 => ("SHA2-512/224", 28),
            Self::Sha512_256 => ("SHA2-512/256", 32),
            Self::Sha3_224 => ("SHA3-224", 28),
            Self::Sha3_256 => ("SHA3-256", 32),
            Self::Sha3_384 => ("SHA3-384", 48),
            Self::Sha3_512 => ("SHA3-512", 64),
            Self::Shake128 => ("SHAKE-128", 32),
            Self::Shake256 => ("SHAKE-256", 64),
        }
    }
}

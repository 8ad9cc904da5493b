//! 64-bit ARM: tokens, and the NEON register.

mod bytes;
mod quad;
mod special;
mod vector;

pub use vector::Q;

use crate::token::token;
use crate::{Backend, Feature};

token! {
    /// NEON, which every target with this module has.
    Neon: Neon => "neon"
}
token! {
    /// The SHA-256 instructions.
    NeonSha2: Neon + Sha2 => "neon,sha2"
}
token! {
    /// The SHA-3 instructions. The compiler makes EOR3, BCAX, RAX1 and XAR from plain operators.
    NeonSha3: Neon + Sha3 => "neon,sha3"
}
token! {
    /// The AES instructions.
    NeonAes: Neon + Aes => "neon,aes"
}

pub(crate) fn present() -> u8 {
    cpufeatures::new!(sha2, "sha2");
    cpufeatures::new!(sha3, "sha3");
    cpufeatures::new!(aes, "aes");
    let bit = |found: bool, feature: Feature| if found { feature.bit() } else { 0 };
    Backend::Neon.bits()
        | bit(sha2::get(), Feature::Sha2)
        | bit(sha3::get(), Feature::Sha3)
        | bit(aes::get(), Feature::Aes)
}

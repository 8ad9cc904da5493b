//! x86-64: tokens, and registers of 16, 32 and 64 bytes.

mod bytes;
mod quad;
mod special;
mod vector;

pub use vector::{Xmm, Ymm, Zmm};

use crate::token::token;
use crate::{Backend, Feature, Token};

token! {
    /// AVX2, with the scalar rotations and and-not of BMI.
    Avx2: Avx2 => "avx2,bmi1,bmi2"
}
token! {
    /// SHA-NI, with AVX for its three operands. SHA-NI has no VEX form, and on Intel it stalls while
    /// a wide register is in use, so no function may have both. CI checks the disassembly for that.
    ShaNi: Avx2 + Sha2 => "sha,avx"
}
token! {
    /// AES on 16 bytes.
    AesNi: Avx2 + Aes => "aes,avx2"
}
token! {
    /// AES on 32 bytes.
    Vaes: Avx2 + Aes + Vaes => "aes,vaes,avx2"
}
token! {
    /// AVX-512 as on Skylake.
    Avx512: Avx512 => "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2"
}
token! {
    /// AES on 64 bytes.
    Avx512Vaes: Avx512 + Aes + Vaes => "avx512f,avx512bw,avx512dq,avx512vl,aes,vaes"
}
token! {
    /// AVX-512 with byte permutes and GFNI.
    Avx512Gfni: Avx512 + Gfni => "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,gfni,bmi1,bmi2"
}

/// A token that implies SSE4.1.
pub trait HasSse41: Token {}
/// A token that implies AVX2.
pub trait HasAvx2: HasSse41 {}
/// A token that implies AVX-512 F, BW, DQ and VL.
pub trait HasAvx512: HasAvx2 {}

macro_rules! implies {
    ($trait:ident: $($token:ident)*) => { $(impl $trait for $token {})* };
}
implies!(HasSse41: Avx2 ShaNi AesNi Vaes Avx512 Avx512Vaes Avx512Gfni);
implies!(HasAvx2: Avx2 AesNi Vaes Avx512 Avx512Vaes Avx512Gfni);
implies!(HasAvx512: Avx512 Avx512Vaes Avx512Gfni);

/// The processor's time-stamp counter.
pub fn ticks() -> u64 {
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    unsafe { core::arch::x86_64::_rdtsc() }
}

pub(crate) fn present() -> u8 {
    cpufeatures::new!(avx2, "sse4.1", "avx", "avx2", "bmi1", "bmi2");
    cpufeatures::new!(avx512, "fma", "avx512f", "avx512bw", "avx512dq", "avx512vl");
    cpufeatures::new!(sha, "sha");
    cpufeatures::new!(aes, "aes");
    cpufeatures::new!(vaes, "vaes");
    cpufeatures::new!(gfni, "gfni", "avx512vbmi");
    let found = [
        (avx2::get(), Backend::Avx2.bits()),
        (avx2::get() && avx512::get(), Backend::Avx512.bits()),
        (sha::get(), Feature::Sha2.bit()),
        (aes::get(), Feature::Aes.bit()),
        (vaes::get(), Feature::Vaes.bit()),
        (gfni::get(), Feature::Gfni.bit()),
    ];
    found.iter().fold(0, |all, &(found, bits)| if found { all | bits } else { all })
}

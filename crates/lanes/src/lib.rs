//! CPU detection and SIMD lanes for the hbsig crates.
//!
//! [`Cpu`] says which kernels may run. The default is the best that the processor offers, and
//! every choice gives the same bytes.
//!
//! ```
//! use hbs_lanes::{Backend, Cpu};
//!
//! println!("this processor runs {}", Cpu::detect());
//! assert_eq!(Cpu::of(Backend::Portable), Some(Cpu::PORTABLE));
//! ```
//!
//! The rest of the crate is hidden. It serves the sibling crates and may change in any release:
//!
//! - a `Token` proves that some CPU features exist, and runs code with them enabled;
//! - a `Register` is one vector of an instruction set, and a `Word` views it as one word of many
//!   independent messages, the *lanes*;
//! - a `Quad` views a register as four words of one message instead;
//! - a `LaneCipher` is a block cipher on words;
//! - a `LaneHash` is a hash function on words, and a `Family` picks the best one for a `Cpu`.
//!
//! All `unsafe` code of the workspace's libraries is here.

#![no_std]
#![allow(unsafe_code)]

mod absorber;
mod block_cipher;
mod compact;
mod cpu;
mod hash;
mod hasher;
#[cfg(feature = "pages")]
mod pages;
mod portable;
mod quad;
mod register;
mod secret;
mod short_input;
mod token;
mod unroll;
mod word;

#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
#[doc(hidden)]
pub mod arm;
#[doc(hidden)]
pub mod bytes;
#[doc(hidden)]
pub mod planes;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[doc(hidden)]
pub mod x86;

pub use cpu::{Backend, Cpu, Feature};
#[cfg(feature = "pages")]
#[doc(hidden)]
pub use pages::prefer_huge_pages;
#[doc(hidden)]
pub use {
    absorber::{Absorber, Midstate},
    block_cipher::{LaneCipher, Rounds, crypt_batch, crypt_block},
    compact::{COMPACT, VERIFIER_LANES, one_copy},
    digest,
    hash::{Family, Form, LaneHash, Secrecy, Visitor},
    hasher::Hasher,
    portable::{Scalar8, Scalar32, Scalar64, Scalar128},
    quad::{Quad, RotateEach},
    register::{AesRound, Register, Sha256Rounds, Shuffle},
    secret::{classify, declassify, scrub_stack, stack_position},
    short_input::ShortInput,
    token::{Portable, Token, align_spills},
    word::{Lanes, MAX_LANES, Word, Words, load_lane, splat_bytes, store_lane},
};

/// Keeps its items or statements only where the module `x86` exists.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[doc(hidden)]
#[macro_export]
macro_rules! on_x86 { ($($code:tt)*) => { $($code)* } }
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[doc(hidden)]
#[macro_export]
macro_rules! on_x86 {
    ($($code:tt)*) => {};
}

/// Keeps its items or statements only where the module `arm` exists.
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
#[doc(hidden)]
#[macro_export]
macro_rules! on_arm { ($($code:tt)*) => { $($code)* } }
#[cfg(not(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon")))]
#[doc(hidden)]
#[macro_export]
macro_rules! on_arm {
    ($($code:tt)*) => {};
}

//! Write a hash function once, and run it on many messages at a time with any vector instructions.
//!
//! A vector register can hold the same word of several independent messages. Each message is then a
//! *lane*, and ordinary operators on a [`Word`] act on all lanes at once. A *kernel* is a hash
//! function compiled for one kind of register, and a [`Cpu`] says which kernels may run. The default
//! is the best that the processor offers, and every choice gives the same bytes.
//!
//! ```
//! use hbs_lanes::{Backend, Cpu};
//!
//! println!("this processor runs {}", Cpu::detect());
//! assert_eq!(Cpu::of(Backend::Portable), Some(Cpu::PORTABLE));
//! ```
//!
//! | to add | implement | and use |
//! | --- | --- | --- |
//! | a hash of the shape of SHA-2 | [`Compression`] | [`Iterated`] |
//! | any other hash or sponge | [`LaneHash`], [`OneLane`], and [`Family`] with [`dispatch!`] | [`digest_type!`] |
//! | a block cipher, for Tandem-DM | [`LaneCipher`] | |
//!
//! The module `simd` of the crate `hbs-core` makes signature schemes of such hashes. All `unsafe`
//! code of the signature crates is here, behind [`Token`]s, which prove that instructions exist.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![no_std]
#![allow(unsafe_code)]

mod absorber;
mod block_cipher;
mod cpu;
mod device;
mod hash;
mod hasher;
mod iterated;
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
pub mod arm;
pub mod bytes;
pub mod planes;
#[cfg(feature = "testing")]
pub mod testing;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub mod x86;

pub use cpu::{Backend, Cpu, Feature};
#[cfg(feature = "pages")]
pub use pages::prefer_huge_pages;
pub use {
    absorber::{Absorber, Midstate},
    block_cipher::{LaneCipher, Rounds, crypt_batch, crypt_block},
    device::{OPTIMISE_FOR_SIZE, OWN_SHA256, settle, with_schedule},
    digest,
    hash::{Family, Form, LaneHash, OneLane, Secrecy, Visitor},
    hasher::Hasher,
    iterated::{Compression, Integer, Iterated, write_big_endian},
    portable::{Scalar8, Scalar32, Scalar64, Scalar128},
    quad::{Quad, RotateEach},
    register::{AesRound, Register, Sha256Rounds, Shuffle},
    secret::{classify, declassify, scrub_stack, stack_position},
    short_input::ShortInput,
    token::{Portable, Token, align_spills},
    word::{
        Lanes, MAX_LANES, Word, Words, bytes_of, bytes_of_mut, load_lane, splat_bytes, store_lane,
    },
};

/// Keeps its items or statements only where the module `x86` exists.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[macro_export]
macro_rules! on_x86 { ($($code:tt)*) => { $($code)* } }
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
/// Keeps its items or statements only where the module `x86` exists.
#[macro_export]
macro_rules! on_x86 {
    ($($code:tt)*) => {};
}

/// Keeps its items or statements only where the module `arm` exists.
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
#[macro_export]
macro_rules! on_arm { ($($code:tt)*) => { $($code)* } }
#[cfg(not(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon")))]
/// Keeps its items or statements only where the module `arm` exists.
#[macro_export]
macro_rules! on_arm {
    ($($code:tt)*) => {};
}

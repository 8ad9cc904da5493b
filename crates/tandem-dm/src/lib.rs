//! Tandem-DM, which makes a 32-byte hash of a block cipher, behind the traits of [`digest`].
//!
//! ```
//! use hbs_lea::Lea256;
//! use hbs_tandem_dm::{Digest, TandemDm};
//!
//! let digest = TandemDm::<Lea256>::digest(b"abc");
//! assert_eq!(digest[..4], [0x58, 0x4d, 0x08, 0x44]);
//! ```
//!
//! The cipher is any that has the traits of the crate `cipher`, a key of 32 bytes and a block of 16.
//! *K-XMSS and K-SPHINCS+* (Sim et al., 2023) takes `hbs_lea::Lea256` or `hbs_cham::Cham128_256`, for
//! which [`kernels::FusedTandemDm`] is faster.
//!
//! **This is a research construction, and nothing here has been audited.** The proofs for
//! Tandem-DM (Lai and Massey, EUROCRYPT 1992) assume an ideal cipher. Neither LEA nor CHAM was
//! designed for keys that an adversary chooses, and the key schedule of CHAM is linear. For a
//! standard Korean hash, use `hbs-lsh`.
//!
//! # Padding
//!
//! The paper hashes whole blocks only, so the padding is this project's own. A message gains the
//! byte `80`, the fewest zeros that leave eight bytes of a block free, and its length in bits,
//! big-endian. The lowest bit of the state is flipped before the last block, which stops length
//! extension. A message must be shorter than 2<sup>61</sup> bytes.

#![no_std]
#![forbid(unsafe_code)]

mod any_cipher;
mod compress;
pub mod kernels;
mod padding;
mod single;

pub use hbs_lanes::digest::{self, Digest};
pub use hbs_lanes::{Backend, Cpu};

pub use any_cipher::Cipher;

use any_cipher::ByTraits;
use hbs_lanes::digest_type;
use single::Full;

digest_type! {
    /// Tandem-DM over the cipher `C`, from the initial state of K-XMSS.
    TandemDm<C: Cipher>(Full<ByTraits<C>> = |_| Full::new(Cpu::PORTABLE, kernels::IV_X)),
    output: U32, block: U16
}

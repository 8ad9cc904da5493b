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
//! The cipher is `hbs_lea::Lea256` or `hbs_cham::Cham128_256`, as in *K-XMSS and K-SPHINCS+* (Sim
//! et al., 2023).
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

mod compress;
#[doc(hidden)]
pub mod kernels;
mod padding;
mod single;

pub use hbs_lanes::digest::{self, Digest};
pub use hbs_lanes::{Backend, Cpu};

use hbs_lanes::{LaneCipher, digest_type};
use single::Full;

digest_type! {
    /// Tandem-DM over the cipher `C`, from the initial state of K-XMSS.
    TandemDm<C: LaneCipher>(Full<C> = |cpu| Full::new(cpu, kernels::IV_X)),
    output: U32, block: U16
}

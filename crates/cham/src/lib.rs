//! The CHAM block ciphers, behind the traits of the [`cipher`] crate.
//!
//! ```
//! use hbs_cham::Cham128_256;
//! use hbs_cham::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
//!
//! let cham = Cham128_256::new(&[7; 32].into());
//! let mut block = (*b"sixteen bytes...").into();
//! cham.encrypt_block(&mut block);
//! cham.decrypt_block(&mut block);
//! assert_eq!(&block[..], b"sixteen bytes...");
//! ```
//!
//! A name gives the bits of the block, then those of the key. A bare name is the revision of Roh
//! et al. (ICISC 2019), which added rounds to the original of Koo et al. (ICISC 2017). The types
//! that end in `Of2017` exist for interoperability only.
//!
//! CHAM is a research design, and this implementation has not been audited. A bare block cipher
//! neither authenticates nor hides repeated blocks: put a mode of operation over it.
//!
//! The papers print words, not bytes. Words here are little-endian; to match Crypto++, which has
//! the 2017 edition, reverse the bytes of each word of the key and the blocks.
//!
//! No branch or address depends on a key or a block, and round keys are wiped on drop. Calls that
//! take many blocks work on 16 at a time with AVX2, AVX-512 or NEON.

#![no_std]
#![forbid(unsafe_code)]

mod rounds;

pub use cipher;
pub use hbs_lanes::{Backend, Cpu};

use hbs_lanes::{LaneCipher, RotateEach, Word, cipher_type};
use rounds::Cham;

cipher_type! {
    /// CHAM-64/128: an 8-byte block, a 16-byte key and 88 rounds.
    Cham64_128(Cham<2, 8, 88>), key: U16, block: U8
}
cipher_type! {
    /// CHAM-128/128: a 16-byte block, a 16-byte key and 112 rounds.
    Cham128_128(Cham<4, 4, 112>), key: U16, block: U16
}
cipher_type! {
    /// CHAM-128/256: a 16-byte block, a 32-byte key and 120 rounds.
    Cham128_256(Cham<4, 8, 120>), key: U32, block: U16
}
cipher_type! {
    /// The original CHAM-64/128, with 80 rounds. Prefer [`Cham64_128`].
    Cham64_128Of2017(Cham<2, 8, 80>), key: U16, block: U8
}
cipher_type! {
    /// The original CHAM-128/128, with 80 rounds. Prefer [`Cham128_128`].
    Cham128_128Of2017(Cham<4, 4, 80>), key: U16, block: U16
}
cipher_type! {
    /// The original CHAM-128/256, with 96 rounds. Prefer [`Cham128_256`].
    Cham128_256Of2017(Cham<4, 8, 96>), key: U32, block: U16
}

impl LaneCipher for Cham128_256 {
    // The block alone: round keys are only read.
    const REGISTERS: usize = 4;

    #[inline(always)]
    fn encrypt_lanes<W: Word>(key: &[W; 8], block: [W; 4]) -> [W; 4] {
        Cham::<4, 8, 120>::encrypt_once(key, block)
    }

    #[inline(always)]
    fn encrypt_one<W: Word, R: RotateEach>(_: R::Token, key: &[W; 8], x: [W; 4]) -> [W; 4] {
        Cham::<4, 8, 120>::encrypt_one(key, x)
    }
}

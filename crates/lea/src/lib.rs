//! The block cipher LEA, behind the traits of the [`cipher`] crate.
//!
//! ```
//! use hbs_lea::Lea128;
//! use hbs_lea::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
//!
//! let lea = Lea128::new(&[7; 16].into());
//! let mut block = (*b"sixteen bytes...").into();
//! lea.encrypt_block(&mut block);
//! lea.decrypt_block(&mut block);
//! assert_eq!(&block[..], b"sixteen bytes...");
//! ```
//!
//! LEA (Hong et al., WISA 2013) is the Korean standard KS X 3246. This implementation has not been
//! audited. A bare block cipher neither authenticates nor hides repeated blocks: put a mode of
//! operation over it.
//!
//! No branch or address depends on a key or a block, and round keys are wiped on drop. Calls that
//! take many blocks work on 16 at a time with AVX2, AVX-512 or NEON.

#![no_std]
#![forbid(unsafe_code)]

mod rounds;

pub use cipher;
pub use hbs_lanes::{Backend, Cpu};

use hbs_lanes::{LaneCipher, RotateEach, Word, cipher_type};
use rounds::RoundKeys;

cipher_type! {
    /// LEA with a 16-byte key: 24 rounds.
    Lea128(RoundKeys<4, 24>), key: U16, block: U16
}
cipher_type! {
    /// LEA with a 24-byte key: 28 rounds.
    Lea192(RoundKeys<6, 28>), key: U24, block: U16
}
cipher_type! {
    /// LEA with a 32-byte key: 32 rounds.
    Lea256(RoundKeys<8, 32>), key: U32, block: U16
}

impl LaneCipher for Lea256 {
    // The block, and the key words that every round rewrites.
    const REGISTERS: usize = 4 + 8;

    #[inline(always)]
    fn encrypt_lanes<W: Word>(key: &[W; 8], block: [W; 4]) -> [W; 4] {
        rounds::encrypt_once(*key, block)
    }

    #[inline(always)]
    fn encrypt_one<W: Word, R: RotateEach>(token: R::Token, key: &[W; 8], x: [W; 4]) -> [W; 4] {
        rounds::encrypt_one::<W, R>(token, key, x)
    }
}

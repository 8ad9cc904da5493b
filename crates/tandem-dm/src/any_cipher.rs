//! Any block cipher with the traits of `cipher`, a lane at a time.

use core::marker::PhantomData;

use cipher::consts::{U16, U32};
use cipher::{BlockCipherEncrypt, KeyInit};
use hbs_lanes::{LaneCipher, Word, load_lane, store_lane};
use zeroize::Zeroizing;

/// A cipher with a key of 32 bytes and a block of 16, such as `aes::Aes256`.
pub trait Cipher: KeyInit<KeySize = U32> + BlockCipherEncrypt<BlockSize = U16> {}

impl<C: KeyInit<KeySize = U32> + BlockCipherEncrypt<BlockSize = U16>> Cipher for C {}

pub struct ByTraits<C>(PhantomData<C>);

impl<C: Cipher> LaneCipher for ByTraits<C> {
    const REGISTERS: usize = 16;

    fn encrypt_lanes<W: Word>(key: &[W; 8], mut block: [W; 4]) -> [W; 4] {
        let (mut key_bytes, mut bytes) = (Zeroizing::new([0; 32]), [0; 16]);
        for lane in 0..W::LANES {
            store_lane(key, lane, &mut *key_bytes);
            store_lane(&block, lane, &mut bytes);
            C::new((&*key_bytes).into()).encrypt_block((&mut bytes).into());
            load_lane(&mut block, lane, &bytes);
        }
        block
    }
}

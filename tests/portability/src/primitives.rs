//! The public digest and cipher types.

use hbs_lea::cipher::{Array, Block, BlockCipherDecrypt, BlockCipherEncrypt, Key, KeySizeUser};
use sha2::Digest;

use crate::Outcome;

/// Bytes with no symmetry that could hide a wrong byte order.
pub fn bytes(len: usize) -> Vec<u8> {
    (1..=len as u32).map(|i| (i.wrapping_mul(i).wrapping_mul(0x9e37_79b9) >> 24) as u8).collect()
}

/// The digests of messages that end around every block size, each given in two unaligned parts.
pub fn digests<D: Digest + Clone>(empty: D) -> Outcome {
    let digest = |len| {
        let message = bytes(len);
        let (head, tail) = message.split_at(len / 3);
        empty.clone().chain_update(head).chain_update(tail).finalize()
    };
    let lengths = [0, 1, 15, 16, 51, 52, 63, 64, 115, 116, 127, 128, 255, 256, 777];
    Ok(lengths.into_iter().flat_map(digest).collect())
}

pub fn key<C: KeySizeUser>() -> Key<C> {
    Array::try_from(&bytes(size_of::<Key<C>>())[..]).expect("the size of a key")
}

/// Two whole batches go through the lanes, and three more blocks one at a time.
pub fn ciphertext<C: BlockCipherEncrypt + BlockCipherDecrypt>(cipher: C) -> Outcome {
    let plaintext = bytes(35 * size_of::<Block<C>>());
    let mut text = plaintext.clone();
    cipher.encrypt_blocks(Array::slice_as_chunks_mut(&mut text).0);
    let ciphertext = text.clone();
    cipher.decrypt_blocks(Array::slice_as_chunks_mut(&mut text).0);
    if text == plaintext { Ok(ciphertext) } else { Err("decryption gave other bytes".into()) }
}

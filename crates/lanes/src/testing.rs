//! Routines that compare every kernel of a hash or cipher with an oracle.

extern crate alloc;

use alloc::{vec, vec::Vec};

use cipher::{Block, BlockCipherDecrypt, BlockCipherEncrypt, Key, KeySizeUser};
use rand_core::{TryCryptoRng, TryRng};

use crate::{
    Absorber, Cpu, Family, LaneHash, Midstate, Secrecy, Token, Visitor, Word, Words, load_lane,
    store_lane,
};

/// Bytes that do not repeat. One seed in four gives mostly `ff`, so that sums carry a long way.
pub fn test_bytes(seed: u64, len: usize) -> Vec<u8> {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let next = |_| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        if seed % 4 == 3 && !state.is_multiple_of(16) { 0xff } else { (state >> 32) as u8 }
    };
    (0..len).map(next).collect()
}

/// The digest of `D`, as an oracle.
pub fn digest_of<D: digest::Digest>(message: &[u8]) -> Vec<u8> {
    D::digest(message).to_vec()
}

/// Shows each kernel of `family` that runs here to a visitor, which `new` makes for its `Cpu`.
pub fn visit_kernels<V: Visitor>(family: &impl Family, new: impl Fn(Cpu) -> V) {
    for cpu in Cpu::all() {
        for secrecy in [Secrecy::Secret, Secrecy::Public] {
            family.wide(cpu, secrecy, new(cpu));
            family.serial(cpu, secrecy, new(cpu));
        }
    }
}

/// Asserts that each kernel of `family` agrees with `oracle` in every lane: at every length up to
/// three blocks, and with the longest split at every offset. The digest has at most 64 bytes.
pub fn check_kernels(family: &impl Family, oracle: impl Fn(&[u8]) -> Vec<u8>) {
    visit_kernels(family, |cpu| Check { cpu, oracle: &oracle });
}

struct Check<'a> {
    cpu: Cpu,
    oracle: &'a dyn Fn(&[u8]) -> Vec<u8>,
}

impl Visitor for Check<'_> {
    fn visit<H: LaneHash>(self, hash: H) {
        let lanes = H::Word::LANES;
        assert!(lanes <= crate::MAX_LANES && lanes.is_power_of_two());
        let longest = (3 * H::BLOCK).max(100);
        for len in 0..=longest {
            let messages: Vec<_> = (0..lanes).map(|i| test_bytes((len + i) as u64, len)).collect();
            let expected: Vec<_> = messages.iter().map(|message| (self.oracle)(message)).collect();
            let any = len * len / 7 % (len + 1);
            for at in if len == longest { 0..=len } else { any..=any } {
                let found = hash_lanes(&hash, &messages, at, expected[0].len());
                assert_eq!(found, expected, "{len} bytes split at {at}, on {}", self.cpu);
            }
        }
    }
}

/// Hashes one message per lane, all equally long, absorbing them in two parts that meet at `split`.
pub fn hash_lanes<H: LaneHash>(
    hash: &H,
    messages: &[Vec<u8>],
    split: usize,
    digest_len: usize,
) -> Vec<Vec<u8>> {
    let token = hash.token();
    let parts = [0..split, split..messages[0].len()].map(|range| {
        // The ones beyond the end must not reach the hash.
        let mut words = vec![H::Word::zero(token); range.len() / H::Word::BYTES + 1];
        for (lane, message) in messages.iter().enumerate() {
            words.iter_mut().for_each(|word| word.lane_mut(lane).fill(0xff));
            load_lane(&mut words, lane, &message[range.clone()]);
        }
        (words, range.len())
    });
    let mut midstate = Midstate::blank(hash);
    let mut digests = <H::Word as Word>::Value::zero(token);
    token.run(
        #[inline(always)]
        || {
            let mut input = Absorber::start(hash, &mut midstate);
            for (words, len) in &parts {
                input.words(words, *len);
            }
            H::finish(input, digests.as_mut(), digest_len);
        },
    );
    let digest = |lane| {
        let mut digest = vec![0; digest_len];
        store_lane(digests.as_ref(), lane, &mut digest);
        digest
    };
    (0..messages.len()).map(digest).collect()
}

/// Asserts that a `digest` type agrees with `oracle` on every backend, at every length up to
/// three blocks of `block` bytes, and with the longest message split at every offset.
pub fn check_digest<D: digest::FixedOutput>(
    new: impl Fn(Cpu) -> D,
    block: usize,
    oracle: impl Fn(&[u8]) -> Vec<u8>,
) {
    let message = test_bytes(1, 3 * block + 1);
    let whole = oracle(&message);
    for cpu in Cpu::all() {
        for at in 0..=message.len() {
            let (head, tail) = message.split_at(at);
            assert_eq!(new(cpu).chain(head).finalize_fixed()[..], oracle(head), "{at} on {cpu}");
            let split = new(cpu).chain(head).chain(tail).finalize_fixed();
            assert_eq!(split[..], whole, "split at {at} on {cpu}");
        }
    }
}

/// Asserts that `oracle` gives a known answer, of key, plaintext and ciphertext in hex, and that a
/// `cipher` type agrees with it both ways on every backend, over two batches and a remainder.
pub fn check_cipher<C: KeySizeUser + BlockCipherEncrypt + BlockCipherDecrypt>(
    new: fn(&Key<C>, Cpu) -> C,
    oracle: impl Fn(&[u8], &[u8]) -> Vec<u8>,
    known: [&str; 3],
) {
    let [key, plain, cipher] = known.map(|text| hex::decode(text).expect("hex"));
    assert_eq!(oracle(&key, &plain), cipher);
    for (cpu, seed) in Cpu::all().flat_map(|cpu| (0..8).map(move |seed| (cpu, seed))) {
        let key = test_bytes(seed, key.len());
        let keyed = new(key[..].try_into().expect("the size of a key"), cpu);
        let block = |i| Block::<C>::try_from(&test_bytes(seed + i, plain.len())[..]);
        let plain: Vec<_> = (0..35).map(|i| block(i).expect("the size of a block")).collect();
        let mut blocks = vec![Block::<C>::default(); plain.len()];
        keyed.encrypt_blocks_b2b(&plain, &mut blocks).expect("as many blocks");
        for (plain, found) in plain.iter().zip(&blocks) {
            assert_eq!(found[..], oracle(&key, plain), "on {cpu}");
        }
        keyed.decrypt_blocks(&mut blocks);
        assert_eq!(blocks, plain, "on {cpu}");
    }
}

/// A random source that always fails.
pub struct BrokenRng;

impl TryRng for BrokenRng {
    type Error = core::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Err(core::fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Err(core::fmt::Error)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(core::fmt::Error)
    }
}

impl TryCryptoRng for BrokenRng {}

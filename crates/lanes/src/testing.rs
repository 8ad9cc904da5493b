//! One routine that compares every kernel of a hash with an oracle.

extern crate alloc;

use alloc::{vec, vec::Vec};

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

/// Asserts that each kernel of `family` that runs here agrees with `oracle` in every lane, at
/// every length up to three blocks. The oracle's digest has at most 64 bytes.
pub fn check_kernels(family: &impl Family, oracle: impl Fn(&[u8]) -> Vec<u8>) {
    for cpu in Cpu::all() {
        for secrecy in [Secrecy::Secret, Secrecy::Public] {
            family.wide(cpu, secrecy, Check { cpu, oracle: &oracle });
            family.serial(cpu, secrecy, Check { cpu, oracle: &oracle });
        }
    }
}

struct Check<'a> {
    cpu: Cpu,
    oracle: &'a dyn Fn(&[u8]) -> Vec<u8>,
}

impl Visitor for Check<'_> {
    fn visit<H: LaneHash>(self, hash: H) {
        let lanes = H::Word::LANES;
        assert!(lanes <= crate::MAX_LANES && lanes.is_power_of_two());
        for len in 0..=(3 * H::BLOCK).max(100) {
            let messages: Vec<_> = (0..lanes).map(|i| test_bytes((len + i) as u64, len)).collect();
            let expected: Vec<_> = messages.iter().map(|message| (self.oracle)(message)).collect();
            let found = hash_lanes(&hash, &messages, len * len / 7 % (len + 1), expected[0].len());
            assert_eq!(found, expected, "{len} bytes in {lanes} lanes on {}", self.cpu);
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

//! Four 64-bit words, which span two registers.

use core::arch::aarch64::*;

use super::Q;
use crate::quad::rotations;
use crate::{Lanes, Quad, Shuffle, Token};

impl<T: Token> Quad for Lanes<[Q<T>; 2], 8> {
    #[inline(always)]
    fn pick(self, [a, b, c, d]: [usize; 4]) -> Self {
        Self([pair(self.0, a, b), pair(self.0, c, d)])
    }

    #[inline(always)]
    fn rotl_bytes(self, bits: [u32; 4]) -> Self {
        let [low, high] = self.0;
        Self([low.permute(rotations(8, &bits[..2])), high.permute(rotations(8, &bits[2..]))])
    }
}

/// Two of the four words. With constant indices this is one instruction at most.
#[inline(always)]
fn pair<T: Token>(words: [Q<T>; 2], first: usize, second: usize) -> Q<T> {
    // SAFETY: NEON is part of the target.
    Q(unsafe { vcombine_u8(half(words, first), half(words, second)) }, words[0].1)
}

#[inline(always)]
fn half<T: Token>(words: [Q<T>; 2], index: usize) -> uint8x8_t {
    let register = words[index / 2].0;
    // SAFETY: NEON is part of the target.
    unsafe { if index.is_multiple_of(2) { vget_low_u8(register) } else { vget_high_u8(register) } }
}

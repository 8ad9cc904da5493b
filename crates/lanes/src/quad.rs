//! A register seen as four words of one message.

use crate::{Lanes, Shuffle, Word, unroll};

/// A word of exactly four lanes, which can trade places.
pub trait Quad: Word {
    /// Lane i becomes lane `order[i]`. The order should be a constant once inlined.
    fn pick(self, order: [usize; 4]) -> Self;

    /// Rotates lane i left by `bits[i]`: whole bytes, less than the width.
    fn rotl_bytes(self, bits: [u32; 4]) -> Self;

    /// The first four of `words`, which have one lane each.
    #[inline(always)]
    fn gather<W: Word>(token: Self::Token, words: &[W]) -> Self {
        let mut quad = Self::zero(token);
        unroll!(i in 4 => { quad.lane_mut(i).copy_from_slice(words[i].lane(0)) });
        quad
    }

    /// Undoes `gather`.
    #[inline(always)]
    fn scatter<W: Word>(self, words: &mut [W]) {
        unroll!(i in 4 => { words[i].lane_mut(0).copy_from_slice(self.lane(i)) });
    }
}

/// A `Quad` of 32-bit words that can each rotate by a count of their own.
pub trait RotateEach: Quad {
    /// Rotates lane i left by `bits[i]`, which is from 1 to 31.
    fn rotl_each(self, bits: [u32; 4]) -> Self;

    /// The register that holds `words`.
    #[inline(always)]
    fn new(token: Self::Token, words: &[u32; 4]) -> Self {
        let mut quad = Self::zero(token);
        unroll!(i in 4 => { quad.lane_mut(i).copy_from_slice(&words[i].to_le_bytes()) });
        quad
    }
}

impl<R: Shuffle> Quad for Lanes<R, 4> {
    #[inline(always)]
    fn pick(self, order: [usize; 4]) -> Self {
        const { assert!(R::BYTES == 16) };
        let mut indices = [0; 16];
        unroll!(i in 16 => { indices[i] = (4 * order[i / 4] + i % 4) as u8 });
        Self(self.0.permute(indices))
    }

    #[inline(always)]
    fn rotl_bytes(self, bits: [u32; 4]) -> Self {
        Self(self.0.permute(rotations(4, &bits)))
    }
}

/// Indices for `Shuffle` that rotate element i of a row, of `size` bytes, left by `bits[i]`.
#[inline(always)]
pub(crate) fn rotations(size: usize, bits: &[u32]) -> [u8; 16] {
    let mut indices = [0; 16];
    unroll!(i in 16 => {
        let from = (i + size - bits[i / size] as usize / 8) % size;
        indices[i] = (i / size * size + from) as u8;
    });
    indices
}

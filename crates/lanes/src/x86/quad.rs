//! The operations on four words that a byte shuffle cannot do alone.

use core::arch::x86_64::*;

use super::{HasAvx2, Xmm, Ymm};
use crate::quad::rotations;
use crate::{Lanes, Quad, Register, RotateEach, Shuffle, Word, unroll};

impl<T: HasAvx2> Quad for Lanes<Ymm<T>, 8> {
    #[inline(always)]
    fn pick(self, order: [usize; 4]) -> Self {
        let Ymm(words, token) = self.0;
        let mut halves = [0; 32];
        unroll!(i in 8 => { halves[4 * i] = (2 * order[i / 2] + i % 2) as u8 });
        let halves = Ymm::load(token, &halves);
        // SAFETY: the token implies AVX2, and the intrinsic touches no memory.
        Self(Ymm(unsafe { _mm256_permutevar8x32_epi32(words, halves.0) }, token))
    }

    #[inline(always)]
    fn rotl_bytes(self, bits: [u32; 4]) -> Self {
        let indices = [rotations(8, &bits[..2]), rotations(8, &bits[2..])];
        Self(self.0.shuffle(Ymm::load(self.0.token(), indices.as_flattened())))
    }
}

impl<T: HasAvx2> RotateEach for Lanes<Xmm<T>, 4> {
    /// Under AVX-512 the compiler makes one rotation of the two shifts.
    #[inline(always)]
    fn rotl_each(self, bits: [u32; 4]) -> Self {
        let Xmm(words, token) = self.0;
        let left = Self::new(token, &bits);
        let right = Self::splat(token, 32).minus(left);
        // SAFETY: the token implies AVX2, and the intrinsics touch no memory.
        let rotated = unsafe {
            _mm_or_si128(_mm_sllv_epi32(words, left.0.0), _mm_srlv_epi32(words, right.0.0))
        };
        Self(Xmm(rotated, token))
    }
}

//! The operations on four words that a byte shuffle cannot do alone.

use core::arch::x86_64::*;

use super::{HasAvx2, HasAvx512, Xmm, Ymm};
use crate::quad::rotations;
use crate::{Lanes, Quad, Register, RotateEach, Shuffle, unroll};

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

impl<T: HasAvx512> RotateEach for Lanes<Xmm<T>, 4> {
    #[inline(always)]
    fn rotl_each(self, bits: [u32; 4]) -> Self {
        let Xmm(words, token) = self.0;
        let [a, b, c, d] = bits;
        // SAFETY: the token implies AVX-512 F and VL, and the intrinsics touch no memory.
        let rotated = unsafe {
            _mm_rolv_epi32(words, _mm_setr_epi32(a as i32, b as i32, c as i32, d as i32))
        };
        Self(Xmm(rotated, token))
    }
}

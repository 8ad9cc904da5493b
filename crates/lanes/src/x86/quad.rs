//! Four 64-bit words, which span both rows of a 32-byte register.

use core::arch::x86_64::*;

use super::{HasAvx2, Ymm};
use crate::quad::rotations;
use crate::{Lanes, Quad, Register, Shuffle, unroll};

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
    fn rotl_each(self, bits: [u32; 4]) -> Self {
        let indices = [rotations(8, &bits[..2]), rotations(8, &bits[2..])];
        Self(self.0.shuffle(Ymm::load(self.0.token(), indices.as_flattened())))
    }
}

//! S-boxes and other operations on single bytes.

use core::arch::aarch64::*;

use super::Q;
use crate::bytes::{Bytes, Nibbles, Sbox};
use crate::register::simd;
use crate::{Register, Shuffle, unroll};

impl Bytes for Q {
    #[inline(always)]
    fn above(self, other: Self) -> Self {
        simd!(self.1, vcgtq_u8(self.0, other.0))
    }

    /// A table instruction covers 64 entries, and gives zero for an index beyond them.
    #[inline(always)]
    fn substitute(pair: [Self; 2], sbox: &Sbox) -> [Self; 2] {
        let token = pair[0].1;
        let mut sums = [Self::zero(token); 2];
        unroll!(quarter in 4 => {
            let row = |i: usize| Self::load(token, &sbox.table[64 * quarter + 16 * i..]).0;
            let table = uint8x16x4_t(row(0), row(1), row(2), row(3));
            unroll!(i in 2 => {
                let index = pair[i].xor(Self::splat::<1>(token, 64 * quarter as u128));
                sums[i] = sums[i].or(simd!(token, vqtbl4q_u8(table, index.0)));
            });
        });
        sums
    }
}

impl Nibbles for Q {
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        simd!(self.1, vminq_u8(self.0, other.0))
    }

    #[inline(always)]
    fn shuffle_or_zero(self, indices: Self) -> Self {
        self.shuffle(indices)
    }
}

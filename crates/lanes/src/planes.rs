//! 64-bit words for registers that can shuffle bytes but cannot rotate.
//!
//! A rotation of 64-bit lanes takes AVX2 three instructions. Here a word is four registers, its
//! *planes*, and a byte holds one bit of eight lanes: bit b is in plane b mod 4, in the byte
//! `place(b / 4)` of each row. A rotation then renames the planes and shuffles each once.

use crate::{Shuffle, unroll};

/// Where `enter` leaves nibble number `nibble`.
const fn place(nibble: usize) -> usize {
    nibble / 2 + 8 * (nibble % 2)
}

/// The shuffles that rotate right by 0 to 16 nibbles.
const SHUFFLES: [[u8; 16]; 17] = {
    let mut shuffles = [[0; 16]; 17];
    let mut i = 0;
    while i < 17 * 16 {
        shuffles[i / 16][place(i % 16)] = place((i + i / 16) % 16) as u8;
        i += 1;
    }
    shuffles
};

/// One row of each plane, for each of `values` in every lane.
pub const fn constants<const K: usize>(values: [u64; K]) -> [[u128; 4]; K] {
    let mut rows = [[0; 4]; K];
    let mut i = 0;
    while i < 64 * K {
        let (value, bit) = (i / 64, i % 64);
        let ones = 0xff * (values[value] >> bit & 1) as u128;
        rows[value][bit % 4] |= ones << (8 * place(bit / 4));
        i += 1;
    }
    rows
}

/// Plane `k` of a word rotated right by `bits`, below 64. `plane` gives the word's own planes.
#[inline(always)]
pub fn rotated<R: Shuffle>(plane: impl FnOnce(usize) -> R, k: usize, bits: u32) -> R {
    let from = k + bits as usize;
    plane(from % 4).permute(SHUFFLES[from / 4])
}

/// Exchanges bit `distance` of the position within a byte with the choice of register.
#[inline(always)]
fn exchange<R: Shuffle>(a: R, b: R, distance: u32) -> [R; 2] {
    let mask = R::splat::<1>(a.token(), 0xff / ((1 << distance) + 1));
    let moved = a.shr::<8>(distance).xor(b).and(mask);
    [a.xor(moved.shl::<8>(distance)), b.xor(moved)]
}

/// From one integer per lane to planes.
#[inline(always)]
pub fn enter<R: Shuffle>(mut r: [R; 4]) -> [R; 4] {
    unroll!(i in 2 => {
        let [a, b] = exchange(r[i], r[i + 2], 4);
        let [a, b] = a.interleave::<8>(b);
        [r[i], r[i + 2]] = exchange(a, b, 2);
    });
    unroll!(i in 2 => { [r[2 * i], r[2 * i + 1]] = exchange(r[2 * i], r[2 * i + 1], 1) });
    r
}

/// Undoes `enter`.
#[inline(always)]
pub fn leave<R: Shuffle>(mut r: [R; 4]) -> [R; 4] {
    unroll!(i in 2 => { [r[2 * i], r[2 * i + 1]] = exchange(r[2 * i], r[2 * i + 1], 1) });
    unroll!(i in 2 => {
        let [a, b] = exchange(r[i], r[i + 2], 2);
        let [a, b] = a.interleave::<8>(b);
        [r[i], r[i + 2]] = exchange(a, b, 4);
    });
    r
}

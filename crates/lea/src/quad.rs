//! LEA-256 on one key and one block, with the three sums of a round side by side.
//!
//! A round takes (k₀, k₂, k₄) on the left of its sums and (k₁, k₃, k₅) on the right, so the key
//! lies in two registers: its even words and its odd words. They stay in place, and the round
//! comes to them. Round i starts at key word 6i mod 8, so its Y\[m\] is in lane (3i + m) mod 4.

use core::hint::black_box;

use hbs_lanes::{RotateEach, unroll};

use crate::rounds::{RHO, constants};

/// Puts a value for each of Y₀ to Y₃ in the lane where round `i` computes that word.
#[inline(always)]
const fn place(values: [u32; 4], i: usize) -> [u32; 4] {
    [values[i % 4], values[(i + 1) % 4], values[(i + 2) % 4], values[(i + 3) % 4]]
}

/// For each round, the constants of the even key words and those of the odd ones.
const CONSTANTS: [[[u32; 4]; 2]; 32] = {
    let mut table = [[[0; 4]; 2]; 32];
    let (by_word, mut i) = (constants(8), 0);
    while i < 32 {
        let [c0, c1, c2, c3, c4, c5] = by_word[i];
        table[i] = [place([c0, c2, c4, 0], i), place([c1, c3, c5, 0], i)];
        i += 1;
    }
    table
};

/// The key schedule and one encryption.
#[inline(always)]
pub(crate) fn encrypt_once<R: RotateEach>([low, high]: [R; 2], block: R) -> R {
    let token = block.token();
    let mut t = [low; 2];
    unroll!(p in 2 => {
        let order = [p, p + 2, p, p + 2];
        t[p] = low.pick(order).splice(high.pick(order));
    });
    // A mask that the compiler knows becomes a blend. An unknown one merges with the XOR.
    let mut masks = [low; 4];
    unroll!(i in 4 => { masks[i] = black_box(R::new(token, &place([!0, !0, !0, 0], i))) });

    let mut x = block.pick([3, 0, 1, 2]);
    for constants in CONSTANTS.as_chunks::<4>().0 {
        unroll!(i in 4 => {
            unroll!(p in 2 => {
                let rho = place([RHO[p], RHO[p + 2], RHO[p + 4], 0], i);
                t[p] = (t[p] + R::new(token, &constants[i][p])).rotl_each(rho);
            });
            // The mask leaves the sum for Y₃ as 0 + X₀.
            let left = (x.pick([1, 2, 3, 0]) ^ t[0]) & masks[i];
            let right = x.pick([2, 3, 0, 1]) ^ (t[1] & masks[i]);
            x = (left + right).rotl_each(place([9, 32 - 5, 32 - 3, 0], i));
        });
    }
    x.pick([1, 2, 3, 0])
}

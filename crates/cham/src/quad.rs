//! CHAM-128/256 on one key and one block, three rounds side by side.
//!
//! Round i rewrites the word in lane i mod 4, and no round reads that word before round i + 3. So
//! step t does rounds 3t to 3t + 2 at once, while one lane rests.
//!
//! A word's last rotation, by b, is left to the rounds that read it. There it merges with the
//! rotation by a, which takes an instruction off the longest path.

use core::hint::black_box;

use hbs_lanes::{RotateEach, unroll};

/// The rotation b of each lane.
const B: [u32; 4] = [8, 1, 8, 1];
/// The rotation a of each lane, plus the rotation b of the lane that it reads.
const A_PLUS_B: [u32; 4] = [1 + 1, 8 + 8, 1 + 1, 8 + 8];

/// The numbers of the rounds of each step, in their lanes.
const NUMBERS: [[u32; 4]; 40] = {
    let (mut table, mut i) = ([[0; 4]; 40], 0);
    while i < 120 {
        table[i / 3][i % 4] = i as u32;
        i += 1;
    }
    table
};

/// `values`, with zero in the lane that rests in step `t`.
#[inline(always)]
fn working(mut values: [u32; 4], t: usize) -> [u32; 4] {
    values[3 - t % 4] = 0;
    values
}

/// The key schedule and one encryption.
#[inline(always)]
pub(crate) fn encrypt_once<R: RotateEach>(key: [R; 2], block: R) -> R {
    let token = block.token();
    let mut rk = [block; 4];
    unroll!(i in 2 => {
        let shared = key[i] ^ key[i].rotl(1);
        rk[i] = shared ^ key[i].rotl(8);
        rk[i + 2] = (shared ^ key[i].rotl(11)).pick([1, 0, 3, 2]);
    });
    // A mask that the compiler knows becomes a blend. An unknown one merges with the XOR.
    let mut masks = [block; 4];
    unroll!(t in 4 => { masks[t] = black_box(R::new(token, &working([!0; 4], t))) });

    let mut x = block.rotl_each([32 - B[0], 32 - B[1], 32 - B[2], 32 - B[3]]);
    for numbers in NUMBERS.as_chunks::<4>().0 {
        // Four steps use up three registers of round keys.
        let keys = [rk[0], rk[1].splice(rk[0]), rk[2].splice(rk[1]), rk[2]];
        unroll!(t in 4 => {
            let left = x.rotl_each(working(B, t)) ^ R::new(token, &numbers[t]);
            let right = x.pick([1, 2, 3, 0]).rotl_each(A_PLUS_B) ^ keys[t];
            x = left + (right & masks[t]);
        });
        rk = [rk[3], rk[0], rk[1], rk[2]];
    }
    x.rotl_each(B)
}

//! The compression function on one message, for a processor with few registers.
//!
//! The state and the message stay in memory, and each part of a step loads neighbouring words, which
//! Thumb-2 does in pairs.

use core::hint::black_box;
use core::sync::atomic::{Ordering::SeqCst, compiler_fence};

use hbs_lanes::{OPTIMISE_FOR_SIZE, Portable, Word, bytes_of_mut, splat_bytes, unroll};

use crate::step::{constants, mix};
use crate::variant::{SIGMA, TAU, Variant};

/// Where σ takes each word.
const PLACES: [usize; 16] = {
    let mut places = [0; 16];
    unroll!(l in 16 => { places[SIGMA[l]] = l });
    places
};

/// Absorbs the 32 words that start `block`.
#[inline(always)]
pub(crate) fn compress<W: Word<Token = Portable>>(state: &mut [W; 16], block: &[u8]) {
    let Some(block) = block.get(..32 * W::BYTES) else { return };
    // The copies only give the arrays their type, and cost less than zeros.
    let mut memory = (*state, *state, *state);
    if OPTIMISE_FOR_SIZE {
        bytes_of_mut(&mut memory.0).copy_from_slice(&block[..16 * W::BYTES]);
        bytes_of_mut(&mut memory.1).copy_from_slice(&block[16 * W::BYTES..]);
    } else {
        unroll!(l in 16 => {
            memory.0[l] = splat_bytes(Portable, block, l);
            memory.1[l] = splat_bytes(Portable, block, 16 + l);
        });
    }
    let (even, odd, between) = black_box(&mut memory);
    for pair in 0..Variant::of::<W>().steps / 2 {
        let constant = |j: usize, l| splat_bytes(Portable, constants::<W>(j), l);
        step(state, between, even, odd, 0, |l| constant(2 * pair, l));
        step(between, state, odd, even, 1, |l| constant(2 * pair + 1, l));
    }
    for l in 0..16 {
        state[l] ^= even[l];
    }
}

/// An even or an odd step. It also turns `m` from M(j) into M(j + 2), given M(j + 1) as `next`.
#[inline(always)]
fn step<W: Word>(
    from: &[W; 16],
    to: &mut [W; 16],
    m: &mut [W; 16],
    next: &[W; 16],
    parity: usize,
    constant: impl Fn(usize) -> W,
) {
    unroll!(first in [0 2 4 6] => {
        let (a, b) = (first, first + 1);
        let columns = [
            (from[a] ^ m[a], from[a + 8] ^ m[a + 8], constant(a)),
            (from[b] ^ m[b], from[b + 8] ^ m[b + 8], constant(b)),
        ];
        compiler_fence(SeqCst);
        unroll!(i in 2 => {
            let (x, y) = mix(columns[i].0, columns[i].1, columns[i].2, parity);
            to[PLACES[first + i]] = x;
            to[PLACES[first + i + 8]] = y.rotl(Variant::of::<W>().gamma[first + i]);
        });
        // Without this the compiler would keep words for later, and spill them.
        compiler_fence(SeqCst);
    });
    unroll!(at in [0 4 8 12] => {
        let old = [m[at], m[at + 1], m[at + 2], m[at + 3]];
        let later = [next[at], next[at + 1], next[at + 2], next[at + 3]];
        compiler_fence(SeqCst);
        unroll!(i in 4 => { m[at + i] = later[i] + old[TAU[at + i] % 4] });
        compiler_fence(SeqCst);
    });
}

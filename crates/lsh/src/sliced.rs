//! The compression function on many messages, with a register for each word.

#![allow(dead_code, reason = "a 32-bit processor has none of these kernels")]

use core::hint::black_box;

use hbs_lanes::{Word, splat_bytes, unroll};

use crate::step::{constants, mix};
use crate::variant::{SIGMA, TAU, Variant};

/// Absorbs a block in each lane. The caller has entered the token.
#[inline(always)]
pub(crate) fn compress<W: Word>(state: &mut [W; 16], block: &[W; 32]) {
    let (mut even, mut odd) = (*state, *state);
    unroll!(l in 16 => { (even[l], odd[l]) = (block[l], block[16 + l]) });
    let mut t = *state;
    for pair in 0..Variant::of::<W>().steps / 2 {
        // No processor has 48 registers. `black_box` keeps the message in memory, where it costs
        // one store a word, and so leaves the registers to the state.
        t = step(t, black_box(&mut even), &odd, 2 * pair);
        t = step(t, black_box(&mut odd), &even, 2 * pair + 1);
    }
    unroll!(l in 16 => { state[l] = t[l] ^ even[l] });
}

/// Step `j`. It also turns `m` from M(j) into M(j + 2), given M(j + 1) as `next`.
#[inline(always)]
fn step<W: Word>(mut t: [W; 16], m: &mut [W; 16], next: &[W; 16], j: usize) -> [W; 16] {
    // Four columns at a time, since τ stays within groups of four.
    unroll!(first in [0 4] => {
        unroll!(half in [0 8] => {
            let at = first + half;
            let old = [m[at], m[at + 1], m[at + 2], m[at + 3]];
            unroll!(i in 4 => {
                t[at + i] ^= old[i];
                m[at + i] = next[at + i] + old[TAU[at + i] % 4];
            });
        });
        unroll!(i in 4 => {
            let l = first + i;
            let constant = splat_bytes(t[l].token(), constants::<W>(j), l);
            let (x, y) = mix(t[l], t[l + 8], constant, j);
            (t[l], t[l + 8]) = (x, y.rotl(Variant::of::<W>().gamma[l]));
        });
    });
    let mixed = t;
    unroll!(l in 16 => { t[l] = mixed[SIGMA[l]] });
    t
}

//! The compression function on one message, with a register for each row of four words.
//!
//! τ and σ only move whole rows and permute within them. Wider registers would take fewer
//! instructions, but each step would wait for a slow permutation across their halves.

use hbs_lanes::{Quad, Word, unroll};

use crate::step::{constants, mix};
use crate::variant::{SIGMA, TAU, Variant};

/// Absorbs a block. `W` is one word of the size of the lanes of `R`, whose token the caller has
/// entered.
#[inline(always)]
pub(crate) fn compress<R: Quad, W: Word>(token: R::Token, state: &mut [W; 16], block: &[W; 32]) {
    let mut t = load::<R, W>(token, state);
    let (mut even, mut odd) = (load(token, &block[..16]), load(token, &block[16..]));
    for pair in 0..Variant::of::<W>().steps / 2 {
        t = step(t, &even, 2 * pair);
        even = expand(&even, &odd);
        t = step(t, &odd, 2 * pair + 1);
        odd = expand(&odd, &even);
    }
    unroll!(r in 4 => { (t[r] ^ even[r]).scatter(&mut state[4 * r..]) });
}

#[inline(always)]
fn load<R: Quad, W: Word>(token: R::Token, words: &[W]) -> [R; 4] {
    let mut rows = [R::zero(token); 4];
    unroll!(r in 4 => { rows[r] = R::gather(token, &words[4 * r..]) });
    rows
}

/// M(j + 2), from M(j) and M(j + 1).
#[inline(always)]
fn expand<R: Quad>(m: &[R; 4], next: &[R; 4]) -> [R; 4] {
    let mut sum = permute(m, &TAU);
    unroll!(r in 4 => { sum[r] = sum[r] + next[r] });
    sum
}

#[inline(always)]
fn step<R: Quad>(mut t: [R; 4], m: &[R; 4], j: usize) -> [R; 4] {
    unroll!(r in 2 => {
        let mut constant = t[r];
        unroll!(i in 4 => {
            let word = &constants::<R>(j)[(4 * r + i) * R::BYTES..][..R::BYTES];
            constant.lane_mut(i).copy_from_slice(word);
        });
        let (x, y) = mix(t[r] ^ m[r], t[r + 2] ^ m[r + 2], constant, j);
        (t[r], t[r + 2]) = (x, y.rotl_bytes(Variant::of::<R>().gamma.as_chunks().0[r]));
    });
    permute(&t, &SIGMA)
}

/// Word l becomes word `order[l]`. Each row must come from a single row.
#[inline(always)]
fn permute<R: Quad>(rows: &[R; 4], order: &[usize; 16]) -> [R; 4] {
    let mut out = *rows;
    unroll!(r in 4 => {
        let [a, b, c, d] = order.as_chunks().0[r];
        out[r] = rows[a / 4].pick([a % 4, b % 4, c % 4, d % 4]);
    });
    out
}

//! The steps of a round on many columns at once, with a register for each of the eight rows.

use hbs_lanes::bytes::Bytes;
use hbs_lanes::unroll;

use crate::constants::{Q_ADDEND, SBOXES};

/// Adds Q's constant, with `top` as its last byte. Columns where `skip` is `ff` and `top` is zero
/// stay as they are.
#[inline(always)]
pub fn add_q_constant<V: Bytes>(x: &mut [V; 8], top: V, skip: V) {
    let token = top.token();
    // Zero or `ff`, so that adding it subtracts the carry.
    let mut carry = V::zero(token);
    unroll!(i in [0 1 2 3 4 5 6] => {
        // The largest byte that does not overflow is the complement of what is added to it.
        let limit = V::splat::<1>(token, (!Q_ADDEND >> (8 * i)).into()).or(skip).add::<1>(carry);
        carry = x[i].above(limit);
        x[i] = x[i].add::<1>(limit.xor(V::splat::<1>(token, 0xff)));
    });
    x[7] = x[7].add::<1>(top).add::<1>(carry.and(V::splat::<1>(token, 1)));
}

/// Puts each row through its S-box.
#[inline(always)]
pub fn substitute<V: Bytes>(x: &mut [V; 8]) {
    // With GFNI all four boxes fit in registers. Elsewhere, known tables would only be spilled.
    let boxes = if V::MULTIPLIES { &SBOXES } else { core::hint::black_box(&SBOXES) };
    unroll!(i in 4 => { [x[i], x[i + 4]] = V::substitute([x[i], x[i + 4]], &boxes[i]) });
}

/// Multiplies each column by the matrix of `MIX`.
#[inline(always)]
pub fn mix<V: Bytes>(x: &[V; 8]) -> [V; 8] {
    let (mut pairs, mut mixed) = (*x, *x);
    unroll!(i in 8 => { pairs[i] = x[i].xor(x[(i + 1) % 8]) });
    unroll!(i in 8 => { mixed[i] = mixed_row(|t| x[(i + t) % 8], |t| pairs[(i + t) % 8]) });
    mixed
}

/// The sum of `MIX[t]` times `row(t)`, where `pair(t)` is `row(t) ^ row(t + 1)`.
#[inline(always)]
pub fn mixed_row<V: Bytes>(row: impl Fn(usize) -> V, pair: impl Fn(usize) -> V) -> V {
    let ones = pair(0).xor(pair(2)).xor(row(6));
    let (fours, sixes) = (row(4).double().xor(row(2)).xor(row(7)), pair(5));
    if V::MULTIPLIES {
        ones.xor(sixes.times::<6>()).xor(fours.times::<4>())
    } else {
        ones.xor(fours.xor(sixes).double().xor(sixes).double())
    }
}

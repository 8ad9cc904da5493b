//! The part of a step that is the same in every layout.

use hbs_lanes::Word;

use crate::variant::Variant;

/// The constants of step `j`, as little-endian words.
#[inline(always)]
pub(crate) fn constants<W: Word>(j: usize) -> &'static [u8] {
    let table: &[u8] = match W::BYTES {
        4 => &const { &Variant::of::<W>().step_constants::<{ 26 * 32 }>() }.0,
        _ => &const { &Variant::of::<W>().step_constants::<{ 28 * 64 }>() }.0,
    };
    &table[j * 8 * W::BYTES..][..8 * W::BYTES]
}

/// Mixes T\[l\] and T\[l + 8\] in step `j`, short of the rotation by γ.
#[inline(always)]
pub(crate) fn mix<W: Word>(x: W, y: W, constant: W, j: usize) -> (W, W) {
    let (alpha, beta) = Variant::of::<W>().rotations[j % 2];
    let x = (x + y).rotl(alpha) ^ constant;
    let y = (x + y).rotl(beta);
    (x + y, y)
}

//! The end of a message (FIPS 180-4, section 5.1), for every kernel.

use hbs_lanes::{Absorber, LaneHash, ShortInput, Word};

/// Appends the padding and the bit length, which takes an eighth of a block.
#[inline(always)]
pub fn pad<H: LaneHash>(input: &mut Absorber<'_, H>) {
    let bits = u128::from(input.absorbed()) * 8;
    input.bytes(&[0x80]);
    input.pad_to(H::BLOCK - H::BLOCK / 8);
    input.bytes(&bits.to_be_bytes()[16 - H::BLOCK / 8..]);
}

/// Writes at least `len` bytes of the digest, from a state that is the eight words of the standard.
#[inline(always)]
pub fn write_digest<W: Word>(state: &[W; 8], digest: &mut [W], len: usize) {
    for i in 0..len.div_ceil(W::BYTES) {
        digest[i] = state[i].swap_bytes();
    }
}

/// `pad` for messages of `total` bytes, whose last `fill` are in `input`.
#[inline(always)]
pub fn pad_short<H: LaneHash, const TWO_BLOCKS: bool>(
    input: &mut ShortInput<H>,
    total: usize,
    fill: usize,
) {
    assert!(TWO_BLOCKS == ShortInput::<H>::needs_two_blocks(fill));
    let end = if TWO_BLOCKS { 2 * H::BLOCK } else { H::BLOCK };
    input.put_bytes(fill, &[0x80]);
    input.put_bytes(end - 4, &(8 * total as u32).to_be_bytes());
}

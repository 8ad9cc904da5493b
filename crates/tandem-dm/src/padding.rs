//! The two ways to end a message.

use hbs_lanes::{Absorber, LaneHash, Word};

use crate::compress::{BLOCK, OUTPUT};

/// Ends as TDM-Fixed does, with zeros alone.
#[inline(always)]
pub(crate) fn finish_fixed<H: LaneHash>(
    mut input: Absorber<'_, H>,
    digest: &mut [H::Word],
    len: usize,
) {
    input.pad_to(0);
    let words = len.div_ceil(H::Word::BYTES);
    digest[..words].copy_from_slice(&input.midstate.state.as_ref()[..words]);
}

/// Ends as TDM-Full does, with the length and a flipped bit.
#[inline(always)]
pub(crate) fn finish_full<H: LaneHash>(
    mut input: Absorber<'_, H>,
    digest: &mut [H::Word],
    len: usize,
) {
    let bits = input.absorbed().wrapping_mul(8);
    input.bytes(&[0x80]);
    input.pad_to(BLOCK - 8);
    // The length will complete the last block, so every other block is in the state by now.
    input.midstate.state.as_mut()[0] ^= H::Word::splat(input.hash.token(), 1);
    input.bytes(&bits.to_be_bytes());
    finish_fixed(input, digest, len);
}

/// Piece `counter` of MGF1 over TDM-Full.
#[inline(always)]
pub(crate) fn mgf1<H: LaneHash>(input: Absorber<'_, H>, counter: u32, output: &mut H::Block) {
    let mut copy = *input.midstate;
    let mut input = input.moved_to(&mut copy);
    input.bytes(&counter.to_be_bytes());
    finish_full(input, output.as_mut(), OUTPUT);
}

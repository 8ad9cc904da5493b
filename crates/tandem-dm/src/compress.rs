//! The compression function, on a state H ‖ G of eight words.

use hbs_lanes::{LaneCipher, Word, splat_bytes, unroll};

/// The bytes of a block.
pub(crate) const BLOCK: usize = 16;
/// The bytes of the state, which is also the digest.
pub(crate) const OUTPUT: usize = 32;

#[inline(always)]
pub(crate) fn initial<W: Word>(token: W::Token, iv: &[u8; OUTPUT]) -> [W; 8] {
    let mut state = [W::zero(token); 8];
    unroll!(i in 8 => { state[i] = splat_bytes(token, iv, i) });
    state
}

/// Absorbs the first four words of `block`. The caller has entered the token.
#[inline(always)]
pub(crate) fn compress<C: LaneCipher, W: Word>(state: &mut [W; 8], block: &[W; 8]) {
    let [h, g] = state.as_chunks_mut::<4>().0 else { unreachable!() };
    let b = &block.as_chunks::<4>().0[0];

    let w = C::encrypt_lanes(&join(g, b), *h);
    unroll!(i in 4 => { h[i] ^= w[i] });
    let v = C::encrypt_lanes(&join(b, &w), *g);
    unroll!(i in 4 => { g[i] ^= v[i] });
}

#[inline(always)]
fn join<W: Word>(a: &[W; 4], b: &[W; 4]) -> [W; 8] {
    [a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]]
}

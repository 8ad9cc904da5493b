//! The compression function, on a state H ‖ G of eight words.

use hbs_lanes::{Cpu, LaneCipher, Lanes, Scalar32, Word, on_x86, splat_bytes, unroll};

/// A word of one message.
pub(crate) type Scalar = Lanes<Scalar32, 4>;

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

/// Absorbs the first four words of `block`, with a cipher that takes a key and a block.
#[inline(always)]
pub(crate) fn compress<W: Word>(
    state: &mut [W; 8],
    block: &[W; 8],
    encrypt: impl Fn(&[W; 8], [W; 4]) -> [W; 4],
) {
    let [h, g] = state.as_chunks_mut::<4>().0 else { unreachable!() };
    let b = &block.as_chunks::<4>().0[0];

    let w = encrypt(&join(g, b), *h);
    unroll!(i in 4 => { h[i] ^= w[i] });
    let v = encrypt(&join(b, &w), *g);
    unroll!(i in 4 => { g[i] ^= v[i] });
}

#[inline(always)]
fn join<W: Word>(a: &[W; 4], b: &[W; 4]) -> [W; 8] {
    [a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]]
}

/// Absorbs a block of one message, in the fastest way that `cpu` allows.
#[inline(never)]
#[allow(unused_variables, reason = "only x86 has a choice")]
pub(crate) fn compress_one<C: LaneCipher>(cpu: Cpu, state: &mut [Scalar; 8], block: &[Scalar; 8]) {
    on_x86! {
        use hbs_lanes::Token;
        use hbs_lanes::x86::{Avx2, Avx512, Xmm};

        macro_rules! with {
            ($token:ident) => {
                if let Some(token) = $token::new(cpu) {
                    return token.run(#[inline(always)] || {
                        compress(state, block, #[inline(always)] |key, block| {
                            C::encrypt_one::<_, Lanes<Xmm<$token>, 4>>(token, key, block)
                        })
                    });
                }
            };
        }
        with!(Avx512);
        with!(Avx2);
    }
    compress(
        state,
        block,
        #[inline(always)]
        |key, block| C::encrypt_lanes(key, block),
    );
}

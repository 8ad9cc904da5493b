//! SHAKE (FIPS 202).

use hbs_lanes::{
    Absorber, Cpu, Family, LaneHash, Lanes, Portable, Scalar64, Secrecy, Token, Visitor, Word,
    dispatch, unroll,
};

use crate::constants::{RC, RHO};

/// The kernels of SHAKE with a rate of `RATE` words.
pub struct Shake<const RATE: usize>;
/// The kernels of SHAKE128.
pub type Shake128 = Shake<21>;
/// The kernels of SHAKE256.
pub type Shake256 = Shake<17>;

impl<const RATE: usize> Family for Shake<RATE> {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [
                Avx512 => |t| Sponge::<Lanes<Zmm, 8>, RATE>(t),
                Avx2 => |t| Sponge::<Lanes<Ymm, 8>, RATE>(t),
            ],
            arm: [
                NeonSha3 => |t| Sponge::<Lanes<Q<NeonSha3>, 8>, RATE>(t),
                Neon => |t| Sponge::<Lanes<Q, 8>, RATE>(t),
            ],
            portable: Sponge::<Lanes<Scalar64, 8>, RATE>(Portable),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [
                // With 32 registers and three-input logic this beats integer code on one message.
                Avx512 => |t| Sponge::<Lanes<Xmm<Avx512>, 8>, RATE>(t),
                Avx2 => |t| Sponge::<Lanes<Scalar64<Avx2>, 8>, RATE>(t),
            ],
            arm: [],
            portable: Sponge::<Lanes<Scalar64, 8>, RATE>(Portable),
        })
    }
}

struct Sponge<W: Word, const RATE: usize>(W::Token);

impl<W: Word, const RATE: usize> LaneHash for Sponge<W, RATE> {
    type Word = W;
    type State = [W; 25];
    type Block = [W; RATE];
    const BLOCK: usize = 8 * RATE;
    const OUTPUT: usize = 8 * RATE;

    #[inline(always)]
    fn token(&self) -> W::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> [W; 25] {
        [W::zero(self.0); 25]
    }

    #[inline(always)]
    fn compress(&self, state: &mut [W; 25], block: &[W; RATE], _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                for i in 0..RATE {
                    state[i] ^= block[i];
                }
            },
        );
        permute(state);
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        input.pad_sponge(0x1f);
        let words = len.div_ceil(8);
        digest[..words].copy_from_slice(&input.midstate.state[..words]);
    }

    #[inline(always)]
    fn expand(input: Absorber<'_, Self>, counter: u32, output: &mut [W; RATE]) {
        if counter == 0 {
            Self::finish(input, output, Self::OUTPUT);
        } else {
            permute(&mut input.midstate.state);
            output.copy_from_slice(&input.midstate.state[..RATE]);
        }
    }
}

/// Keccak-f\[1600\].
#[inline(never)]
fn permute<W: Word>(state: &mut [W; 25]) {
    state[0].token().run(
        #[inline(always)]
        || {
            let mut a = *state;
            for [first, second] in RC.as_chunks().0 {
                a = round(&round(&a, *first), *second);
            }
            *state = a;
        },
    );
}

/// One round, a row of output at a time, so that few values are live beside the two states.
#[inline(always)]
fn round<W: Word>(a: &[W; 25], rc: u64) -> [W; 25] {
    let (mut c, mut d, mut b) = ([a[0]; 5], [a[0]; 5], [a[0]; 5]);
    let mut out = *a;
    unroll!(x in 5 => { c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] });
    unroll!(x in 5 => { d[x] = c[(x + 4) % 5] ^ c[(x + 1) % 5].rotl(1) });
    unroll!(y in 5 => {
        unroll!(x in 5 => {
            let from = (x + 3 * y) % 5 + 5 * x;
            b[x] = (a[from] ^ d[from % 5]).rotl(RHO[from]);
        });
        unroll!(x in 5 => { out[x + 5 * y] = b[x] ^ (!b[(x + 1) % 5] & b[(x + 2) % 5]) });
    });
    out[0] ^= W::splat(a[0].token(), rc.into());
    out
}

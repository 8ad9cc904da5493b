//! SHAKE (FIPS 202).

use hbs_lanes::{
    Absorber, Cpu, Family, Form, LaneHash, Lanes, OneLane, Portable, Scalar64, Secrecy, Token,
    Visitor, Word, dispatch,
};

use crate::keccak::Integers;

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
                Avx512 => |t| Sponge::<Integers<Lanes<Zmm, 8>>, RATE>(t),
                Avx2 => |t| Sponge::<crate::keccak::planes::Planes<Ymm>, RATE>(t),
            ],
            arm: [
                NeonSha3 => |t| Sponge::<Integers<Lanes<Q<NeonSha3>, 8>>, RATE>(t),
                Neon => |t| Sponge::<Integers<Lanes<Q, 8>>, RATE>(t),
            ],
            portable: Sponge::<Integers<Lanes<Scalar64, 8>>, RATE>(Portable),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [
                // With 32 registers and three-input logic this beats integer code on one message.
                Avx512 => |t| Sponge::<Integers<Lanes<Xmm<Avx512>, 8>>, RATE>(t),
                Avx2 => |t| Sponge::<Integers<Lanes<Scalar64<Avx2>, 8>>, RATE>(t),
            ],
            arm: [],
            portable: Sponge::<Integers<Lanes<Scalar64, 8>>, RATE>(Portable),
        })
    }
}

impl<const RATE: usize> OneLane for Shake<RATE> {
    type Kernel = Sponge<Integers<Lanes<Scalar64, 8>>, RATE>;

    fn kernel(_: &[u8], _: Secrecy) -> Self::Kernel {
        Sponge(Portable)
    }
}

pub struct Sponge<F: Form<25>, const RATE: usize>(<F::Word as Word>::Token);

impl<F: Form<25>, const RATE: usize> Clone for Sponge<F, RATE> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<F: Form<25>, const RATE: usize> Sponge<F, RATE> {
    #[inline(always)]
    fn squeeze(state: &[F::Word; 25], output: &mut [F::Word], words: usize) {
        for i in 0..words {
            output[i] = F::leave(state[i]);
        }
    }
}

impl<F: Form<25>, const RATE: usize> LaneHash for Sponge<F, RATE> {
    type Word = F::Word;
    type State = [F::Word; 25];
    type Block = [F::Word; RATE];
    const BLOCK: usize = 8 * RATE;
    const OUTPUT: usize = 8 * RATE;

    #[inline(always)]
    fn token(&self) -> <F::Word as Word>::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        [Word::zero(self.0); 25]
    }

    #[inline(never)]
    fn compress(&self, state: &mut Self::State, block: &Self::Block, _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                for i in 0..RATE {
                    state[i] ^= F::enter(block[i]);
                }
                F::permute(state);
            },
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [F::Word], len: usize) {
        input.pad_sponge(0x1f);
        Self::squeeze(&input.midstate.state, digest, len.div_ceil(8));
    }

    #[inline(always)]
    fn expand(mut input: Absorber<'_, Self>, counter: u32, output: &mut Self::Block) {
        if counter == 0 {
            input.pad_sponge(0x1f);
        } else {
            F::permute(&mut input.midstate.state);
        }
        Self::squeeze(&input.midstate.state, output, RATE);
    }
}

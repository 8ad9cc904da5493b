//! Many messages in constant time, with a plane for each byte of the state.

use core::ops::Range;

use hbs_lanes::bytes::{Bytes, Pack, Swar};
use hbs_lanes::{Absorber, Cpu, LaneHash, Lanes, Register, Token, Word, on_arm, on_x86, unroll};

use crate::constants::{rounds, source};
use crate::round::{add_q_constant, mix, substitute};
use crate::serial::pad;
use crate::shape::Permutation;

type State<R, const B: usize> = [Lanes<R, 1>; B];

/// Kupyna with blocks of `B` bytes, in each byte of `R`.
pub struct Sliced<R: Plane, const B: usize>(pub R::Token, pub Cpu);

impl<R: Plane, const B: usize> LaneHash for Sliced<R, B> {
    type Word = Lanes<R, 1>;
    type State = State<R, B>;
    type Block = State<R, B>;
    const BLOCK: usize = B;
    const OUTPUT: usize = B / 2;

    #[inline(always)]
    fn token(&self) -> R::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        let mut state = [Word::zero(self.0); B];
        state[0] = Word::splat(self.0, B as u128);
        state
    }

    #[inline(never)]
    fn compress(&self, h: &mut Self::State, m: &Self::Block, _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                let mut x = *m;
                for i in 0..B {
                    x[i] ^= h[i];
                }
                R::add_permuted(self.1, Permutation::P, &x, h, 0..B / 8);
                R::add_permuted(self.1, Permutation::Q, m, h, 0..B / 8);
            },
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize) {
        pad(&mut input);
        // The block is spent, and serves as room for the half of P(h) ^ h that may be wanted.
        let (h, sum) = (&input.midstate.state, &mut input.midstate.block);
        sum[B / 2..][..len].copy_from_slice(&h[B / 2..][..len]);
        R::add_permuted(input.hash.1, Permutation::P, h, sum, B / 16..B / 16 + len.div_ceil(8));
        digest[..len].copy_from_slice(&sum[B / 2..][..len]);
    }
}

/// A register that can be the word of [`Sliced`].
pub trait Plane: Register {
    /// XORs at least `columns` of the image of `x` into `sum`, in the widest registers of `cpu`.
    fn add_permuted<const B: usize>(
        cpu: Cpu,
        which: Permutation,
        x: &State<Self, B>,
        sum: &mut State<Self, B>,
        columns: Range<usize>,
    );
}

/// Implements `Plane` by the first of the registers whose token the processor allows.
macro_rules! plane {
    ($plane:ty: $($register:ty),*) => {
        impl Plane for $plane {
            #[inline(never)]
            fn add_permuted<const B: usize>(
                cpu: Cpu,
                which: Permutation,
                x: &State<Self, B>,
                sum: &mut State<Self, B>,
                columns: Range<usize>,
            ) {
                $(if let Some(token) = <$register as Register>::Token::new(cpu) {
                    return token.run(
                        #[inline(always)]
                        || add_permuted::<Self, $register, B>(token, which, x, sum, columns),
                    );
                })*
                unreachable!("a kernel is made only for a processor that can run it");
            }
        }
    };
}

plane!(Swar: [Swar; 8]);
on_x86! {
    use hbs_lanes::x86::{Avx512, Avx512Gfni, Xmm, Ymm, Zmm};
    plane!(Xmm: Zmm<Avx512Gfni>, Zmm<Avx512>, Ymm);
    plane!(Ymm: Zmm<Avx512Gfni>, Zmm<Avx512>, Ymm);
}
on_arm! {
    use hbs_lanes::arm::Q;
    plane!(Q: Q);
}

/// Each register `V` holds one row of `V::PLANES` neighbouring columns.
#[inline(always)]
fn add_permuted<R: Register, V: Bytes + Pack<R>, const B: usize>(
    token: V::Token,
    which: Permutation,
    input: &State<R, B>,
    sum: &mut State<R, B>,
    wanted: Range<usize>,
) {
    let (columns, last) = (B / 8, rounds(B / 8));
    let offsets = V::pack(
        token,
        #[inline(always)]
        |p| R::splat::<1>(input[0].token(), 16 * p as u128),
    );
    let mut buffers = [[Lanes(R::zero(input[0].token())); B]; 2];
    let [mut from, mut to] = buffers.each_mut();

    // Pass r ends round r - 1 and begins round r, so that a column is loaded once per round.
    for r in 0..=last {
        let span = if r == last { wanted.clone() } else { 0..columns };
        for group in span.start / V::PLANES..span.end.div_ceil(V::PLANES) {
            let j = group * V::PLANES;
            let mut x = [V::zero(token); 8];
            if r == 0 {
                unroll!(i in 8 => { x[i] = V::pack(token, |p| input[(8 * (j + p) + i) % B].0) });
            } else {
                unroll!(i in 8 => {
                    x[i] = V::pack(token, |p| from[8 * source(columns, i, j + p) + i].0);
                });
                substitute(&mut x);
                x = mix(&x);
            }
            if r < last {
                let constant = which.constant(columns, j) ^ r as u8;
                let constant = V::splat::<1>(token, constant.into()).xor(offsets);
                match which {
                    Permutation::P => x[0] = x[0].xor(constant),
                    Permutation::Q => add_q_constant(&mut x, constant, V::zero(token)),
                }
            }
            unroll!(i in 8 => {
                x[i].unpack(|p, plane| to[8 * ((j + p) % columns) + i] = Lanes(plane));
            });
        }
        (from, to) = (to, from);
    }
    for i in 8 * wanted.start..8 * wanted.end {
        sum[i] ^= from[i];
    }
}

//! Keccak in planes, for registers that cannot rotate.
//!
//! The state is a hundred registers, so it stays in memory and loads set the pace. Each round sums
//! the columns of its output while it still holds them.

use core::hint::black_box;

use hbs_lanes::{Form, Lanes, Register, Shuffle, Token, planes, unroll};

use super::source;
use crate::constants::{RC, RHO};

pub(crate) struct Planes<R>(core::marker::PhantomData<R>);

type State<R> = [Lanes<[R; 4], 8>; 25];

impl<R: Shuffle> Form<25> for Planes<R>
where
    [R; 4]: Register<Token = R::Token>,
{
    type Word = Lanes<[R; 4], 8>;

    #[inline(always)]
    fn enter(word: Self::Word) -> Self::Word {
        Lanes(planes::enter(word.0))
    }

    #[inline(always)]
    fn leave(word: Self::Word) -> Self::Word {
        Lanes(planes::leave(word.0))
    }

    #[inline(never)]
    fn permute(state: &mut State<R>) {
        let token = state[0].0.token();
        token.run(
            #[inline(always)]
            || {
                hbs_lanes::align_spills::<R>();
                let mut sums = [[R::zero(token); 4]; 5];
                for x in 0..5 {
                    sums[x] =
                        (state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20]).0;
                }
                let (mut from, mut to) = (state, &mut [Lanes([R::zero(token); 4]); 25]);
                for constant in const { &planes::constants(RC) } {
                    round(from, to, &mut sums, constant);
                    (from, to) = (to, from);
                }
            },
        );
    }
}

#[inline(always)]
fn round<R: Shuffle>(a: &State<R>, out: &mut State<R>, c: &mut [[R; 4]; 5], constant: &[u128; 4]) {
    let mut d = *c;
    unroll!(x in 5 => {
        unroll!(k in 4 => {
            d[x][k] = c[(x + 4) % 5][k].xor(planes::rotated(|plane| c[(x + 1) % 5][plane], k, 63));
        });
    });
    let (d, zero) = (black_box(&d), R::zero(c[0][0].token()));
    unroll!(k in 4 => {
        let (mut b, mut sums) = ([zero; 5], [zero; 5]);
        unroll!(y in 5 => {
            unroll!(x in 5 => {
                let from = source(x, y);
                b[x] = planes::rotated(
                    #[inline(always)]
                    |plane| a[from].0[plane].xor(d[from % 5][plane]),
                    k,
                    (64 - RHO[from]) % 64,
                );
            });
            unroll!(x in 5 => {
                let [first, second, third] = [Lanes::<R, 16>(b[x]), Lanes(b[(x + 1) % 5]), Lanes(b[(x + 2) % 5])];
                let mut word = (first ^ (!second & third)).0;
                if (x, y) == (0, 0) {
                    word = word.xor(R::splat::<16>(zero.token(), constant[k]));
                }
                (out[x + 5 * y].0[k], sums[x]) = (word, sums[x].xor(word));
            });
        });
        unroll!(x in 5 => { c[x][k] = sums[x] });
    });
}

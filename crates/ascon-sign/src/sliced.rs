//! Ascon in planes, for registers that cannot rotate.

use core::marker::PhantomData;

use hbs_lanes::{Form, Lanes, Register, Shuffle, Token, Word, align_spills, planes, unroll};

use crate::permutation::{CONSTANTS, ROTATIONS, substitute};

pub(crate) struct Sliced<R>(PhantomData<R>);

impl<R: Shuffle> Form<5> for Sliced<R>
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
    fn permute(state: &mut [Self::Word; 5]) {
        let token = Word::token(state[0]);
        token.run(
            #[inline(always)]
            || {
                align_spills::<R>();
                let mut x = *state;
                for constants in const { &planes::constants(CONSTANTS) } {
                    // One plane of each word at a time: all twenty would not fit.
                    unroll!(k in 4 => {
                        let mut column = [Lanes::<R, 16>::zero(token); 5];
                        unroll!(i in 5 => { column[i].0 = x[i].0[k] });
                        column[2] ^= Word::splat(token, constants[k]);
                        column = substitute(column);
                        unroll!(i in 5 => { x[i].0[k] = column[i].0 });
                    });
                    unroll!(i in 5 => {
                        let (word, [a, b]) = (x[i].0, ROTATIONS[i]);
                        unroll!(k in 4 => {
                            let first = planes::rotated(|plane| word[plane], k, a);
                            let second = planes::rotated(|plane| word[plane], k, b);
                            x[i].0[k] = word[k].xor(first.xor(second));
                        });
                    });
                }
                *state = x;
            },
        );
    }
}

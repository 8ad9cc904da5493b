//! Ascon for registers that can shuffle bytes but cannot rotate.
//!
//! A rotation of 64-bit lanes takes AVX2 three instructions. Here a word is four registers, and a
//! byte holds one bit of eight lanes: bit b is in register b mod 4, in the byte `place(b / 4)` of
//! each row. A rotation then renames the registers and shuffles each once.

use core::marker::PhantomData;

use hbs_lanes::{Lanes, Register, Shuffle, Token, Word, unroll};

use crate::permutation::{Form, ROTATIONS, round_constant, substitute};

/// Where `enter` leaves nibble number `nibble`.
const fn place(nibble: usize) -> usize {
    nibble / 2 + 8 * (nibble % 2)
}

/// The shuffles that rotate right by 0 to 16 nibbles.
const SHUFFLES: [[u8; 16]; 17] = {
    let mut shuffles = [[0; 16]; 17];
    let mut i = 0;
    while i < 17 * 16 {
        shuffles[i / 16][place(i % 16)] = place((i + i / 16) % 16) as u8;
        i += 1;
    }
    shuffles
};

/// The round constants, for each of the four registers.
const CONSTANTS: [[u128; 4]; 12] = {
    let mut constants = [[0; 4]; 12];
    let mut i = 0;
    while i < 12 * 8 {
        let (round, bit) = (i / 8, i % 8);
        let ones = 0xff * (round_constant(round) >> bit & 1) as u128;
        constants[round][bit % 4] |= ones << (8 * place(bit / 4));
        i += 1;
    }
    constants
};

pub(crate) struct Sliced<R>(PhantomData<R>);

impl<R: Shuffle> Sliced<R> {
    /// Exchanges bit `distance` of the position within a byte with the choice of register.
    #[inline(always)]
    fn exchange(a: R, b: R, distance: u32) -> [R; 2] {
        let mask = R::splat::<1>(a.token(), 0xff / ((1 << distance) + 1));
        let moved = a.shr::<8>(distance).xor(b).and(mask);
        [a.xor(moved.shl::<8>(distance)), b.xor(moved)]
    }

    #[inline(always)]
    fn rotated(word: &[R; 4], register: usize, bits: u32) -> R {
        let from = register + bits as usize;
        word[from % 4].permute(SHUFFLES[from / 4])
    }
}

impl<R: Shuffle> Form for Sliced<R>
where
    [R; 4]: Register<Token = R::Token>,
{
    type Word = Lanes<[R; 4], 8>;

    #[inline(always)]
    fn enter(Lanes(mut r): Self::Word) -> Self::Word {
        unroll!(i in 2 => {
            let [a, b] = Self::exchange(r[i], r[i + 2], 4);
            let [a, b] = a.interleave::<8>(b);
            [r[i], r[i + 2]] = Self::exchange(a, b, 2);
        });
        unroll!(i in 2 => { [r[2 * i], r[2 * i + 1]] = Self::exchange(r[2 * i], r[2 * i + 1], 1) });
        Lanes(r)
    }

    #[inline(always)]
    fn leave(Lanes(mut r): Self::Word) -> Self::Word {
        unroll!(i in 2 => { [r[2 * i], r[2 * i + 1]] = Self::exchange(r[2 * i], r[2 * i + 1], 1) });
        unroll!(i in 2 => {
            let [a, b] = Self::exchange(r[i], r[i + 2], 2);
            let [a, b] = a.interleave::<8>(b);
            [r[i], r[i + 2]] = Self::exchange(a, b, 4);
        });
        Lanes(r)
    }

    #[inline(never)]
    fn permute(state: &mut [Self::Word; 5]) {
        let token = Word::token(state[0]);
        token.run(
            #[inline(always)]
            || {
                let mut x = *state;
                for constants in &CONSTANTS {
                    // One register of each word at a time: all twenty would not fit.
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
                            let both = Self::rotated(&word, k, a).xor(Self::rotated(&word, k, b));
                            x[i].0[k] = word[k].xor(both);
                        });
                    });
                }
                *state = x;
            },
        );
    }
}

//! The twelve rounds of Ascon (SP 800-232, section 3).

use core::marker::PhantomData;

use hbs_lanes::{Form, Lanes, Register, Token, Word, settle, unroll};

/// Each word is XORed with itself rotated right by these two counts.
pub(crate) const ROTATIONS: [[u32; 2]; 5] = [[19, 28], [61, 39], [1, 6], [10, 17], [7, 41]];

pub(crate) const CONSTANTS: [u64; 12] =
    [0xf0, 0xe1, 0xd2, 0xc3, 0xb4, 0xa5, 0x96, 0x87, 0x78, 0x69, 0x5a, 0x4b];

/// The S-box at every bit position.
#[inline(always)]
pub(crate) fn substitute<W: Word>([x0, x1, x2, x3, x4]: [W; 5]) -> [W; 5] {
    let (b, e) = (x3 ^ x4, x0 ^ x4);
    if const { size_of::<W>() == 64 } {
        // AVX-512 has any function of three inputs, and nine will do. In twos, their path is longer.
        let a = (x1 ^ x2).opaque();
        let t = e ^ (a | x1);
        return [b ^ (t | x1), t ^ (x3 & !a), a ^ (x3 | !x4), a ^ (x0 | b), b ^ (!e & x1)];
    }
    // Sixteen operations. No more than seven words are live.
    let mut live = [x0 | b, x1, x1 ^ x2, x1 ^ x3, x3 | !x4, b, e];
    settle(&mut live);
    let [p, x1, a, r, q, b, e] = live;
    let mut live = [p ^ a, x1, !x1 & a, r | a, q ^ a, b, e];
    settle(&mut live);
    let [y3, x1, s, r, y2, b, e] = live;
    let y4 = b ^ (!e & x1);
    [(e ^ s) ^ y4, e ^ r, y2, y3, y4]
}

/// One integer per lane in `K` registers, for processors that can rotate them.
#[allow(dead_code, reason = "a 32-bit processor has none of these kernels")]
pub(crate) struct Integers<R, const K: usize>(PhantomData<R>);

impl<R: Register, const K: usize> Form<5> for Integers<R, K> {
    type Word = Lanes<[R; K], 8>;

    #[inline(always)]
    fn permute(state: &mut [Self::Word; 5]) {
        Self::absorb(state, &Word::zero(Word::token(state[0])));
    }

    #[inline(never)]
    fn absorb(state: &mut [Self::Word; 5], word: &Self::Word) {
        let token = Word::token(*word);
        token.run(
            #[inline(always)]
            || {
                let mut x = [[Lanes::<R, 8>::zero(token); 5]; K];
                unroll!(k below K => {
                    unroll!(i in 5 => { x[k][i].0 = state[i].0[k] });
                    x[k][0] ^= Lanes(word.0[k]);
                });
                // Few ports rotate. With whole rounds in turn, one register's S-box fills the others.
                for &constant in &CONSTANTS {
                    unroll!(k below K => { x[k] = round(x[k], constant) });
                }
                unroll!(k below K => { unroll!(i in 5 => { state[i].0[k] = x[k][i].0 }) });
            },
        );
    }
}

#[inline(always)]
#[allow(dead_code, reason = "a 32-bit processor has none of these kernels")]
fn round<W: Word>(mut x: [W; 5], constant: u64) -> [W; 5] {
    x[2] ^= W::splat(x[2].token(), constant.into());
    x = substitute(x);
    unroll!(i in 5 => { x[i] = x[i] ^ x[i].rotr(ROTATIONS[i][0]) ^ x[i].rotr(ROTATIONS[i][1]) });
    x
}

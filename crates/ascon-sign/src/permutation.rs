//! The twelve rounds of Ascon (SP 800-232, section 3).

use core::marker::PhantomData;

use hbs_lanes::{Form, Token, Word, settle, unroll};

/// Each word is XORed with itself rotated right by these two counts.
pub(crate) const ROTATIONS: [[u32; 2]; 5] = [[19, 28], [61, 39], [1, 6], [10, 17], [7, 41]];

pub(crate) const CONSTANTS: [u64; 12] =
    [0xf0, 0xe1, 0xd2, 0xc3, 0xb4, 0xa5, 0x96, 0x87, 0x78, 0x69, 0x5a, 0x4b];

/// The S-box at every bit position.
#[inline(always)]
pub(crate) fn substitute<W: Word>([x0, x1, x2, x3, x4]: [W; 5]) -> [W; 5] {
    // Sixteen operations of two inputs, or ten of three. No more than seven words are live.
    let (b, e) = (x3 ^ x4, x0 ^ x4);
    let mut live = [x0 | b, x1, x1 ^ x2, x1 ^ x3, x3 | !x4, b, e];
    settle(&mut live);
    let [p, x1, a, r, q, b, e] = live;
    let mut live = [p ^ a, x1, !x1 & a, r | a, q ^ a, b, e];
    settle(&mut live);
    let [y3, x1, s, r, y2, b, e] = live;
    let y4 = b ^ (!e & x1);
    [(e ^ s) ^ y4, e ^ r, y2, y3, y4]
}

/// One integer per lane, for processors that can rotate them.
#[allow(dead_code, reason = "a 32-bit processor has none of these kernels")]
pub(crate) struct Integers<W>(PhantomData<W>);

impl<W: Word> Form<5> for Integers<W> {
    type Word = W;

    #[inline(never)]
    fn permute(state: &mut [W; 5]) {
        let token = state[0].token();
        token.run(
            #[inline(always)]
            || {
                let mut x = *state;
                for &constant in &CONSTANTS {
                    x[2] ^= W::splat(token, constant.into());
                    x = substitute(x);
                    unroll!(i in 5 => {
                        x[i] = x[i] ^ x[i].rotr(ROTATIONS[i][0]) ^ x[i].rotr(ROTATIONS[i][1]);
                    });
                }
                *state = x;
            },
        );
    }
}

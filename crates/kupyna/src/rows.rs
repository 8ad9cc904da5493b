//! One message in constant time, with a 16-byte register for each row.

use hbs_lanes::bytes::{Bytes, Swar, from_words, transpose, word_of};
use hbs_lanes::{Register, Token, on_arm, on_x86, unroll};

use crate::round::{add_q_constant, mix, substitute};
use crate::shape::Shape;

/// One byte of each of 16 columns.
pub trait Row: Bytes {
    /// Byte j becomes byte `sources[j]`. The sources are public.
    fn shift(self, sources: &[u8; 16]) -> Self;
}

impl Row for [Swar; 2] {
    #[inline(always)]
    fn shift(self, sources: &[u8; 16]) -> Self {
        Self::load(self.token(), &sources.map(|j| self.bytes()[usize::from(j) % 16]))
    }
}

#[allow(unused_macros)]
macro_rules! row_by_shuffle {
    ($register:ty) => {
        impl Row for $register {
            #[inline(always)]
            fn shift(self, sources: &[u8; 16]) -> Self {
                hbs_lanes::Shuffle::permute(self, *sources)
            }
        }
    };
}
on_x86! { row_by_shuffle!(hbs_lanes::x86::Xmm); }
on_arm! { row_by_shuffle!(hbs_lanes::arm::Q); }

#[inline(never)]
pub fn permute<R: Row>(token: R::Token, shape: &Shape, columns: &mut [u64; 16]) {
    token.run(
        #[inline(always)]
        || {
            let mut x = [R::zero(token); 8];
            unroll!(j in 8 => { x[j] = from_words(token, [columns[j], columns[j + 8]]) });
            x = transpose::<R, 8>(x);
            let in_p = R::load(token, &shape.in_p);
            for r in 0..shape.rounds {
                let constant =
                    R::load(token, &shape.constants).xor(R::splat::<1>(token, r as u128));
                let for_p = constant.and(in_p);
                x[0] = x[0].xor(for_p);
                if shape.in_p[15] == 0 {
                    add_q_constant(&mut x, constant.xor(for_p), in_p);
                }
                substitute(&mut x);
                unroll!(i in 8 => { x[i] = x[i].shift(&shape.sources[i]) });
                x = mix(&x);
            }
            x = transpose::<R, 8>(x);
            unroll!(j in 16 => { columns[j] = word_of(x[j % 8], j / 8) });
        },
    );
}

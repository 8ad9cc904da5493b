//! Keccak-f\[1600\] (FIPS 202, section 3).

#[cfg(target_arch = "x86_64")]
pub(crate) mod planes;

use hbs_lanes::{Form, Token, Word, unroll};

use crate::constants::{RC, RHO};

/// One integer per lane.
pub struct Integers<W>(core::marker::PhantomData<W>);

impl<W: Word> Form<25> for Integers<W> {
    type Word = W;

    #[inline(never)]
    fn permute(state: &mut [W; 25]) {
        state[0].token().run(
            #[inline(always)]
            || {
                hbs_lanes::align_spills::<W>();
                let mut a = *state;
                for [first, second] in RC.as_chunks().0 {
                    a = round(&round(&a, *first), *second);
                }
                *state = a;
            },
        );
    }
}

/// The word that π moves to column `x` of row `y`.
const fn source(x: usize, y: usize) -> usize {
    (x + 3 * y) % 5 + 5 * x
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
            let from = source(x, y);
            b[x] = (a[from] ^ d[from % 5]).rotl(RHO[from]);
        });
        unroll!(x in 5 => { out[x + 5 * y] = b[x] ^ (!b[(x + 1) % 5] & b[(x + 2) % 5]) });
    });
    out[0] ^= W::splat(a[0].token(), rc.into());
    out
}

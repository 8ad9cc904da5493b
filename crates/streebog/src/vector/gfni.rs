//! S by byte permutes, and L as 64 bit matrices, each from one byte of a word to another.

use hbs_lanes::bytes::{product_matrix, word_of};
use hbs_lanes::x86::{Avx512Gfni, Zmm};
use hbs_lanes::{Register, Token, const_for, unroll};

use super::Round;
use crate::constants::{C, PI, ROUNDS, RoundKeys, Value, factor};

type V = Zmm<Avx512Gfni>;

/// Entry `[k][j]` maps byte k to what it adds to byte j.
static MATRICES: [[u64; 8]; 8] = {
    let mut matrices = [[0; 8]; 8];
    const_for!(n in 0, 64 => { matrices[n / 8][n % 8] = product_matrix(factor(n / 8, n % 8)) });
    matrices
};

impl Round for V {
    #[inline(always)]
    fn substitute_and_mix(mut x: [V; 8]) -> [V; 8] {
        // Known matrices would be widened ahead of the loop, and spilled.
        let (token, matrices) = (x[0].token(), core::hint::black_box(&MATRICES));
        unroll!(k in 8 => { x[k] = x[k].through(&PI) });
        let mut y = [V::zero(token); 8];
        unroll!(j in 8 => {
            unroll!(k in 8 => {
                y[j] = y[j].xor(x[k].transform(V::splat::<8>(token, matrices[k][j].into())));
            });
        });
        y
    }
}

/// Exchanges bytes 8i + j and 8j + i.
const TRANSPOSE: [u8; 64] = {
    let mut indices = [0; 64];
    const_for!(n in 0, 64 => { indices[n] = (8 * (n % 8) + n / 8) as u8 });
    indices
};

#[inline(always)]
fn load(token: Avx512Gfni, value: &Value) -> V {
    let mut register = V::zero(token);
    unroll!(i in 8 => { register.bytes_mut().as_chunks_mut().0[i] = value[i].to_le_bytes() });
    register
}

#[inline(always)]
fn load_transposed(token: Avx512Gfni, value: &Value) -> V {
    load(token, value).pick(V::load(token, &TRANSPOSE))
}

/// LPS on one transposed value. A word of a register has one matrix, so word j must gather byte j
/// of all the results.
#[inline(always)]
fn lps(x: V) -> V {
    let (token, x) = (x.token(), x.through(&PI));
    let mut terms = [x; 8];
    unroll!(k in 8 => {
        let word_k = V::splat::<8>(token, u64::from_le_bytes(TRANSPOSE.as_chunks().0[k]).into());
        terms[k] = x.pick(word_k).transform(load(token, &MATRICES[k]));
    });
    let [a, b, c, d, e, f, g, h] = terms;
    a.xor(b).xor(c).xor(d.xor(e).xor(f)).xor(g.xor(h))
}

/// The block cipher in g, on one message.
#[inline(never)]
pub fn encrypt(token: Avx512Gfni, key: &Value, m: &Value, keys: Option<&RoundKeys>) -> Value {
    token.run(
        #[inline(always)]
        || {
            let mut s = load_transposed(token, m);
            if let Some(keys) = keys {
                for key in &keys[..ROUNDS] {
                    s = lps(s.xor(load_transposed(token, key)));
                }
                s = s.xor(load_transposed(token, &keys[ROUNDS]));
            } else {
                let mut key = lps(load_transposed(token, key));
                for constant in &C {
                    s = lps(s.xor(key));
                    key = lps(key.xor(load_transposed(token, constant)));
                }
                s = s.xor(key);
            }
            let (s, mut result) = (s.pick(V::load(token, &TRANSPOSE)), [0; 8]);
            unroll!(i in 8 => { result[i] = word_of(s, i) });
            result
        },
    )
}

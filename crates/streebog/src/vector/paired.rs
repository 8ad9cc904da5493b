//! One message in constant time. Register k holds word k of the key and then word k of the state,
//! so that both go through LPS together.

use hbs_lanes::bytes::{from_words, transpose, word_of};
use hbs_lanes::{Token, unroll};

use super::Round;
use crate::constants::{C, Value};

/// P sends the bytes of word k to position k of every word, so the words are already what `Round`
/// takes. It is the result that needs transposing.
#[inline(always)]
fn lps<R: Round>(x: [R; 8]) -> [R; 8] {
    transpose::<R, 8>(R::substitute_and_mix(x))
}

/// The block cipher in g. Known round keys would save nothing here.
#[inline(never)]
pub fn encrypt<R: Round>(token: R::Token, key: &Value, m: &Value) -> Value {
    token.run(
        #[inline(always)]
        || {
            let mut x = [R::zero(token); 8];
            unroll!(k in 8 => { x[k] = from_words::<R>(token, [key[k], 0]).enter() });
            x = lps(x);
            unroll!(k in 8 => {
                let m = from_words::<R>(token, [m[k], 0]).enter();
                x[k] = from_words(token, [word_of(x[k], 0), word_of(m, 0)]);
            });
            for constant in &C {
                unroll!(k in 8 => {
                    let constant = from_words::<R>(token, [constant[k], 0]).enter();
                    x[k] = x[k].xor(from_words(token, [word_of(constant, 0), word_of(x[k], 0)]));
                });
                x = lps(x);
            }
            let mut result = [0; 8];
            unroll!(k in 8 => {
                let both = x[k].leave();
                result[k] = word_of(both, 0) ^ word_of(both, 1);
            });
            result
        },
    )
}

//! One message in constant time. Register k holds word k of the key and then word k of the state,
//! so that both go through LPS together.

use hbs_lanes::bytes::{Swar, from_words, substitute_bitsliced, transpose, word_of};
use hbs_lanes::{Portable, Register, Token, const_for, unroll};

use crate::constants::{C, PI, ROUNDS, RoundKeys, Value, linear};
use crate::serial::xor;

/// A register that computes S and L on as many words as it has bytes.
pub trait Layer: Register {
    /// From byte k of each word in `x[k]`, to byte j of its image under S and L in entry j.
    /// Both are in the basis of `enter`.
    fn substitute_and_mix(x: [Self; 8]) -> [Self; 8];

    /// A linear change of each byte, to the basis that suits `substitute_and_mix`.
    #[inline(always)]
    fn enter(self) -> Self {
        self
    }

    /// Undoes `enter`.
    #[inline(always)]
    fn leave(self) -> Self {
        self
    }
}

/// Entry `[k][b][j]` repeats byte j of what bit b of byte k adds under L.
static IMAGES: [[[Swar; 8]; 8]; 8] = {
    let mut images = [[[Swar::new(0); 8]; 8]; 8];
    const_for!(n in 0, 512 => {
        let (k, bit, j) = (n / 64, n / 8 % 8, n % 8);
        images[k][bit][j] = Swar::new(u64::from_le_bytes([linear(k, 1 << bit).to_le_bytes()[j]; 8]));
    });
    images
};

impl Layer for [Swar; 2] {
    #[inline(never)]
    fn substitute_and_mix(mut x: [Self; 8]) -> [Self; 8] {
        substitute_bitsliced(&mut x, &PI);
        let mut y = [Self::zero(Portable); 8];
        for k in 0..8 {
            for bit in 0..8 {
                let set = [x[k][0].mask(bit), x[k][1].mask(bit)];
                unroll!(j in 8 => { y[j] = y[j].xor(set.and([IMAGES[k][bit][j]; 2])) });
            }
        }
        y
    }
}

/// P sends the bytes of word k to position k of every word, so the words are already what `Layer`
/// takes. It is the result that needs transposing.
#[inline(always)]
fn lps<R: Layer>(x: [R; 8]) -> [R; 8] {
    transpose::<R, 8>(R::substitute_and_mix(x))
}

/// The block cipher in g. Known round keys would save nothing here.
#[inline(never)]
pub fn encrypt<R: Layer>(token: R::Token, key: &Value, m: &Value) -> Value {
    token.run(
        #[inline(always)]
        || {
            let mut x = [R::zero(token); 8];
            unroll!(k in 8 => { x[k] = from_words::<R>(token, [key[k], 0]).enter() });
            for round in 0..=ROUNDS {
                x = lps(x);
                if round < ROUNDS {
                    unroll!(k in 8 => {
                        if round == 0 {
                            x[k] = from_words(token, [word_of(x[k], 0), 0]);
                            x[k] = x[k].xor(from_words::<R>(token, [0, m[k]]).enter());
                        }
                        let constant = from_words::<R>(token, [C[round][k], 0]).enter();
                        x[k] = x[k].xor(from_words(token, [0, word_of(x[k], 0)])).xor(constant);
                    });
                }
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

/// The key schedule alone. It runs once per key, so the portable code will do.
pub fn round_keys(key: &Value) -> RoundKeys {
    let step = |x: Value| lps(x.map(|word| [Swar::new(word); 2])).map(|both| word_of(both, 0));
    let mut keys = [step(*key); ROUNDS + 1];
    for round in 0..ROUNDS {
        keys[round + 1] = step(xor(&keys[round], &C[round]));
    }
    keys
}

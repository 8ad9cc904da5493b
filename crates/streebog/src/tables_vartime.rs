//! One message by table look-ups, whose addresses give the message away.

use hbs_lanes::{const_for, unroll};

use crate::constants::{C, PI, ROUNDS, RoundKeys, Value, linear};
use crate::serial::xor;

/// What a byte of word k adds to the word that P sends it to.
static TABLES: [[u64; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    const_for!(k in 0, 8 => {
        const_for!(byte in 0, 256 => { tables[k][byte] = linear(k, PI.table[byte]) });
    });
    tables
};

/// LPS(a ^ b).
#[inline(always)]
fn lps(a: &Value, b: &Value) -> Value {
    let mut y = [0; 8];
    for k in 0..8 {
        let word = a[k] ^ b[k];
        unroll!(w in 8 => { y[w] ^= TABLES[k][usize::from((word >> (8 * w)) as u8)] });
    }
    y
}

#[inline(never)]
pub fn encrypt(key: &Value, m: &Value, keys: Option<&RoundKeys>) -> Value {
    let mut s = *m;
    if let Some(keys) = keys {
        for key in &keys[..ROUNDS] {
            s = lps(&s, key);
        }
        return xor(&s, &keys[ROUNDS]);
    }
    let mut key = lps(key, &[0; 8]);
    for constant in &C {
        s = lps(&s, &key);
        key = lps(&key, constant);
    }
    xor(&s, &key)
}

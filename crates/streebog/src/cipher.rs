//! The block cipher in g, over any function `lps` that gives LPS(a ^ b) for one value.

use crate::constants::{C, ROUNDS, RoundKeys, Value};

#[inline(always)]
pub fn xor(a: &Value, b: &Value) -> Value {
    core::array::from_fn(|i| a[i] ^ b[i])
}

#[inline(always)]
pub fn round_keys(lps: &impl Fn(&Value, &Value) -> Value, key: &Value) -> RoundKeys {
    let (mut keys, mut key) = ([[0; 8]; ROUNDS + 1], *key);
    for round in 0..=ROUNDS {
        key = (*lps)(&key, if round == 0 { &[0; 8] } else { &C[round - 1] });
        keys[round] = key;
    }
    keys
}

/// `keys`, if given, are the round keys of `key`.
#[inline(always)]
pub fn encrypt(
    lps: impl Fn(&Value, &Value) -> Value,
    key: &Value,
    m: &Value,
    keys: Option<&RoundKeys>,
) -> Value {
    let keys = match keys {
        Some(keys) => keys,
        None => &round_keys(&lps, key),
    };
    let mut s = *m;
    for key in &keys[..ROUNDS] {
        s = lps(&s, key);
    }
    xor(&s, &keys[ROUNDS])
}

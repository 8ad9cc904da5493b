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
    let mut s = *m;
    if let Some(keys) = keys {
        for key in &keys[..ROUNDS] {
            s = lps(&s, key);
        }
        return xor(&s, &keys[ROUNDS]);
    }
    // Each LPS waits for the whole of the one before, so those of the key and the state alternate.
    let mut key = lps(key, &[0; 8]);
    for constant in &C {
        s = lps(&s, &key);
        key = lps(&key, constant);
    }
    xor(&s, &key)
}

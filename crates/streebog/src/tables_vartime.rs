//! One message by table look-ups, whose addresses give the message away.

use hbs_lanes::bytes::{Indices, accumulate};
use hbs_lanes::const_for;

use crate::cipher;
use crate::constants::{PI, RoundKeys, Value, linear};

/// What a byte of word k adds to the word that P sends it to.
static TABLES: [[u64; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    const_for!(k in 0, 8 => {
        const_for!(byte in 0, 256 => { tables[k][byte] = linear(k, PI.table[byte]) });
    });
    tables
};

#[inline(never)]
#[allow(clippy::redundant_closure, reason = "only a closure can be marked for inlining")]
pub fn encrypt(key: &Value, m: &Value, keys: Option<&RoundKeys>) -> Value {
    cipher::encrypt(
        #[inline(always)]
        |a, b| lps(a, b),
        key,
        m,
        keys,
    )
}

/// LPS(a ^ b).
#[inline(always)]
fn lps(a: &Value, b: &Value) -> Value {
    let (mut x, mut y) = (Indices::<8>::ZERO, [0; 8]);
    x.set(|k| a[k] ^ b[k]);
    x.for_each(
        #[inline(always)]
        |k, w, byte| accumulate(&mut y[w], TABLES[k][byte]),
    );
    y
}

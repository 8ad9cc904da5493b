//! π as arithmetic on nibbles.
//!
//! An arbitrary S-box is dear in constant time, but π is close to a discrete logarithm, as Léo
//! Perrin found. Let α = x generate GF(2^8) modulo x^8 + x^4 + x^3 + x^2 + 1, so that γ = α^17
//! generates the subfield GF(16). Then
//!
//! ```text
//! π(α^(i + 17j)) = U(i) ^ V(j)    for i from 1 to 16,
//! ```
//!
//! and on the subfield π takes just the values of U. Write a byte as l + rα, with l and r in the
//! subfield. If r ≠ 0 it is r(l/r + α), so i depends on l/r alone, and j is log r plus a function
//! of l/r. The tables for that are derived from π at compile time.

use hbs_lanes::bytes::multiply;
use hbs_lanes::const_for;

use crate::constants::PI;

pub type Table = [u8; 16];

/// The logarithm of zero. A shuffle gives zero for it, and for any sum that includes it.
const NONE: u8 = 0xd0;

/// The powers of α.
const POWERS: [u8; 255] = {
    let mut powers = [1; 255];
    const_for!(e in 1, 255 => { powers[e] = multiply(powers[e - 1], 2) });
    powers
};

const fn position(values: &[u8], value: u8) -> usize {
    let mut i = 0;
    while values[i] != value {
        i += 1;
    }
    i
}

/// The byte l + rα at index l + 16r, where the bits of l and r stand for 1, γ, γ² and γ³.
pub const STANDARD: [u8; 256] = {
    let mut bytes = [0; 256];
    const_for!(x in 1, 256 => {
        let bit = x.trailing_zeros() as usize;
        bytes[x] = bytes[x & (x - 1)] ^ POWERS[17 * (bit % 4) + bit / 4];
    });
    bytes
};

/// The inverse of `STANDARD`.
pub const SPLIT: [u8; 256] = {
    let mut bytes = [0; 256];
    const_for!(x in 0, 256 => { bytes[STANDARD[x] as usize] = x as u8 });
    bytes
};

/// The nibble that stands for γ^e.
pub const fn exp(e: u8) -> u8 {
    SPLIT[POWERS[17 * (e as usize % 15)] as usize]
}

/// The *class* of a byte outside the subfield is 0 if l = 0, and otherwise 1 + log(l/r).
pub struct Decomposition {
    /// The logarithm to the base γ.
    pub log: Table,
    /// Its negative, modulo 15.
    pub minus_log: Table,
    /// For l in the subfield, the class whose U is π(l).
    pub subfield_class: Table,
    /// By class, -j of l/r + α.
    pub minus_j: Table,
    /// U by class, and V by -j.
    pub parts: [Table; 2],
}

pub const PARTS: Decomposition = {
    let [mut log, mut minus_log] = [[NONE; 16]; 2];
    let [mut subfield_class, mut minus_j, mut u, mut v] = [[0; 16]; 4];
    const_for!(n in 1, 16 => {
        log[n] = (position(&POWERS, STANDARD[n]) / 17) as u8;
        minus_log[n] = (15 - log[n]) % 15;
    });
    const_for!(class in 0, 16 => {
        let ratio = if class == 0 { 0 } else { POWERS[17 * (class - 1)] };
        let exponent = position(&POWERS, ratio ^ 2);
        minus_j[class] = ((15 - exponent / 17) % 15) as u8;
        // V runs through the nonzero elements of the subfield, which sum to zero.
        const_for!(j in 0, 15 => { u[class] ^= PI.table[POWERS[exponent % 17 + 17 * j] as usize] });
    });
    const_for!(j in 0, 15 => { v[(15 - j) % 15] = PI.table[POWERS[1 + 17 * j] as usize] ^ u[0] });
    const_for!(l in 0, 16 => {
        subfield_class[l] = position(&u, PI.table[STANDARD[l] as usize]) as u8;
    });
    Decomposition { log, minus_log, subfield_class, minus_j, parts: [u, v] }
};

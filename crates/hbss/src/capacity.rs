//! How much a key can sign.
//!
//! A forger tries messages until all k positions of one fall on revealed secrets. The arithmetic
//! here uses only sums and products, so it needs no math library and is the same on every target.

use crate::Params;
use crate::params::STRENGTH;

impl Params {
    /// The most signatures after which one try at a forgery still succeeds with probability at
    /// most 2^−`bits`. That is `bits` of classical strength, and half as many against Grover's
    /// search. No set is claimed to have more than 256.
    pub fn capacity(self, bits: u32) -> u64 {
        // After 64·N signatures nothing is hidden, to double precision.
        last_that_holds(64 * self.entries(), |q| self.withstands(q, bits))
    }

    /// Whether even one signature would leave less than 256 bits of strength. Such a set is for
    /// tests, and needs [`Limits::allow_insecure`](crate::Limits::allow_insecure).
    pub fn is_insecure(self) -> bool {
        !self.withstands(1, STRENGTH)
    }

    /// The most secrets, X, that may be revealed while (X/N)^k is at most 2^−`bits`.
    pub fn load_limit(self, bits: u32) -> u64 {
        let entries = self.entries();
        last_that_holds(entries, |x| self.product_within(bits, |_| x as f64 / entries as f64))
    }

    /// Draw j of a forger hits with probability at most α + (1 − α)·j/N: it is a revealed entry, or
    /// it repeats an earlier draw.
    fn withstands(self, signatures: u64, bits: u32) -> bool {
        let one = 1.0 / self.entries() as f64;
        let load = at_least_once(one, signatures * u64::from(self.k()));
        self.product_within(bits, |j| either(load, (f64::from(j) * one).min(1.0)))
    }

    /// Whether the product of k factors, each at most 1, is at most 2^−`bits`.
    fn product_within(self, mut bits: u32, factor: impl Fn(u32) -> f64) -> bool {
        const SCALE: f64 = (1u128 << 64) as f64;
        let mut product = 1.0;
        for j in 0..self.k() {
            product *= factor(j);
            // Moves powers of two to the other side, before the product can underflow.
            if product * SCALE <= 1.0 {
                let Some(rest) = bits.checked_sub(64) else { return true };
                (product, bits) = (product * SCALE, rest);
            }
        }
        bits < 128 && product * (1u128 << bits) as f64 <= 1.0
    }
}

/// The probability of either of two independent events.
fn either(a: f64, b: f64) -> f64 {
    a + (1.0 - a) * b
}

/// 1 − (1 − p)^tries by squaring. It never forms 1 − p to a power, which would lose a small p.
fn at_least_once(p: f64, tries: u64) -> f64 {
    (0..u64::BITS - tries.leading_zeros()).rev().fold(0.0, |so_far, bit| {
        either(either(so_far, so_far), if tries >> bit & 1 == 1 { p } else { 0.0 })
    })
}

/// The largest number from 1 to `most` that passes a monotone test, or else 0.
fn last_that_holds(most: u64, holds: impl Fn(u64) -> bool) -> u64 {
    (0..=most.ilog2()).rev().fold(0, |best, bit| {
        let next = best | 1 << bit;
        if next <= most && holds(next) { next } else { best }
    })
}

//! The numbers of a set, and the rules that they keep.

use crate::hash::address::Site;
use crate::parts::fors::MAX_TREES;
use crate::parts::parsed::MAX_DIGEST;
use crate::parts::wots::Wots;

/// The numbers of FIPS 205, table 2, apart from n.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// The height of each tree of the hypertree.
    pub h_prime: usize,
    /// The number of layers.
    pub d: usize,
    /// The height of each FORS tree.
    pub a: usize,
    /// The number of FORS trees.
    pub k: usize,
    /// The bits of a Winternitz digit.
    pub lg_w: usize,
}

/// The calls of PRF, F, H and T that a set makes. The two hashes of the message are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HashCalls {
    /// To make a key.
    pub keygen: u64,
    /// To sign with no cache, by building each tree once.
    pub sign: u64,
    /// To verify, within a few percent of the mean over messages.
    pub verify: u64,
}

impl Parameters {
    /// What the set costs, with values of `n` bytes.
    pub const fn hash_calls(&self, n: usize) -> HashCalls {
        let (chains, w) = (Wots::new(n, self.lg_w).len() as u64, 1 << self.lg_w);
        let [h_prime, d, a, k] = [self.h_prime as u64, self.d as u64, self.a as u64, self.k as u64];
        // A leaf is PRF and w − 1 steps for each chain, and T. A tree has one node less than leaves.
        let keygen = ((chains * w + 2) << h_prime) - 1;
        // A leaf of FORS is PRF and F, and the secret that is opened is derived once more.
        let sign = ((3 * k) << a) + 1 + d * keygen;
        // A digit is half way on average, but for the first of the checksum, which stays near its mean.
        let digits = (8 * n).div_ceil(self.lg_w) as u64;
        let first = (digits * (w - 1) / 2) >> (self.lg_w as u64 * (chains - digits - 1));
        let steps = (chains + 1) * (w - 1) / 2 - first;
        let verify = k * (1 + a) + 1 + d * (steps + 1 + h_prime);
        HashCalls { keygen, sign, verify }
    }

    /// The key pair that a message digest selects by its `idx_tree` and `idx_leaf`. FORS reads `md`
    /// from the start of the digest itself.
    #[inline(always)]
    pub(super) fn split_digest(&self, digest: &[u8]) -> Site {
        let low_bits = |start: usize, bits: usize| {
            let bytes = digest.get(start..start + bits.div_ceil(8)).unwrap_or_default();
            bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte))
                & !u64::MAX.unbounded_shl(bits as u32)
        };
        let tree = low_bits(self.md_bytes(), self.tree_bits());
        let key_pair =
            low_bits(self.md_bytes() + self.tree_bits().div_ceil(8), self.h_prime) as u32;
        Site { tree, key_pair, ..Site::default() }
    }

    /// The first rule that these numbers break.
    pub const fn broken_rule(&self) -> Option<&'static str> {
        let Self { h_prime, d, a, k, lg_w } = *self;
        Some(if h_prime < 1 || h_prime > 30 {
            "each tree has a height, h/d, of 1 to 30"
        } else if d < 1 || d - 1 > 64 / h_prime {
            "there is at least one layer, and h − h/d is at most 64"
        } else if a < 1 || a > 25 {
            "a FORS tree has a height, a, of 1 to 25"
        } else if k < 2 || k > MAX_TREES {
            "the number of FORS trees, k, is 2 to 64"
        } else if lg_w < 2 || lg_w > 8 {
            "a Winternitz digit has 2 to 8 bits, which lgw counts"
        } else if self.digest_bytes() > MAX_DIGEST {
            "the message digest, of about k·a + h bits, has at most 96 bytes"
        } else {
            return None;
        })
    }

    /// The bytes of the message digest that FORS reads.
    #[inline(always)]
    pub(super) const fn md_bytes(&self) -> usize {
        (self.k * self.a).div_ceil(8)
    }

    /// The bits that number the trees of the bottom layer.
    #[inline(always)]
    pub(super) const fn tree_bits(&self) -> usize {
        self.h_prime * (self.d - 1)
    }

    /// The size of the message digest, which FIPS 205 calls m.
    #[inline(always)]
    pub(super) const fn digest_bytes(&self) -> usize {
        self.md_bytes() + self.tree_bits().div_ceil(8) + self.h_prime.div_ceil(8)
    }
}

impl Parameters {
    /// A set must have this strength, unless insecure sets are allowed.
    pub const LEAST_BITS: u32 = 100;

    /// The chance that one try forges a signature, after a key has made 2^`q`.
    ///
    /// The number r of signatures that fell on the FORS key of the try is Poisson, with the mean
    /// 2^(q − h). They have opened a given leaf with the chance 1 − (1 − 2^−a)^r, and the try needs
    /// one leaf in each of k trees.
    pub const fn forgery_chance(&self, q: u32) -> f64 {
        let log_mean = q as i64 - (self.h_prime * self.d) as i64;
        if log_mean > self.a as i64 + 6 {
            return 1.0;
        }
        // Twelve deviations hold all the weight. Where the mean is small, the terms still grow
        // until r is about k.
        let (mean, spread) = (two_to(log_mean), 12.0 * two_to((log_mean + 1) / 2));
        let (mut r, end) = ((mean - spread).max(0.0) as u64, (mean + spread) as u64 + 300);
        let stays_closed = 1.0 - two_to(-(self.a as i64));
        // Each Poisson weight follows from the last, so they are known up to a factor: their sum.
        let (mut weight, mut closed, mut all, mut forged) = (1.0, power(stays_closed, r), 0.0, 0.0);
        while r < end {
            (all, forged) = (all + weight, forged + weight * power(1.0 - closed, self.k as u64));
            r += 1;
            (weight, closed) = (weight * mean / r as f64, closed * stays_closed);
        }
        forged / all
    }

    /// The bits of strength of a key with values of `n` bytes after 2^`q` signatures, if the
    /// construction is ideal.
    pub const fn strength(&self, n: usize, q: u32) -> u32 {
        let bits = self.forgery_bits(q);
        if bits < 8 * n as u32 { bits } else { 8 * n as u32 }
    }

    /// Minus the base-2 logarithm of `forgery_chance`, rounded down.
    pub const fn forgery_bits(&self, q: u32) -> u32 {
        // This reads the exponent of the float just below it.
        1022u32.saturating_sub((self.forgery_chance(q).to_bits().saturating_sub(1) >> 52) as u32)
    }
}

const fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

const fn power(base: f64, exponent: u64) -> f64 {
    match exponent {
        0 => 1.0,
        _ => power(base * base, exponent / 2) * if exponent % 2 == 1 { base } else { 1.0 },
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    #[test]
    fn the_chance_of_a_forgery_is_that_of_the_formula() {
        for (h, a, k, q, expected) in [
            (63, 12, 14, 64, 133.75),
            (66, 6, 33, 64, 131.36),
            (63, 14, 17, 64, 193.91),
            (68, 9, 35, 64, 255.91),
            (22, 24, 6, 24, 128.63),
            (22, 24, 6, 27, 113.38),
            (20, 12, 14, 20, 140.51),
            (20, 12, 14, 30, 30.37),
            (20, 12, 14, 39, 0.0),
        ] {
            let parameters = Parameters { h_prime: h, d: 1, a, k, lg_w: 4 };
            let found = -parameters.forgery_chance(q).log2();
            assert_eq!(parameters.forgery_bits(q), expected as u32);
            assert!((found - expected).abs() < 0.006, "h={h} a={a} k={k} q={q}: {found}");
        }
    }
}

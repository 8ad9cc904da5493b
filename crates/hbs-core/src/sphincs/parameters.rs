//! The numbers of a set, and the rules that they keep.

use crate::fors::MAX_TREES;
use crate::parsed::MAX_DIGEST;

/// The numbers of FIPS 205, table 2, apart from n.
#[derive(Clone, Copy)]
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

impl Parameters {
    /// The first rule that these numbers break.
    pub(super) const fn broken_rule(&self) -> Option<&'static str> {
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
    pub(super) const fn md_bytes(&self) -> usize {
        (self.k * self.a).div_ceil(8)
    }

    /// The bits that number the trees of the bottom layer.
    pub(super) const fn tree_bits(&self) -> usize {
        self.h_prime * (self.d - 1)
    }

    /// The size of the message digest, which FIPS 205 calls m.
    pub(super) const fn digest_bytes(&self) -> usize {
        self.md_bytes() + self.tree_bits().div_ceil(8) + self.h_prime.div_ceil(8)
    }
}

//! FORS, the few-time signature under a SPHINCS+ hypertree (FIPS 205, section 8).

use hbs_lanes::MAX_LANES;

use crate::address::{Kind, Position, Site};
use crate::engine::Engine;
use crate::merkle::{Forest, Leaves, pick};
use crate::scheduler::{Opening, Scheduler};
use crate::scratch::with_scratch;
use crate::wots::base_2b;

/// Bounds the arrays that a signer keeps on the stack.
const MAX_TREES: usize = 64;

/// `k` trees of height `a`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fors {
    n: usize,
    a: usize,
    k: usize,
    /// SPHINCS+ read its indices from the low bits up, and FIPS 205 reads from the high bits down.
    low_bits_first: bool,
}

impl Fors {
    pub const fn new(n: usize, a: usize, k: usize, low_bits_first: bool) -> Self {
        assert!(k >= 2 && k <= MAX_TREES, "FORS has 2 to 64 trees");
        assert!(a >= 1 && a <= 24, "a FORS tree has a height of 1 to 24");
        Self { n, a, k, low_bits_first }
    }

    /// The bytes of the digest that choose the leaves.
    pub const fn digest_bytes(&self) -> usize {
        (self.k * self.a).div_ceil(8)
    }

    /// The size of the k roots.
    pub const fn roots_bytes(&self) -> usize {
        self.k * self.n
    }

    const fn opening_bytes(&self) -> usize {
        (1 + self.a) * self.n
    }

    /// The size of a signature.
    pub const fn bytes(&self) -> usize {
        self.k * self.opening_bytes()
    }

    /// The leaf that `md` opens in `tree`, numbered across all the trees.
    fn leaf(&self, md: &[u8], tree: usize) -> u32 {
        let (md, skip) = (&md[tree * self.a / 8..], tree * self.a % 8);
        let bits = if self.low_bits_first {
            let window = md.iter().take(5).rev().fold(0, |all, &byte| all << 8 | u64::from(byte));
            (window >> skip) as u32
        } else {
            base_2b(md, skip + self.a).next().expect("endless")
        };
        (tree as u32) << self.a | bits & ((1 << self.a) - 1)
    }

    /// FIPS 205, algorithm 16, which also gives the FORS key.
    pub fn sign(
        &self,
        (engine, scheduler): (&Engine<'_>, &mut Scheduler<'_>),
        site: Site,
        md: &[u8],
        signature: &mut [u8],
        key: &mut [u8],
    ) {
        let Self { n, a, k, .. } = *self;
        let site = site.of(Kind::Fors);
        let leaves: [u32; MAX_TREES] = core::array::from_fn(|tree| self.leaf(md, tree % k));
        let (height, count) = (a as u32, k as u32);
        let forest = Forest { leaves: Leaves::Secrets(site), site, height, first: 0, count };
        with_scratch(self.roots_bytes(), &mut |values| {
            scheduler.secrets(site, |tree| Position(0, leaves[tree]), 0, values);
            let openings = signature.chunks_exact_mut(self.opening_bytes());
            for (opening, secret) in openings.zip(values.chunks_exact(n)) {
                opening[..n].copy_from_slice(secret);
            }
            forest.build(engine, scheduler, &mut |z, first, nodes| {
                if z == height {
                    return values[first as usize * n..][..nodes.len()].copy_from_slice(nodes);
                }
                let last = first + (nodes.len() / n - 1) as u32;
                for tree in (first >> (height - z)) as usize..=(last >> (height - z)) as usize {
                    if let Some(node) = pick(n, first, nodes, (leaves[tree] >> z) ^ 1) {
                        let at = tree * self.opening_bytes() + (1 + z as usize) * n;
                        signature[at..][..n].copy_from_slice(node);
                    }
                }
            });
            scheduler.compress(&[site.of(Kind::ForsRoots)], values);
            key.copy_from_slice(&values[..n]);
        });
    }

    /// FIPS 205, algorithm 17, for each site: `claim(i)` gives md and the signature.
    pub fn keys<'s>(
        &self,
        scheduler: &mut Scheduler<'_>,
        sites: &[Site],
        claim: &dyn Fn(usize) -> (&'s [u8], &'s [u8]),
        keys: &mut [u8],
    ) {
        let (n, width) = (self.n, sites.len());
        let of =
            |kind| -> [Site; MAX_LANES] { core::array::from_fn(|i| sites[i % width].of(kind)) };
        let trees = of(Kind::Fors);
        // A row for each tree, with a value for each signature.
        let leaf = |i: usize| self.leaf(claim(i % width).0, i / width);
        let opened = |i: usize| {
            let signature = claim(i % width).1;
            signature[i / width * self.opening_bytes()..][..self.opening_bytes()].split_at(n)
        };
        with_scratch(width * self.roots_bytes(), &mut |rows| {
            for (i, value) in rows.chunks_exact_mut(n).enumerate() {
                value.copy_from_slice(opened(i).0);
            }
            scheduler.hash_each(&trees[..width], |i| Position(0, leaf(i)), rows);
            let opening = |i| Opening { site: trees[i % width], index: leaf(i), path: opened(i).1 };
            scheduler.climb(opening, rows);
            scheduler.compress(&of(Kind::ForsRoots)[..width], rows);
            keys.copy_from_slice(&rows[..width * n]);
        });
    }
}

//! FORS, the few-time signature under a SPHINCS+ hypertree (FIPS 205, section 8).

use hbs_lanes::MAX_LANES;

use crate::address::{AddressType, Position, Site};
use crate::engine::Builder;
use crate::merkle::{Forest, Leaves, Visit};
use crate::parsed::Parsed;
use crate::scheduler::{Opening, Scheduler};
use crate::scratch::with_scratch;
use crate::wots::base_2b;

/// This bounds the arrays that a signer keeps on the stack.
const MAX_TREES: usize = 64;

/// A key has `k` trees of height `a`. A signature opens one leaf of each, by its secret and path.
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

    /// `fors_skGen` (FIPS 205, algorithm 14), for the secret under each of `leaves`.
    fn sk_gen(scheduler: &mut Scheduler<'_>, site: Site, leaves: &[u32], secrets: &mut [u8]) {
        scheduler.secrets(site, |tree| Position::leaf(leaves[tree]), 0, secrets);
    }

    /// `fors_node` (FIPS 205, algorithm 15), for every node of all the trees.
    fn node(&self, builder: &mut Builder<'_, '_>, site: Site, visit: Visit<'_>) {
        let (height, count) = (self.a as u32, self.k as u32);
        Forest { leaves: Leaves::Secrets(site), site, height, first: 0, count }
            .build(builder, visit);
    }

    /// `fors_sign` (FIPS 205, algorithm 16). It has to build the trees, so it also writes the
    /// public key.
    pub fn sign(
        &self,
        builder: &mut Builder<'_, '_>,
        site: Site,
        md: &[u8],
        signature: &mut [u8],
        public_key: &mut [u8],
    ) {
        let Self { n, a, k, .. } = *self;
        let site = site.with_type(AddressType::FORS_TREE);
        let leaves: [u32; MAX_TREES] = core::array::from_fn(|tree| self.leaf(md, tree % k));
        with_scratch(self.roots_bytes(), &mut |values| {
            Self::sk_gen(builder.scheduler, site, &leaves, values);
            let openings = signature.chunks_exact_mut(self.opening_bytes());
            for (opening, secret) in openings.zip(values.chunks_exact(n)) {
                opening[..n].copy_from_slice(secret);
            }
            let roots = values;
            self.node(builder, site, &mut |run| {
                let (first, below_root) = (run.first as usize, a - run.height as usize);
                if below_root == 0 {
                    return roots[first * n..][..run.nodes.len()].copy_from_slice(run.nodes);
                }
                let last = first + run.nodes.len() / n - 1;
                for tree in first >> below_root..=last >> below_root {
                    let path = &mut signature[tree * self.opening_bytes() + n..][..a * n];
                    run.copy_to_path(n, leaves[tree], path);
                }
            });
            builder.scheduler.compress(&[site.with_type(AddressType::FORS_ROOTS)], roots);
            public_key.copy_from_slice(&roots[..n]);
        });
    }

    /// `fors_pkFromSig` (FIPS 205, algorithm 17) writes the public key that each signature leads to.
    pub fn pk_from_sig(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        public_keys: &mut [u8],
    ) {
        let (n, width) = (self.n, batch.len());
        let sites = |kind| -> [Site; MAX_LANES] {
            core::array::from_fn(|i| batch[i % width].site.with_type(kind))
        };
        let trees = sites(AddressType::FORS_TREE);
        // There is a row for each tree, with a value for each signature.
        let leaf = |i: usize| self.leaf(&batch[i % width].digest, i / width);
        let opening = |i: usize| {
            &batch[i % width].rest[i / width * self.opening_bytes()..][..self.opening_bytes()]
        };
        with_scratch(width * self.roots_bytes(), &mut |rows| {
            for (i, secret) in rows.chunks_exact_mut(n).enumerate() {
                secret.copy_from_slice(&opening(i)[..n]);
            }
            scheduler.f_each(&trees[..width], |i| Position::leaf(leaf(i)), rows);
            let way =
                |i| Opening { site: trees[i % width], index: leaf(i), path: &opening(i)[n..] };
            scheduler.climb(way, rows);
            scheduler.compress(&sites(AddressType::FORS_ROOTS)[..width], rows);
            public_keys.copy_from_slice(&rows[..width * n]);
        });
        for parsed in batch {
            parsed.take(self.bytes());
        }
    }
}

//! FORS, the few-time signature under a SPHINCS+ hypertree (FIPS 205, section 8).

use hbs_lanes::{VERIFIER_LANES, one_copy};

use crate::address::{AddressType, Position, Site};
use crate::kept::Progress;
use crate::merkle::{Forest, Leaves, Run};
use crate::parsed::Parsed;
use crate::scheduler::{Opening, Scheduler};
use crate::scratch::with_scratch;

/// This bounds the arrays that a signer keeps on the stack.
pub(crate) const MAX_TREES: usize = 64;

/// Progress is told of each node of this height. The pieces that threads build are all higher.
const REPORTED: u32 = 7;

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
        Self { n, a, k, low_bits_first }
    }

    /// The calls of PRF, F and H that make all the trees.
    pub const fn hashes(&self) -> u64 {
        (3 * self.k as u64) << self.a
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

    /// The leaf that `md` opens in `tree`, numbered across all the trees. For FIPS 205 that is
    /// `base_2b` (algorithm 4) of `md`.
    fn leaf(&self, md: &[u8], tree: usize) -> u32 {
        let (md, skip) = (&md[tree * self.a / 8..], tree * self.a % 8);
        // An index has at most 25 bits, so it lies within four bytes.
        let window = (0..4).fold(0, |all, i| all << 8 | u32::from(*md.get(i).unwrap_or(&0)));
        let bits = match self.low_bits_first {
            true => window.swap_bytes() >> skip,
            false => window >> (32 - skip - self.a),
        };
        (tree as u32) << self.a | bits & ((1 << self.a) - 1)
    }

    /// The key pair at `site`, as `md` opens it.
    pub fn opened(&self, site: Site, md: &[u8]) -> Opened {
        let leaves = core::array::from_fn(|tree| self.leaf(md, tree % self.k));
        Opened { fors: *self, site: site.with_type(AddressType::FORS_TREE), leaves }
    }

    /// `fors_pkFromSig` (FIPS 205, algorithm 17) writes the public key that each signature leads to.
    pub fn pk_from_sig(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        public_keys: &mut [u8],
    ) {
        let (n, width) = (self.n, batch.len().clamp(1, VERIFIER_LANES));
        let sites = |kind| -> [Site; VERIFIER_LANES] {
            core::array::from_fn(|i| batch[i % width].site.with_type(kind))
        };
        let trees = sites(AddressType::FORS_TREE);
        // There is a row for each tree, with a value for each signature.
        let leaf = |i: usize| one_copy(|| self.leaf(&batch[i % width].digest, i / width));
        let opening = |i: usize| {
            one_copy(|| {
                &batch[i % width].rest[i / width * self.opening_bytes()..][..self.opening_bytes()]
            })
        };
        with_scratch(width * self.roots_bytes(), &mut |rows| {
            for (i, secret) in rows.chunks_exact_mut(n).enumerate() {
                secret.copy_from_slice(&opening(i)[..n]);
            }
            scheduler.f_each(&trees[..width], |i| Position::leaf(leaf(i)), rows);
            let way =
                |i| Opening { site: trees[i % width], index: leaf(i), path: &opening(i)[n..] };
            scheduler.climb(&way, rows);
            scheduler.compress(&sites(AddressType::FORS_ROOTS)[..width], 0, self.k, rows);
            public_keys.copy_from_slice(&rows[..width * n]);
        });
        for parsed in batch {
            parsed.take(self.bytes());
        }
    }
}

/// One FORS key pair, with the leaf of each tree that a signature opens.
pub(crate) struct Opened {
    fors: Fors,
    site: Site,
    leaves: [u32; MAX_TREES],
}

impl Opened {
    /// `fors_sign` (FIPS 205, algorithm 16). It has to build the trees, so it also writes the
    /// public key.
    pub fn sign(
        &self,
        scheduler: &mut Scheduler<'_>,
        progress: Progress<'_>,
        signature: &mut [u8],
        public_key: &mut [u8],
    ) {
        with_scratch(self.fors.roots_bytes(), &mut |roots| {
            self.sk_gen(scheduler, roots, signature);
            self.trees()
                .build_here(scheduler, None, &mut |run| self.keep(run, progress, signature, roots));
            self.public_key(scheduler, roots, public_key);
        });
    }

    /// `fors_skGen` (FIPS 205, algorithm 14) writes the secret under each opened leaf to its place
    /// in `signature`. `room` has the size of the roots.
    pub fn sk_gen(&self, scheduler: &mut Scheduler<'_>, room: &mut [u8], signature: &mut [u8]) {
        scheduler.secrets(self.site, |tree| Position::leaf(self.leaves[tree]), 0, room);
        let openings = signature.chunks_exact_mut(self.fors.opening_bytes());
        for (opening, secret) in openings.zip(room.chunks_exact(self.fors.n)) {
            opening[..secret.len()].copy_from_slice(secret);
        }
    }

    /// All the trees. To build them is `fors_node` (FIPS 205, algorithm 15) for every node.
    pub fn trees(&self) -> Forest {
        let (height, count) = (self.fors.a as u32, self.fors.k as u32);
        Forest { leaves: Leaves::Secrets(self.site), site: self.site, height, first: 0, count }
    }

    /// Copies what `run` has of the authentication paths to `signature`, and of the roots to `roots`.
    pub fn keep(
        &self,
        run: Run<'_>,
        progress: Progress<'_>,
        signature: &mut [u8],
        roots: &mut [u8],
    ) {
        let Fors { n, a, .. } = self.fors;
        if run.height == REPORTED.min(a as u32) {
            progress(((run.nodes.len() / n) as u64) << run.height);
        }
        let (first, below_root) = (run.first as usize, a - run.height as usize);
        if below_root == 0 {
            return roots[first * n..][..run.nodes.len()].copy_from_slice(run.nodes);
        }
        let last = first + run.nodes.len() / n - 1;
        for tree in first >> below_root..=last >> below_root {
            let path = &mut signature[tree * self.fors.opening_bytes() + n..][..a * n];
            run.copy_to_path(n, self.leaves[tree], path);
        }
    }

    /// Compresses `roots`, which it overwrites, into the public key.
    pub fn public_key(&self, scheduler: &mut Scheduler<'_>, roots: &mut [u8], key: &mut [u8]) {
        scheduler.compress(&[self.site.with_type(AddressType::FORS_ROOTS)], 0, self.fors.k, roots);
        key.copy_from_slice(&roots[..self.fors.n]);
    }
}

//! FORS, the few-time signature under a SPHINCS+ hypertree (FIPS 205, section 8).

use hbs_lanes::MAX_LANES;

use super::forest::{Forest, Leaves, Run};
use super::kept::Progress;
use super::parsed::{MAX_DIGEST, Parsed};
use crate::hash::address::{AddressType, Position, Site};
use crate::hash::scheduler::{Opening, Scheduler};
use crate::system::scratch::with_scratch;

/// This bounds the arrays that a signer keeps on the stack.
pub(crate) const MAX_TREES: usize = 64;

/// Progress is reported once for each node of this height. The pieces that threads build are all higher.
const REPORTED: u32 = 7;

/// FORS, the few-time signature (FIPS 205, section 8).
///
/// A key has `k` Merkle trees of height `a`, with a secret under each leaf. A signature opens one
/// leaf of each, by its secret and its path. The `k · a` bits of a digest say which.
///
/// ```
/// use hbs_core::{Address, hazmat::{Fors, with_keys}};
///
/// let (fors, at, digest) = (Fors::new(16, 6, 8), Address::new().key_pair(5), [7; 6]);
/// with_keys::<hbs_standard::slh_dsa::Sha2, 16, _>(&[1; 16], &[2; 16], |hash| {
///     let (mut public_key, mut found, mut signature) = ([0; 16], [0; 16], vec![0; fors.bytes()]);
///     fors.sign(hash, at, &digest, &mut signature, &mut public_key);
///     fors.pk_from_sig(hash, at, &digest, &signature, &mut found);
///     assert_eq!(found, public_key);
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fors {
    n: usize,
    pub(super) a: usize,
    pub(super) k: usize,
    /// SPHINCS+ read its indices from the low bits up, and FIPS 205 reads from the high bits down.
    low_bits_first: bool,
}

impl Fors {
    /// Keys of 2 to 64 trees of height 1 to 25, with values of `n` bytes.
    pub const fn new(n: usize, a: usize, k: usize) -> Self {
        assert!(a >= 1 && a <= 25 && k >= 2 && k <= MAX_TREES && a * k <= 8 * MAX_DIGEST);
        Self { n, a, k, low_bits_first: false }
    }

    /// The same as SPHINCS+ had it before FIPS 205, if `so`.
    pub(crate) const fn low_bits_first(self, so: bool) -> Self {
        Self { low_bits_first: so, ..self }
    }

    /// The calls of PRF, F and H that make all the trees.
    #[cfg(feature = "parallel")]
    pub(crate) const fn hashes(&self) -> u64 {
        (3 * self.k as u64) << self.a
    }

    /// The size of the k roots.
    pub(crate) const fn roots_bytes(&self) -> usize {
        self.k * self.n
    }

    #[inline(always)]
    const fn opening_bytes(&self) -> usize {
        (1 + self.a) * self.n
    }

    /// The size of a signature.
    #[inline(always)]
    pub const fn bytes(&self) -> usize {
        self.k * self.opening_bytes()
    }

    /// The leaf that `md` opens in `tree`, numbered across all the trees. For FIPS 205 that is
    /// `base_2b` (algorithm 4) of `md`.
    #[inline]
    pub(super) fn leaf(&self, md: &[u8], tree: usize) -> u32 {
        let (start, skip) = (tree * self.a / 8, tree * self.a % 8);
        // An index has at most 25 bits, so it lies within four bytes.
        let window =
            (0..4).fold(0, |all, i| all << 8 | u32::from(*md.get(start + i).unwrap_or(&0)));
        let bits = match self.low_bits_first {
            true => window.swap_bytes() >> skip,
            false => window >> (32 - skip - self.a),
        };
        (tree as u32) << self.a | bits & ((1 << self.a) - 1)
    }

    /// The key pair at `site`, as `md` opens it.
    pub(crate) fn opened(&self, site: Site, md: &[u8]) -> Opened {
        let leaves = core::array::from_fn(|tree| self.leaf(md, tree % self.k));
        Opened { fors: *self, site: site.with_type(AddressType::FORS_TREE), leaves }
    }

    /// `fors_sign` (FIPS 205, algorithm 16). It has to build the trees, so it also writes the
    /// public key.
    pub fn sign(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        md: &[u8],
        signature: &mut [u8],
        public_key: &mut [u8],
    ) {
        self.opened(at.into(), md).sign(scheduler, &mut |_| {}, signature, public_key);
    }

    /// `fors_pkFromSig` (FIPS 205, algorithm 17) writes the public key that `signature` leads to.
    pub fn pk_from_sig(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        md: &[u8],
        signature: &[u8],
        public_key: &mut [u8],
    ) {
        let mut parsed = Parsed::of_part(at.into(), signature);
        parsed.digest.iter_mut().zip(md).for_each(|(place, byte)| *place = *byte);
        self.pk_from_sigs(scheduler, &mut [parsed], public_key);
    }

    /// `pk_from_sig` of each signature side by side.
    pub(crate) fn pk_from_sigs(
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
            scheduler.climb(&way, rows);
            scheduler.compress(&sites(AddressType::FORS_ROOTS)[..width], rows);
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
    /// `Fors::sign`, which reports the leaves that it makes.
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
        scheduler.t(self.site.with_type(AddressType::FORS_ROOTS), roots);
        key.copy_from_slice(&roots[..self.fors.n]);
    }
}

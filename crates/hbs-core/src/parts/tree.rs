//! One Merkle tree of WOTS+ keys (FIPS 205, section 6; RFC 8391, section 4.1), or of the
//! Winternitz keys of LMS (RFC 8554, section 5).

use hbs_lanes::declassify;

use super::forest::{Forest, Leaves, Run};
use super::kept::KeptTree;
use super::parsed::Parsed;
use super::wots::Wots;
use crate::hash::address::{AddressType, Site};
use crate::hash::engine::Builder;
use crate::hash::scheduler::{Capture, MAX_CHAINS, Opening, Scheduler};
use crate::system::scratch::{MAX_SCRATCH, with_scratch};

/// A Merkle tree whose leaves are WOTS+ keys, which FIPS 205 calls XMSS (section 6). **Each leaf may
/// sign once.**
///
/// A signature is one of WOTS+, and then the *authentication path*: the siblings on the way from its
/// leaf to the root. An address gives the layer and the tree, and the leaf as its key pair.
///
/// ```
/// use hbs_core::{Address, hazmat::{MerkleTree, with_keys}};
///
/// let (tree, at) = (MerkleTree::new(16, 4, 3), Address::new().key_pair(5));
/// with_keys::<hbs_standard::slh_dsa::Sha2, 16, _>(&[1; 16], &[2; 16], |hash| {
///     let (mut root, mut signature) = ([0; 16], vec![0; tree.bytes()]);
///     tree.root(hash, at, &mut root);
///     let (mut signed, mut checked) = ([7; 16], [7; 16]);
///     tree.sign(hash, at, &mut signed, &mut signature);
///     tree.pk_from_sig(hash, at, &signature, &mut checked);
///     assert_eq!([signed, checked], [root; 2]);
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MerkleTree {
    pub(crate) n: usize,
    pub(crate) wots: Wots,
    pub(crate) height: u32,
}

impl MerkleTree {
    /// Trees of a `height` from 1 to 30, over the keys of [`Wots::new`].
    pub const fn new(n: usize, lg_w: usize, height: usize) -> Self {
        assert!(height >= 1 && height <= 30, "a tree has a height of 1 to 30");
        Self { n, wots: Wots::new(n, lg_w), height: height as u32 }
    }

    /// The size of an authentication path.
    #[inline(always)]
    pub const fn path_bytes(&self) -> usize {
        self.height as usize * self.n
    }

    /// The size of a signature.
    #[inline(always)]
    pub const fn bytes(&self) -> usize {
        self.wots.bytes() + self.path_bytes()
    }

    /// About how many hashes make a tree.
    #[cfg(feature = "alloc")]
    pub(crate) const fn hashes(&self) -> u64 {
        self.wots.hashes() << self.height
    }

    /// The key pair of `layer` that has the number `index` when all of that layer are counted.
    #[inline]
    pub(crate) fn key_pair(&self, layer: u8, index: u64) -> Site {
        let key_pair = (index & ((1 << self.height) - 1)) as u32;
        Site { layer, tree: index >> self.height, key_pair, kind: AddressType::WOTS_HASH }
    }

    /// The most signatures that `pk_from_sigs` takes at once.
    pub(crate) fn max_batch(&self, scheduler: &Scheduler<'_>) -> usize {
        scheduler.max_width().min(MAX_SCRATCH / self.wots.bytes())
    }

    /// The tree that has `site` in it.
    pub(crate) fn at(&self, site: Site) -> Forest {
        let (leaves, site) = (Leaves::Wots(self.wots), site.with_type(AddressType::TREE));
        Forest { leaves, site, height: self.height, first: 0, count: 1 }
    }

    /// `xmss_node` (FIPS 205, algorithm 9), for the root of the tree at `at`.
    pub fn root(&self, scheduler: &mut Scheduler<'_>, at: impl Into<Site>, root: &mut [u8]) {
        self.at(at.into()).build_here(scheduler, None, &mut |run| self.keep_root(run, root));
        declassify(root);
    }

    /// `root`, on threads if they are allowed.
    pub(crate) fn root_on_threads(
        &self,
        builder: &mut Builder<'_, '_>,
        site: Site,
        root: &mut [u8],
    ) {
        self.at(site).build(builder, &mut |run| self.keep_root(run, root));
        declassify(root);
    }

    fn keep_root(&self, run: Run<'_>, root: &mut [u8]) {
        if run.height == self.height {
            root.copy_from_slice(run.nodes);
        }
    }

    /// `treeHash` (RFC 8391, algorithm 9) over leaves of your own, which `leaves` writes from an
    /// index on. This writes the root, and the path of the leaf at `at`.
    pub fn build_over(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        mut leaves: impl FnMut(&mut Scheduler<'_>, u32, &mut [u8]),
        path: &mut [u8],
        root: &mut [u8],
    ) {
        let site = at.into();
        self.at(site).reduce(scheduler, 0, &mut leaves, &mut |run| {
            self.keep_root(run, root);
            run.copy_to_path(self.n, site.key_pair, path);
        });
    }

    /// Replaces `leaf`, which is the one at `at`, by the root that `path` leads to.
    pub fn root_from_path(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        path: &[u8],
        leaf: &mut [u8],
    ) {
        self.climb(scheduler, &mut [Parsed::of_part(at.into(), path)], leaf);
    }

    /// `xmss_sign` (FIPS 205, algorithm 10) signs `value` with the key pair at `at`. It has to
    /// build the tree, so it also replaces `value` by the root.
    ///
    /// The WOTS+ signature costs nothing, since the chains of its leaf pass through it.
    pub fn sign(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        value: &mut [u8],
        signature: &mut [u8],
    ) {
        let (signature, path) = signature.split_at_mut(self.wots.bytes());
        let (site, mut digits) = (at.into(), [0; MAX_CHAINS]);
        let digits = self.wots.digits(value, &mut digits);
        let mut capture = Capture { leaf: site.key_pair, digits, signature };
        self.at(site).build_here(scheduler, Some(&mut capture), &mut |run| {
            self.keep_root(run, value);
            run.copy_to_path(self.n, site.key_pair, path);
        });
    }

    /// `sign`, for a tree that is kept.
    pub(crate) fn sign_from_kept(
        &self,
        builder: &mut Builder<'_, '_>,
        kept: &KeptTree<&[u8]>,
        site: Site,
        value: &mut [u8],
        signature: &mut [u8],
    ) {
        let (wots_signature, path) = signature.split_at_mut(self.wots.bytes());
        self.wots.sign(builder.scheduler, site, value, wots_signature);
        kept.path(builder, site.key_pair, path);
        value.copy_from_slice(kept.root());
    }

    /// `xmss_pkFromSig` (FIPS 205, algorithm 11) or `XMSS_rootFromSig` (RFC 8391, algorithm 13)
    /// replaces the signed `value` by the root that `signature` leads to.
    pub fn pk_from_sig(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        signature: &[u8],
        value: &mut [u8],
    ) {
        let batch = &mut [Parsed::of_part(at.into(), signature)];
        with_scratch(self.wots.bytes(), &mut |ends| {
            self.pk_from_sigs(scheduler, batch, value, ends)
        });
    }

    /// `pk_from_sig` of each signature side by side. `ends` is as for `Wots::pk_from_sigs`.
    pub(crate) fn pk_from_sigs(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        ends: &mut [u8],
    ) {
        self.wots.pk_from_sigs(scheduler, batch, values, ends);
        self.climb(scheduler, batch, values);
    }

    /// Replaces each leaf in `values` by the root that the path of its signature leads to.
    pub(crate) fn climb(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
    ) {
        let opening = |i: usize| Opening {
            site: batch[i].site.with_type(AddressType::TREE),
            index: batch[i].site.key_pair,
            path: &batch[i].rest[..self.path_bytes()],
        };
        scheduler.climb(&opening, values);
        for parsed in batch {
            parsed.take(self.path_bytes());
        }
    }
}

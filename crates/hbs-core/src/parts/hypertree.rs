//! Layers of XMSS trees, each of which signs a root below it (FIPS 205, section 7; RFC 8391,
//! section 4.2).

use hbs_lanes::declassify;

use super::kept::KeptTree;
use super::parsed::Parsed;
use super::tree::MerkleTree;
use crate::hash::address::Site;
use crate::hash::engine::Builder;
use crate::hash::scheduler::Scheduler;
use crate::system::scratch::with_scratch;

/// Layers of Merkle trees, each of which signs a root below it (FIPS 205, section 7).
///
/// A signature has one of a [`MerkleTree`] for each layer, from the bottom up. An address gives the
/// tree and the key pair of the bottom layer. **Each may sign once.**
///
/// ```
/// use hbs_core::{Address, hazmat::{Hypertree, MerkleTree, with_keys}};
///
/// let hypertree = Hypertree::new(MerkleTree::new(16, 4, 3), 2);
/// let at = Address::new().tree(6).key_pair(5);
/// with_keys::<hbs_standard::slh_dsa::Sha2, 16, _>(&[1; 16], &[2; 16], |hash| {
///     let (mut root, mut signature) = ([0; 16], vec![0; hypertree.bytes()]);
///     hypertree.root(hash, &mut root);
///     hypertree.sign(hash, at, &[7; 16], &mut signature);
///     assert!(hypertree.verify(hash, at, &[7; 16], &signature, &root));
///     assert!(!hypertree.verify(hash, at, &[8; 16], &signature, &root));
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Hypertree {
    pub(crate) tree: MerkleTree,
    pub(crate) layers: usize,
}

impl Hypertree {
    /// So many `layers` of such trees. All but one of them are at most 64 high together.
    pub const fn new(tree: MerkleTree, layers: usize) -> Self {
        let fits = layers >= 1 && tree.height as usize * (layers - 1) <= 64;
        assert!(fits, "a tree's number has at most 64 bits");
        Self { tree, layers }
    }

    /// The size of a signature.
    #[inline(always)]
    pub const fn bytes(&self) -> usize {
        self.layers * self.tree.bytes()
    }

    /// The key pair that signs the root of the tree of `site`.
    #[inline]
    pub(crate) fn above(&self, site: Site) -> Site {
        self.tree.key_pair(site.layer + 1, site.tree)
    }

    /// A site in the tree whose root is the public key.
    pub(crate) fn top(&self) -> Site {
        Site { layer: (self.layers - 1) as u8, ..Site::default() }
    }

    /// The number of trees in `layer`.
    pub(crate) fn trees_in(&self, layer: u8) -> u128 {
        1 << (self.tree.height * u32::from(self.top().layer - layer))
    }

    /// The public key, which is the root of the top tree (FIPS 205, algorithm 18).
    pub fn root(&self, scheduler: &mut Scheduler<'_>, root: &mut [u8]) {
        self.tree.root(scheduler, self.top(), root);
    }

    /// `ht_sign` (FIPS 205, algorithm 12).
    pub fn sign(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        value: &[u8],
        signature: &mut [u8],
    ) {
        let node = &mut [0; 64][..value.len()];
        node.copy_from_slice(value);
        self.each_layer(at.into(), signature, |site, part| {
            self.tree.sign(scheduler, site, node, part)
        });
    }

    fn each_layer(
        &self,
        mut site: Site,
        signature: &mut [u8],
        mut sign: impl FnMut(Site, &mut [u8]),
    ) {
        assert_eq!(signature.len(), self.bytes());
        for part in signature.chunks_exact_mut(self.tree.bytes()) {
            sign(site, part);
            site = self.above(site);
        }
    }

    /// `sign`, which builds only the trees that `kept` does not give, and overwrites `value`.
    pub(crate) fn sign_with_kept<'k>(
        &self,
        builder: &mut Builder<'_, '_>,
        kept: impl Fn(Site) -> Option<KeptTree<&'k [u8]>>,
        site: Site,
        value: &mut [u8],
        signature: &mut [u8],
    ) {
        self.each_layer(site, signature, |site, signature| {
            declassify(value);
            match kept(site) {
                Some(tree) => self.tree.sign_from_kept(builder, &tree, site, value, signature),
                None => self.tree.sign(builder.scheduler, site, value, signature),
            }
        });
    }

    /// `ht_verify` (FIPS 205, algorithm 13) decides whether `signature` leads from `value` to `root`.
    #[must_use]
    pub fn verify(
        &self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        value: &[u8],
        signature: &[u8],
        root: &[u8],
    ) -> bool {
        let (mut batch, node) =
            ([Parsed::of_part(at.into(), signature)], &mut [0; 64][..value.len()]);
        node.copy_from_slice(value);
        if signature.len() == self.bytes() {
            self.verify_each(scheduler, &mut batch, node, root);
        }
        batch[0].valid
    }

    /// `verify` of each signature side by side, from its value in `values`.
    pub(crate) fn verify_each(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        root: &[u8],
    ) {
        self.climb(scheduler, batch, values, self.layers);
        for (parsed, value) in batch.iter_mut().zip(values.chunks_exact(self.tree.n)) {
            parsed.valid = value == root;
        }
    }

    /// Replaces each of `values` by the root that the next `layers` parts of its signature lead to.
    pub(crate) fn climb(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        layers: usize,
    ) {
        with_scratch(batch.len() * self.tree.wots.bytes(), &mut |ends| {
            for _ in 0..layers {
                self.tree.pk_from_sigs(scheduler, batch, values, ends);
                batch.iter_mut().for_each(|parsed| parsed.site = self.above(parsed.site));
            }
        });
    }
}

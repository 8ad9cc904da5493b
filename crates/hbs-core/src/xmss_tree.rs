//! One Merkle tree of WOTS+ keys (FIPS 205, section 6; RFC 8391, section 4.1), or of the
//! Winternitz keys of LMS (RFC 8554, section 5).

use hbs_lanes::{COMPACT, declassify};

use crate::address::{AddressType, Site};
use crate::engine::Builder;
use crate::kept::KeptTree;
use crate::merkle::{Forest, Leaves};
use crate::parsed::Parsed;
use crate::scheduler::{Capture, MAX_CHAINS, Opening, Scheduler};
use crate::scratch::MAX_SCRATCH;
use crate::wots::Wots;

/// The shape that all the trees of a layer share. A signature by one is a WOTS+ signature
/// followed by an authentication path.
#[derive(Clone, Copy, Debug)]
pub struct XmssTree {
    pub(crate) n: usize,
    pub(crate) wots: Wots,
    pub(crate) height: u32,
}

impl XmssTree {
    pub(crate) const fn new(n: usize, lg_w: usize, height: usize) -> Self {
        assert!(height >= 1 && height <= 30, "a tree has a height of 1 to 30");
        Self { n, wots: Wots::new(n, lg_w), height: height as u32 }
    }

    /// The size of an authentication path.
    pub(crate) const fn path_bytes(&self) -> usize {
        self.height as usize * self.n
    }

    /// The size of a signature.
    pub(crate) const fn bytes(&self) -> usize {
        self.wots.bytes() + self.path_bytes()
    }

    /// About how many hashes make a tree.
    pub(crate) const fn hashes(&self) -> u64 {
        self.wots.hashes() << self.height
    }

    /// The key pair of `layer` that has the number `index` when all of that layer are counted.
    pub(crate) fn key_pair(&self, layer: u8, index: u64) -> Site {
        let key_pair = (index & ((1 << self.height) - 1)) as u32;
        Site { layer, tree: index >> self.height, key_pair, kind: AddressType::WOTS_HASH }
    }

    /// The most signatures that `pk_from_sig` takes at once.
    pub(crate) fn max_batch(&self, scheduler: &Scheduler<'_>) -> usize {
        if COMPACT { 1 } else { scheduler.max_width().min(MAX_SCRATCH / self.wots.bytes()) }
    }

    /// The tree that has `site` in it.
    pub(crate) fn at(&self, site: Site) -> Forest {
        let (leaves, site) = (Leaves::Wots(self.wots), site.with_type(AddressType::TREE));
        Forest { leaves, site, height: self.height, first: 0, count: 1 }
    }

    /// `xmss_node` (FIPS 205, algorithm 9), for the root of the tree of `site`.
    pub(crate) fn node(&self, builder: &mut Builder<'_, '_>, site: Site, root: &mut [u8]) {
        self.at(site).build(builder, &mut |run| {
            if run.height == self.height {
                root.copy_from_slice(run.nodes);
            }
        });
        declassify(root);
    }

    /// `xmss_sign` (FIPS 205, algorithm 10) signs `value` with the key pair at `site`. It has to
    /// build the tree, so it also replaces `value` by the root.
    ///
    /// The WOTS+ signature costs nothing, since the chains of its leaf pass through it.
    pub(crate) fn sign(
        &self,
        scheduler: &mut Scheduler<'_>,
        site: Site,
        value: &mut [u8],
        signature: &mut [u8],
    ) {
        let (signature, path) = signature.split_at_mut(self.wots.bytes());
        let mut digits = [0; MAX_CHAINS];
        let digits = self.wots.digits(value, &mut digits);
        let mut capture = Capture { leaf: site.key_pair, digits, signature };
        self.at(site).build_here(scheduler, Some(&mut capture), &mut |run| {
            if run.height == self.height {
                value.copy_from_slice(run.nodes);
            }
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
    /// replaces each signed value by the root that its signature leads to.
    ///
    /// `ends` has the size that `Wots::room_for_ends` gives.
    pub(crate) fn pk_from_sig(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        ends: &mut [u8],
    ) {
        self.wots.pk_from_sig(scheduler, batch, values, ends);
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

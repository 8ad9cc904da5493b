//! Layers of XMSS trees, each of which signs a root below it (FIPS 205, section 7; RFC 8391,
//! section 4.2).

use hbs_lanes::declassify;

use crate::address::Site;
use crate::engine::Builder;
use crate::kept::KeptTree;
use crate::parsed::Parsed;
use crate::scheduler::Scheduler;
use crate::scratch::with_scratch;
use crate::xmss_tree::XmssTree;

/// A signature has one XMSS signature for each layer, from the bottom up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hypertree {
    pub xmss: XmssTree,
    pub layers: usize,
}

impl Hypertree {
    pub const fn new(xmss: XmssTree, layers: usize) -> Self {
        let fits = layers >= 1 && xmss.height as usize * (layers - 1) <= 64;
        assert!(fits, "a tree's number has at most 64 bits");
        Self { xmss, layers }
    }

    /// The size of a signature.
    pub const fn bytes(&self) -> usize {
        self.layers * self.xmss.bytes()
    }

    /// The key pair that signs the root of the tree of `site`.
    pub fn above(&self, site: Site) -> Site {
        self.xmss.key_pair(site.layer + 1, site.tree)
    }

    /// A site in the tree whose root is the public key.
    pub fn top(&self) -> Site {
        Site { layer: (self.layers - 1) as u8, ..Site::default() }
    }

    /// The number of trees in `layer`.
    pub fn trees_in(&self, layer: u8) -> u128 {
        1 << (self.xmss.height * u32::from(self.top().layer - layer))
    }

    /// `ht_sign` (FIPS 205, algorithm 12) signs `value`, starting with the key pair at `site`.
    /// The trees that `kept` does not give are built.
    pub fn sign<'k>(
        &self,
        builder: &mut Builder<'_, '_>,
        kept: impl Fn(Site) -> Option<KeptTree<&'k [u8]>>,
        mut site: Site,
        value: &mut [u8],
        signature: &mut [u8],
    ) {
        for signature in signature.chunks_exact_mut(self.xmss.bytes()) {
            declassify(value);
            match kept(site) {
                Some(tree) => self.xmss.sign_from_kept(builder, &tree, site, value, signature),
                None => self.xmss.sign(builder.scheduler, site, value, signature),
            }
            site = self.above(site);
        }
    }

    /// `ht_verify` (FIPS 205, algorithm 13) decides whether each signature leads from its value in
    /// `values` to `root`.
    pub fn verify(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        root: &[u8],
    ) {
        self.climb(scheduler, batch, values, self.layers);
        for (parsed, value) in batch.iter_mut().zip(values.chunks_exact(self.xmss.n)) {
            parsed.valid = value == root;
        }
    }

    /// Replaces each of `values` by the root that the next `layers` parts of its signature lead to.
    pub fn climb(
        &self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        layers: usize,
    ) {
        with_scratch(self.xmss.wots.room_for_ends(scheduler, batch.len()), &mut |ends| {
            for _ in 0..layers {
                self.xmss.pk_from_sig(scheduler, batch, values, ends);
                batch.iter_mut().for_each(|parsed| parsed.site = self.above(parsed.site));
            }
        });
    }
}

//! Which trees and signatures an XMSS signer keeps. None of it is secret, and none changes a byte.

use alloc::vec::Vec;

use hbs_lanes::declassify;

use crate::Error;
use crate::address::{AddressType, Site};
use crate::engine::Builder;
use crate::hypertree::Hypertree;
use crate::kept::{Header, OwnedTree, Progress};
use crate::memory::make_room;

/// The signature of a root by the layer above it, which serves until the lower tree is spent.
#[derive(Clone)]
struct RootSignature {
    signer: Site,
    bytes: Vec<u8>,
}

/// The trees in use, perhaps the next ones, and the signatures of the upper layers.
pub(super) struct Cache {
    hypertree: Hypertree,
    /// The bytes that each tree may take.
    budget: u64,
    ahead: bool,
    /// There are at most two trees for each layer.
    trees: Vec<OwnedTree>,
    /// Entry j is the latest signature by layer j. The bottom layer signs messages, and has none.
    signatures: Vec<Option<RootSignature>>,
    /// Whether `export` would differ from the last time.
    changed: bool,
}

impl Cache {
    pub fn new(hypertree: Hypertree, budget: usize, ahead: bool) -> Self {
        let most_trees = if ahead { 2 * hypertree.layers - 1 } else { hypertree.layers };
        Self {
            hypertree,
            budget: (budget / most_trees) as u64,
            ahead,
            trees: Vec::new(),
            signatures: alloc::vec![None; hypertree.layers],
            changed: false,
        }
    }

    fn find(&self, site: Site) -> Option<usize> {
        self.trees.iter().position(|kept| kept.tree().site == site.with_type(AddressType::TREE))
    }

    /// The place in `trees` of the tree of `site`, built or not. Of that layer, only the tree
    /// `current` and its successor stay.
    fn entry(&mut self, site: Site, current: u64) -> Result<usize, Error> {
        self.trees.retain(|kept| {
            let other = kept.tree().site;
            other.layer != site.layer || (current..=current + 1).contains(&other.tree)
        });
        if let Some(place) = self.find(site) {
            return Ok(place);
        }
        let xmss = self.hypertree.xmss;
        self.trees.push(OwnedTree::new(xmss.n, xmss.at(site), self.budget)?);
        Ok(self.trees.len() - 1)
    }

    /// The tree of `site`, which is completed first if need be.
    pub fn whole(
        &mut self,
        builder: &mut Builder<'_, '_>,
        site: Site,
        progress: Progress<'_>,
    ) -> Result<&mut OwnedTree, Error> {
        let place = self.entry(site, site.tree)?;
        let tree = &mut self.trees[place];
        self.changed |= !tree.top.is_whole();
        tree.top.complete(builder, progress);
        Ok(tree)
    }

    /// How many leaves of the tree of `site` there are so far.
    pub fn built(&self, site: Site) -> u64 {
        self.find(site).map_or(0, |place| self.trees[place].top.built())
    }

    /// Writes the root of the tree of `site`.
    pub fn root(
        &mut self,
        builder: &mut Builder<'_, '_>,
        site: Site,
        progress: Progress<'_>,
        root: &mut [u8],
    ) -> Result<(), Error> {
        root.copy_from_slice(self.whole(builder, site, progress)?.top.root());
        declassify(root);
        Ok(())
    }

    /// Writes all of the hypertree signature from `site` that does not depend on the message, which
    /// is everything but the first WOTS+ signature.
    pub fn presign(
        &mut self,
        builder: &mut Builder<'_, '_>,
        mut site: Site,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let (xmss, mut below) = (self.hypertree.xmss, None);
        for part in signature.chunks_exact_mut(xmss.bytes()) {
            match (below, &self.signatures[usize::from(site.layer)]) {
                (None, _) => self.path(builder, site, &mut part[xmss.wots.bytes()..])?,
                (_, Some(kept)) if kept.signer == site => part.copy_from_slice(&kept.bytes),
                (Some(below), _) => self.tree_sig(builder, site, below, part)?,
            }
            if self.ahead {
                self.work_ahead(builder, site)?;
            }
            (below, site) = (Some(site), self.hypertree.above(site));
        }
        Ok(())
    }

    fn path(
        &mut self,
        builder: &mut Builder<'_, '_>,
        site: Site,
        path: &mut [u8],
    ) -> Result<(), Error> {
        self.whole(builder, site, &mut |_| {})?.path(builder, site.key_pair, path)
    }

    /// `treeSig` (RFC 8391, algorithm 11) signs the root of the tree of `below` with the key pair
    /// at `signer`. The signature is kept.
    fn tree_sig(
        &mut self,
        builder: &mut Builder<'_, '_>,
        signer: Site,
        below: Site,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let xmss = self.hypertree.xmss;
        let (wots_signature, path) = signature.split_at_mut(xmss.wots.bytes());
        self.path(builder, signer, path)?;
        let root = &mut [0; 64][..xmss.n];
        self.root(builder, below, &mut |_| {}, root)?;
        xmss.wots.sign(builder.scheduler, signer, root, wots_signature);
        let kept = RootSignature { signer, bytes: signature.to_vec() };
        self.signatures[usize::from(signer.layer)] = Some(kept);
        self.changed = true;
        Ok(())
    }

    /// Keeps the next tree of a layer as far built as the current one is used.
    fn work_ahead(&mut self, builder: &mut Builder<'_, '_>, site: Site) -> Result<(), Error> {
        let next = Site { tree: site.tree + 1, ..site };
        if u128::from(next.tree) == self.hypertree.trees_in(site.layer) {
            return Ok(());
        }
        let place = self.entry(next, site.tree)?;
        // Two steps let a signer that started in the middle of a tree catch up.
        for _ in 0..2 {
            if self.trees[place].top.built() <= site.key_pair.into() {
                self.trees[place].step(builder);
                self.changed = true;
            }
        }
        Ok(())
    }

    /// The cache as bytes, if it has changed: the number of trees, the trees, and the signatures.
    pub fn export(&mut self) -> Result<Option<Vec<u8>>, Error> {
        if !self.changed {
            return Ok(None);
        }
        let trees: usize = self.trees.iter().map(OwnedTree::saved_bytes).sum();
        let signatures = self.signatures.len() * (Header::BYTES + self.hypertree.xmss.bytes());
        let mut bytes = alloc::vec![self.trees.len() as u8];
        make_room(&mut bytes, trees + signatures)?;
        self.trees.iter().for_each(|tree| tree.save(&mut bytes));
        for RootSignature { signer, bytes: signature } in self.signatures.iter().flatten() {
            Header { layer: signer.layer, floor: 0, tree: signer.tree, leaves: signer.key_pair }
                .write(&mut bytes);
            bytes.extend_from_slice(signature);
        }
        self.changed = false;
        Ok(Some(bytes))
    }

    /// Takes what `export` gave for this very key. The caller has authenticated it: a wrong root
    /// would make a one-time key sign twice.
    pub fn import(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let xmss = self.hypertree.xmss;
        let (&count, mut rest) = bytes.split_first().ok_or(Error::InvalidKey)?;
        let load =
            |_| OwnedTree::load(xmss.n, |header| xmss.at(site(header)), self.budget, &mut rest);
        let trees = (0..count).map(load).collect::<Result<_, _>>()?;
        self.signatures = self.parse_signatures(rest).ok_or(Error::InvalidKey)?;
        (self.trees, self.changed) = (trees, false);
        Ok(())
    }

    fn parse_signatures(&self, mut rest: &[u8]) -> Option<Vec<Option<RootSignature>>> {
        let mut signatures = alloc::vec![None; self.hypertree.layers];
        while !rest.is_empty() {
            let signer = site(&Header::read(&mut rest).filter(|header| header.layer > 0)?);
            let bytes = rest.split_off(..self.hypertree.xmss.bytes())?.to_vec();
            *signatures.get_mut(usize::from(signer.layer))? = Some(RootSignature { signer, bytes });
        }
        Some(signatures)
    }
}

fn site(&Header { layer, tree, leaves, .. }: &Header) -> Site {
    Site { layer, tree, key_pair: leaves, kind: AddressType::WOTS_HASH }
}

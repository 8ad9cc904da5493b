//! Which trees and signatures a signer keeps. None of it is secret, and none changes a byte.

use alloc::vec::Vec;

use hbs_lanes::declassify;

use super::scheme::Stateful;
use super::trees::Trees;
use crate::error::Error;
use crate::hash::address::{AddressType, Site};
use crate::parts::kept::{Header, OwnedTree, Progress};
use crate::parts::wots::Request;
use crate::system::memory::make_room;

/// The signature of a root by the layer above it, which serves until the lower tree is spent.
#[derive(Clone)]
struct RootSignature {
    signer: Site,
    bytes: Vec<u8>,
}

/// The trees in use, perhaps the next ones, and the signatures of the upper layers.
pub(super) struct Cache {
    /// The bytes that each tree may take.
    budget: u64,
    ahead: bool,
    /// There are at most two trees for each layer.
    kept: Vec<OwnedTree>,
    /// Entry j is the latest signature by layer j. The bottom layer signs messages, and has none.
    signatures: Vec<Option<RootSignature>>,
    /// Whether `export` would differ from the last time.
    changed: bool,
}

impl Cache {
    pub fn new(layers: usize, budget: usize, ahead: bool) -> Self {
        let most_trees = if ahead { 2 * layers - 1 } else { layers };
        Self {
            budget: (budget / most_trees) as u64,
            ahead,
            kept: Vec::new(),
            signatures: alloc::vec![None; layers],
            changed: false,
        }
    }

    fn find(&self, site: Site) -> Option<usize> {
        self.kept.iter().position(|kept| kept.tree().site == site.with_type(AddressType::TREE))
    }

    /// The place in `kept` of the tree of `site`, built or not. Of that layer, only the tree
    /// `current` and its successor stay.
    fn entry(&mut self, trees: Trees<'_>, site: Site, current: u64) -> Result<usize, Error> {
        self.kept.retain(|kept| {
            let other = kept.tree().site;
            other.layer != site.layer || (current..=current + 1).contains(&other.tree)
        });
        if let Some(place) = self.find(site) {
            return Ok(place);
        }
        let shape = trees.scheme.tree(site.layer);
        self.kept.push(OwnedTree::new(shape.n, shape.at(site), self.budget)?);
        Ok(self.kept.len() - 1)
    }

    /// The tree of `site`, which is completed first if need be.
    pub fn whole(
        &mut self,
        trees: Trees<'_>,
        site: Site,
        progress: Progress<'_>,
    ) -> Result<&mut OwnedTree, Error> {
        let place = self.entry(trees, site, site.tree)?;
        let tree = &mut self.kept[place];
        if !tree.top.is_whole() {
            trees.build(site, |builder| tree.top.complete(builder, progress));
            self.changed = true;
        }
        Ok(tree)
    }

    /// How many leaves of the tree of `site` there are so far.
    pub fn built(&self, site: Site) -> u64 {
        self.find(site).map_or(0, |place| self.kept[place].top.built())
    }

    /// Writes the root of the tree of `site`.
    pub fn root(
        &mut self,
        trees: Trees<'_>,
        site: Site,
        progress: Progress<'_>,
        root: &mut [u8],
    ) -> Result<(), Error> {
        root.copy_from_slice(self.whole(trees, site, progress)?.top.root());
        declassify(root);
        Ok(())
    }

    /// Writes the upper layers of the signature of `index`, and the path of its bottom layer. None
    /// of that depends on the message.
    pub fn presign(
        &mut self,
        trees: Trees<'_>,
        index: u64,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let mut below = None;
        for site in trees.scheme.key_pairs(index) {
            match (below, &self.signatures[usize::from(site.layer)]) {
                (None, _) => self.path(trees, site, signature)?,
                (_, Some(kept)) if kept.signer == site => {
                    signature[trees.scheme.part(site.layer).whole].copy_from_slice(&kept.bytes);
                }
                (Some(below), _) => self.tree_sig(trees, site, below, signature)?,
            }
            if self.ahead {
                self.work_ahead(trees, site)?;
            }
            below = Some(site);
        }
        Ok(())
    }

    /// Writes the path of the key pair at `site` to its place in `signature`.
    fn path(&mut self, trees: Trees<'_>, site: Site, signature: &mut [u8]) -> Result<(), Error> {
        let path = &mut signature[trees.scheme.part(site.layer).path];
        let tree = self.whole(trees, site, &mut |_| {})?;
        if tree.copy_path(site.key_pair, path) {
            return Ok(());
        }
        trees.build(site, |builder| tree.rebuild_path(builder, site.key_pair, path))
    }

    /// `treeSig` (RFC 8391, algorithm 11) signs the root of the tree of `below` with the key pair
    /// at `signer`, as HSS signs a lower public key (RFC 8554, section 6.2). The result is kept.
    fn tree_sig(
        &mut self,
        trees: Trees<'_>,
        signer: Site,
        below: Site,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.path(trees, signer, signature)?;
        let value = &mut [0; 64][..trees.scheme.n()];
        self.root(trees, below, &mut |_| {}, value)?;
        trees.scheme.hash_root(trees.secret_key, signer, value, signature);
        trees.sign_once(&mut [Request { site: signer, value, signature }]);
        let bytes = signature[trees.scheme.part(signer.layer).whole].to_vec();
        self.signatures[usize::from(signer.layer)] = Some(RootSignature { signer, bytes });
        self.changed = true;
        Ok(())
    }

    /// Keeps the next tree of a layer as far built as the current one is used.
    fn work_ahead(&mut self, trees: Trees<'_>, site: Site) -> Result<(), Error> {
        let next = Site { tree: site.tree + 1, ..site };
        if next.tree == trees.scheme.key_pairs_in(site.layer + 1) {
            return Ok(());
        }
        let place = self.entry(trees, next, site.tree)?;
        // Two steps let a signer that started in the middle of a tree catch up.
        for _ in 0..2 {
            if self.kept[place].top.built() <= site.key_pair.into() {
                trees.build(next, |builder| self.kept[place].step(builder));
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
        let signatures = || self.signatures.iter().flatten();
        let sizes = (self.kept.iter().map(OwnedTree::saved_bytes))
            .chain(signatures().map(|signature| Header::BYTES + signature.bytes.len()));
        let mut bytes = alloc::vec![self.kept.len() as u8];
        make_room(&mut bytes, sizes.sum())?;
        self.kept.iter().for_each(|tree| tree.save(&mut bytes));
        for RootSignature { signer, bytes: signature } in signatures() {
            Header { layer: signer.layer, floor: 0, tree: signer.tree, leaves: signer.key_pair }
                .write(&mut bytes);
            bytes.extend_from_slice(signature);
        }
        self.changed = false;
        Ok(Some(bytes))
    }

    /// Takes what `export` gave for this very key. The caller has authenticated it: a wrong root
    /// would make a one-time key sign twice.
    pub fn import(&mut self, scheme: &(dyn Stateful + 'static), bytes: &[u8]) -> Result<(), Error> {
        let (&count, mut rest) = bytes.split_first().ok_or(Error::InvalidKey)?;
        let tree_at = |header: &Header| {
            let exists = usize::from(header.layer) < scheme.layers();
            exists.then(|| scheme.tree(header.layer).at(site(header)))
        };
        let load = |_| OwnedTree::load(scheme.n(), tree_at, self.budget, &mut rest);
        let kept = (0..count).map(load).collect::<Result<_, _>>()?;
        self.signatures = parse_signatures(scheme, rest).ok_or(Error::InvalidKey)?;
        (self.kept, self.changed) = (kept, false);
        Ok(())
    }
}

fn parse_signatures(scheme: &dyn Stateful, mut rest: &[u8]) -> Option<Vec<Option<RootSignature>>> {
    let mut signatures = alloc::vec![None; scheme.layers()];
    while !rest.is_empty() {
        let signer = site(&Header::read(&mut rest).filter(|header| header.layer > 0)?);
        let place = signatures.get_mut(usize::from(signer.layer))?;
        let bytes = rest.split_off(..scheme.part(signer.layer).whole.len())?.to_vec();
        *place = Some(RootSignature { signer, bytes });
    }
    Some(signatures)
}

fn site(&Header { layer, tree, leaves, .. }: &Header) -> Site {
    Site { layer, tree, key_pair: leaves, kind: AddressType::WOTS_HASH }
}

//! All that a signer remembers to save time. None of it is secret, and none changes a byte.

use alloc::vec::Vec;

use hbs_lanes::declassify;

use super::tree::{Builder, Tree};
use crate::Error;
use crate::address::{Kind, Site};
use crate::hypertree::Hypertree;
use crate::pyramid::Pyramid;

/// The trees in use, perhaps the next ones, and the signatures of the upper layers.
pub(super) struct Cache {
    /// The bytes that each tree may take.
    budget: u64,
    ahead: bool,
    /// At most two for each layer.
    trees: Vec<Tree>,
    /// Layer j + 1's part of the signature at `upper[j].0`.
    upper: Vec<Option<(Site, Vec<u8>)>>,
    /// Whether `export` would differ from the last time.
    pub changed: bool,
}

impl Cache {
    pub fn new(hypertree: &Hypertree, budget: usize, ahead: bool) -> Self {
        let most_trees = if ahead { 2 * hypertree.layers - 1 } else { hypertree.layers };
        let upper = alloc::vec![None; hypertree.layers - 1];
        Self {
            budget: (budget / most_trees) as u64,
            ahead,
            trees: Vec::new(),
            upper,
            changed: false,
        }
    }

    /// The tree of `site`, built or not. The trees of that layer before it are dropped.
    fn entry(&mut self, hypertree: &Hypertree, site: Site, oldest: u64) -> &mut Tree {
        let site = site.of(Kind::Tree);
        let wanted = oldest..=oldest + 1;
        self.trees.retain(|tree| tree.site.layer != site.layer || wanted.contains(&tree.site.tree));
        let at = self.trees.iter().position(|tree| tree.site == site).unwrap_or_else(|| {
            self.trees.push(Tree::new(hypertree, site, self.budget));
            self.trees.len() - 1
        });
        &mut self.trees[at]
    }

    fn whole(&mut self, builder: &mut Builder<'_, '_>, site: Site) -> &mut Tree {
        self.changed |= !self.entry(builder.hypertree, site, site.tree).is_whole();
        let tree = self.entry(builder.hypertree, site, site.tree);
        tree.complete(builder);
        tree
    }

    /// How many leaves of the tree of `site` there are so far.
    pub fn built(&self, site: Site) -> u64 {
        let tree = self.trees.iter().find(|tree| tree.site == site.of(Kind::Tree));
        tree.map_or(0, |tree| tree.built.into())
    }

    /// The root of the tree of `site`.
    pub fn root(&mut self, builder: &mut Builder<'_, '_>, site: Site, root: &mut [u8]) {
        root.copy_from_slice(self.whole(builder, site).top.root());
        declassify(root);
    }

    /// Writes all of the hypertree signature from `site` that does not depend on the message:
    /// everything but the first WOTS+ signature.
    pub fn write(&mut self, builder: &mut Builder<'_, '_>, mut site: Site, signature: &mut [u8]) {
        let (hypertree, budget) = (builder.hypertree, self.budget);
        let mut below = site;
        for (layer, part) in signature.chunks_exact_mut(hypertree.layer_bytes()).enumerate() {
            match layer.checked_sub(1).and_then(|j| self.upper[j].as_ref()) {
                Some((signer, kept)) if *signer == site => part.copy_from_slice(kept),
                _ => {
                    let (wots, path) = part.split_at_mut(hypertree.wots.bytes());
                    self.whole(builder, site).path(builder, budget, site.leaf, path);
                    if layer > 0 {
                        let root = &mut [0; 64][..hypertree.n];
                        self.root(builder, below, root);
                        hypertree.wots.sign(builder.scheduler, site, root, wots);
                        self.upper[layer - 1] = Some((site, part.to_vec()));
                        self.changed = true;
                    }
                }
            }
            if self.ahead {
                self.work_ahead(builder, site);
            }
            (below, site) = (site, hypertree.above(site));
        }
    }

    /// Keeps the next tree of a layer as far built as the current one is used.
    fn work_ahead(&mut self, builder: &mut Builder<'_, '_>, site: Site) {
        let hypertree = builder.hypertree;
        let above = u32::from(hypertree.top().layer - site.layer);
        let next = Site { tree: site.tree + 1, ..site };
        if next.tree == 1 << (above * hypertree.height) {
            return;
        }
        // Two steps let a signer that started in the middle of a tree catch up.
        for _ in 0..2 {
            let tree = self.entry(hypertree, next, site.tree);
            if tree.built <= site.leaf {
                tree.step(builder);
                self.changed = true;
            }
        }
    }

    /// The cache as bytes: the trees' tops, then the upper signatures. Integers are big-endian.
    pub fn export(&self) -> Vec<u8> {
        let mut bytes = alloc::vec![self.trees.len() as u8];
        for Tree { site, built, top, .. } in &self.trees {
            bytes.extend([site.layer, top.floor as u8]);
            bytes.extend(site.tree.to_be_bytes());
            bytes.extend(built.to_be_bytes());
            bytes.extend_from_slice(&top.nodes);
        }
        for (site, part) in self.upper.iter().flatten() {
            bytes.extend([site.layer, 0]);
            bytes.extend(site.tree.to_be_bytes());
            bytes.extend(site.leaf.to_be_bytes());
            bytes.extend_from_slice(part);
        }
        bytes
    }

    /// Takes what `export` gave for this very key. The caller has authenticated it: a wrong root
    /// would make a one-time key sign twice.
    pub fn import(&mut self, hypertree: &Hypertree, bytes: &[u8]) -> Result<(), Error> {
        (self.trees, self.upper) = parse(hypertree, bytes).ok_or(Error::InvalidKey)?;
        self.changed = false;
        Ok(())
    }
}

#[allow(clippy::type_complexity)]
fn parse(hypertree: &Hypertree, bytes: &[u8]) -> Option<(Vec<Tree>, Vec<Option<(Site, Vec<u8>)>>)> {
    let (n, height) = (hypertree.n, hypertree.height);
    let (&count, mut rest) = bytes.split_first()?;
    let (mut trees, mut upper) = (Vec::new(), alloc::vec![None; hypertree.layers - 1]);
    while !rest.is_empty() || trees.len() < count.into() {
        let header = rest.split_off(..14)?;
        let (layer, floor) = (header[0], u32::from(header[1]));
        let tree = u64::from_be_bytes(*header[2..].first_chunk()?);
        let number = u32::from_be_bytes(*header.last_chunk()?);
        if trees.len() < count.into() {
            let size = Pyramid::size(n, height.checked_sub(floor)?);
            let nodes = rest.split_off(..usize::try_from(size).ok()?)?.to_vec();
            if number > 1 << height || number % (1 << floor.max(4).min(height)) != 0 {
                return None;
            }
            let site = Site { layer, tree, leaf: 0, kind: Kind::Tree };
            let top = Pyramid { n, floor, height, index: 0, nodes };
            trees.push(Tree { site, built: number, top, bottom: None });
        } else {
            let site = Site { layer, tree, leaf: number, kind: Kind::Chain };
            let part = rest.split_off(..hypertree.layer_bytes())?.to_vec();
            *upper.get_mut(usize::from(layer).checked_sub(1)?)? = Some((site, part));
        }
    }
    Some((trees, upper))
}

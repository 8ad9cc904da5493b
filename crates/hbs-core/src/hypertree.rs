//! Layers of trees of WOTS+ keys, each signing a root below it (FIPS 205, sections 6 and 7;
//! RFC 8391, section 4).

use hbs_lanes::{MAX_LANES, declassify};

use crate::address::{Kind, Site};
use crate::engine::Engine;
use crate::merkle::{Forest, Leaves, pick};
use crate::pyramid::Pyramid;
use crate::scheduler::{Capture, MAX_CHAINS, Opening, Scheduler};
use crate::scratch::{MAX_SCRATCH, with_scratch};
use crate::verify::Claim;
use crate::wots::Wots;

/// `layers` layers of trees of `height`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hypertree {
    pub n: usize,
    pub wots: Wots,
    pub height: u32,
    pub layers: usize,
}

impl Hypertree {
    pub const fn new(n: usize, lg_w: usize, height: usize, layers: usize) -> Self {
        assert!(height >= 1 && height <= 30, "a tree has a height of 1 to 30");
        assert!(layers >= 1 && height * (layers - 1) <= 64, "a tree's number has at most 64 bits");
        Self { n, wots: Wots::new(n, lg_w), height: height as u32, layers }
    }

    /// The size of one layer's part of a signature.
    pub const fn layer_bytes(&self) -> usize {
        self.wots.bytes() + self.height as usize * self.n
    }

    /// The size of a signature.
    pub const fn bytes(&self) -> usize {
        self.layers * self.layer_bytes()
    }

    /// The one-time key that signs the root of the tree of `site`.
    pub fn above(&self, site: Site) -> Site {
        let leaf = (site.tree & ((1 << self.height) - 1)) as u32;
        Site { layer: site.layer + 1, tree: site.tree >> self.height, leaf, kind: Kind::Chain }
    }

    /// The tree that has `site` in it.
    pub fn tree(&self, site: Site) -> Forest {
        let leaves = Leaves::Wots(self.wots);
        Forest { leaves, site: site.of(Kind::Tree), height: self.height, first: 0, count: 1 }
    }

    /// A site in the tree of the public key.
    pub fn top(&self) -> Site {
        Site { layer: (self.layers - 1) as u8, ..Site::default() }
    }

    /// The root of the public key.
    pub fn root(&self, engine: &Engine<'_>, root: &mut [u8]) {
        let mut visit = |z, _, nodes: &[u8]| {
            if z == self.height {
                root.copy_from_slice(nodes);
            }
        };
        engine.run(&mut |scheduler| self.tree(self.top()).build(engine, scheduler, &mut visit));
        declassify(root);
    }

    /// Signs `value` with the one-time key at `site`, and replaces it by the root of that tree.
    /// If the tree is not `kept`, it is built.
    pub fn sign_layer(
        &self,
        (engine, scheduler): (&Engine<'_>, &mut Scheduler<'_>),
        site: Site,
        kept: Option<Pyramid<&[u8]>>,
        value: &mut [u8],
        signature: &mut [u8],
    ) {
        let (n, tree) = (self.n, self.tree(site));
        let (wots, path) = signature.split_at_mut(self.wots.bytes());
        declassify(value);
        if kept.is_some() || tree.piece_height(engine).is_some() {
            self.wots.sign(scheduler, site, value, wots);
        }
        if let Some(kept) = kept {
            kept.path(site.leaf, path);
            return value.copy_from_slice(kept.root());
        }
        let mut digits = [0; MAX_CHAINS];
        let digits = self.wots.digits(value, &mut digits);
        let mut visit = |z, first, nodes: &[u8]| {
            if z == self.height {
                value.copy_from_slice(nodes);
            } else if let Some(node) = pick(n, first, nodes, (site.leaf >> z) ^ 1) {
                path[z as usize * n..][..n].copy_from_slice(node);
            }
        };
        if tree.piece_height(engine).is_some() {
            tree.build(engine, scheduler, &mut visit);
        } else {
            let mut capture = Capture { leaf: site.leaf, digits, signature: wots };
            tree.build_here(scheduler, Some(&mut capture), &mut visit);
        }
    }

    /// How many signatures `decide` takes at once.
    pub fn batch(&self, scheduler: &Scheduler<'_>) -> usize {
        scheduler.max_width().min(MAX_SCRATCH / self.wots.bytes())
    }

    /// Decides whether each claim's signature, after its first `skip` bytes, leads from its value
    /// to `root`.
    pub fn decide(
        &self,
        scheduler: &mut Scheduler<'_>,
        claims: &mut [Claim<'_>],
        skip: usize,
        values: &mut [u8],
        root: &[u8],
    ) {
        let (n, row) = (self.n, values.len());
        with_scratch(self.wots.len() * row, &mut |ends| {
            for start in (skip..).step_by(self.layer_bytes()).take(self.layers) {
                let parts = |i: usize| {
                    claims[i].signature[start..][..self.layer_bytes()].split_at(self.wots.bytes())
                };
                let mut keys = [Site::default(); MAX_LANES];
                for (i, value) in values.chunks_exact(n).enumerate() {
                    let site = claims[i].site;
                    self.wots.ends(scheduler, site, value, parts(i).0, (&mut ends[i * n..], row));
                    keys[i] = site.of(Kind::WotsKey);
                }
                scheduler.compress(&keys[..claims.len()], ends);
                values.copy_from_slice(&ends[..row]);
                let opening = |i: usize| Opening {
                    site: keys[i].of(Kind::Tree),
                    index: keys[i].leaf,
                    path: parts(i).1,
                };
                scheduler.climb(opening, values);
                claims.iter_mut().for_each(|claim| claim.site = self.above(claim.site));
            }
        });
        for (claim, value) in claims.iter_mut().zip(values.chunks_exact(n)) {
            claim.valid = value == root;
        }
    }
}

//! One signature on many threads: plan, then run.
//!
//! Once the message is hashed, every tree of the signature is known, and none depends on another.
//! So all are cut into pieces, and the threads take the pieces from one list. Only the WOTS+
//! signatures wait for the roots below them.

use alloc::{vec, vec::Vec};
use std::sync::{Mutex, OnceLock};

use hbs_lanes::declassify;

use super::upper_layers;
use crate::hash::address::Site;
use crate::hash::engine::Builder;
use crate::hash::scheduler::Scheduler;
use crate::parts::cut::Cut;
use crate::parts::forest::Run;
use crate::parts::fors::{Fors, Opened};
use crate::parts::hypertree::Hypertree;
use crate::parts::kept::{KeptTree, Progress};
use crate::parts::share::share;
use crate::parts::tree::MerkleTree;
use crate::system::threads::locked;

/// A signature of fewer hashes is made before another thread would have helped.
const WORTH_SHARING: u64 = 1 << 15;

/// So few WOTS+ signatures take less time than waking the other threads again.
const FEW_SIGNATURES: usize = 4;

/// The trees of one signature.
pub(super) struct Plan<'a> {
    xmss: MerkleTree,
    fors: ForsPart<'a>,
    /// From the bottom up.
    layers: Vec<Layer<'a>>,
    /// How many layers have to be built. Those above them are kept.
    to_build: usize,
}

struct ForsPart<'a> {
    key: Opened,
    cut: Cut,
    output: Mutex<ForsOutput<'a>>,
}

struct ForsOutput<'a> {
    signature: &'a mut [u8],
    roots: Vec<u8>,
    progress: Progress<'a>,
}

struct Layer<'a> {
    /// The key pair that signs.
    site: Site,
    cut: Cut,
    kept: Option<KeptTree<&'a [u8]>>,
    signature: Mutex<&'a mut [u8]>,
    root: OnceLock<Vec<u8>>,
    /// It is set once the WOTS+ signature is written.
    signed: OnceLock<()>,
}

/// What a plan is made for.
pub(super) struct Request<'a> {
    pub fors: &'a Fors,
    pub hypertree: &'a Hypertree,
    /// The upper layers of the hypertree, which may be none.
    pub kept: &'a [u8],
    /// The FORS key pair that the message digest selects.
    pub site: Site,
    pub digest: &'a [u8],
}

impl Request<'_> {
    /// The key pairs that sign, from the bottom layer up.
    fn sites(&self) -> impl Iterator<Item = Site> {
        core::iter::successors(Some(self.site), |&site| Some(self.hypertree.above(site)))
            .take(self.hypertree.layers)
    }

    fn layers_to_build(&self) -> usize {
        let is_kept = |&site: &Site| upper_layers::tree(self.hypertree, self.kept, site).is_some();
        self.sites().take_while(|site| !is_kept(site)).count()
    }

    /// Whether threads would make the signature sooner.
    pub fn is_worth_sharing(&self) -> bool {
        let trees = self.layers_to_build() as u64;
        self.fors.hashes() + trees * self.hypertree.tree.hashes() >= WORTH_SHARING
    }
}

impl<'a> Plan<'a> {
    /// Cuts the trees for so many threads. `signature` is all that follows R.
    pub fn new(
        request: &Request<'a>,
        threads: usize,
        progress: Progress<'a>,
        signature: &'a mut [u8],
    ) -> Self {
        let (xmss, to_build) = (request.hypertree.tree, request.layers_to_build());
        let (sig_fors, sig_ht) = signature.split_at_mut(request.fors.bytes());
        let key = request.fors.opened(request.site, request.digest);
        let fors = ForsPart {
            cut: Cut::new(xmss.n, key.trees(), 1, threads),
            key,
            output: Mutex::new(ForsOutput {
                signature: sig_fors,
                roots: vec![0; request.fors.roots_bytes()],
                progress,
            }),
        };
        let layer = |(site, signature): (Site, &'a mut [u8])| {
            let kept = upper_layers::tree(request.hypertree, request.kept, site);
            let root = kept.as_ref().map_or(OnceLock::new(), |tree| tree.root().to_vec().into());
            let cut = Cut::new(xmss.n, xmss.at(site), to_build, threads);
            Layer {
                site,
                cut,
                kept,
                signature: Mutex::new(signature),
                root,
                signed: OnceLock::new(),
            }
        };
        let layers = request.sites().zip(sig_ht.chunks_exact_mut(xmss.bytes())).map(layer);
        Self { xmss, fors, layers: layers.collect(), to_build }
    }

    /// Writes the signature.
    pub fn run(&self, builder: &mut Builder<'_, '_>) {
        let pieces = self.pieces_of_layers(builder.engine.compute.thread_count());
        // The pieces of FORS are the smallest, so they come last and even out the end.
        share(builder, pieces.len() + self.fors.cut.pieces(), &|scheduler, task| match pieces
            .get(task)
        {
            Some(&(layer, number)) => self.build_piece(scheduler, layer, number),
            None => self.fors.build_piece(scheduler, task - pieces.len()),
        });
        let pk_fors = self.fors.finish(builder.scheduler);
        for layer in &self.layers {
            if let Some(tree) = &layer.kept {
                let path = &mut locked(&layer.signature)[self.xmss.wots.bytes()..];
                tree.path(builder, layer.site.key_pair, path);
            } else {
                layer.cut.join(builder.scheduler, &mut |run| layer.keep(&self.xmss, run));
            }
        }
        self.sign_roots(builder, &pk_fors);
    }

    /// The layer and number of each piece, in the order in which they should start.
    ///
    /// Neighbouring layers are `threads` apart in the list. So when a thread starts a small tree,
    /// the one below is mostly done, and the WOTS+ signature of its root comes free.
    fn pieces_of_layers(&self, threads: usize) -> Vec<(usize, usize)> {
        let stride = self.to_build.div_ceil(threads);
        let layers = (0..stride).flat_map(|first| (first..self.to_build).step_by(stride));
        let pieces = |layer: usize| (0..self.layers[layer].cut.pieces()).map(move |i| (layer, i));
        layers.flat_map(pieces).collect()
    }

    fn build_piece(&self, scheduler: &mut Scheduler<'_>, index: usize, number: usize) {
        let layer = &self.layers[index];
        match self.root_below(index) {
            Some(root) if layer.cut.pieces() == 1 => {
                let mut value = root.to_vec();
                self.xmss.sign(scheduler, layer.site, &mut value, &mut locked(&layer.signature));
                layer.set_root(value);
                layer.signed.get_or_init(|| ());
            }
            _ => layer.cut.build_piece(scheduler, number, &mut |run| layer.keep(&self.xmss, run)),
        }
    }

    /// What layer `index` signs, if that is a root and has been built.
    fn root_below(&self, index: usize) -> Option<&[u8]> {
        self.layers[index.checked_sub(1)?].root.get().map(Vec::as_slice)
    }

    /// Writes the WOTS+ signatures that are still missing.
    fn sign_roots(&self, builder: &mut Builder<'_, '_>, pk_fors: &[u8]) {
        let is_missing = |&index: &usize| self.layers[index].signed.get().is_none();
        let missing: Vec<_> = (0..self.layers.len()).filter(is_missing).collect();
        let sign = |scheduler: &mut Scheduler<'_>, task: usize| {
            let (index, wots) = (missing[task], self.xmss.wots);
            let value = if index == 0 { Some(pk_fors) } else { self.root_below(index) };
            let (layer, value) = (&self.layers[index], value.expect("every tree is built"));
            wots.sign(scheduler, layer.site, value, &mut locked(&layer.signature)[..wots.bytes()]);
        };
        if missing.len() > FEW_SIGNATURES {
            return share(builder, missing.len(), &sign);
        }
        (0..missing.len()).for_each(|task| sign(builder.scheduler, task));
    }
}

impl ForsPart<'_> {
    fn build_piece(&self, scheduler: &mut Scheduler<'_>, number: usize) {
        self.cut.build_piece(scheduler, number, &mut |run| self.keep(run));
    }

    fn keep(&self, run: Run<'_>) {
        let ForsOutput { signature, roots, progress } = &mut *locked(&self.output);
        self.key.keep(run, *progress, signature, roots);
    }

    /// Completes the signature once all the pieces are built, and returns the public key.
    fn finish(&self, scheduler: &mut Scheduler<'_>) -> Vec<u8> {
        self.cut.join(scheduler, &mut |run| self.keep(run));
        let ForsOutput { signature, roots, .. } = &mut *locked(&self.output);
        let mut public_key = vec![0; scheduler.n()];
        self.key.public_key(scheduler, roots, &mut public_key);
        self.key.sk_gen(scheduler, roots, signature);
        declassify(&mut public_key);
        public_key
    }
}

impl Layer<'_> {
    /// Takes the root, or what `run` has of the authentication path.
    fn keep(&self, xmss: &MerkleTree, run: Run<'_>) {
        if run.height == xmss.height {
            return self.set_root(run.nodes.to_vec());
        }
        let path = &mut locked(&self.signature)[xmss.wots.bytes()..];
        run.copy_to_path(xmss.n, self.site.key_pair, path);
    }

    fn set_root(&self, mut root: Vec<u8>) {
        declassify(&mut root);
        self.root.get_or_init(|| root);
    }
}

//! The upper layers of a hypertree as kept trees.
//!
//! Any tree of a layer is as likely to sign as any other, so layers are kept whole, from the top
//! down. The trees lie one after another in one string, which is also their saved form. Where
//! not even one tree fits, the top of a tall one is kept all the same.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

#[cfg(feature = "alloc")]
use crate::error::Error;
use crate::hash::address::Site;
#[cfg(feature = "alloc")]
use crate::hash::engine::Builder;
use crate::parts::hypertree::Hypertree;
#[cfg(feature = "alloc")]
use crate::parts::kept::Progress;
use crate::parts::kept::{KeptTree, Shape, tree_bytes};
#[cfg(feature = "alloc")]
use crate::system::memory::zeroed;

/// Of a tree that is higher than this, a key keeps so many levels below the root on any budget.
/// They take 128 KiB with 16-byte nodes, and leave a 4,096th of the tree to be rebuilt.
const ALWAYS_KEPT: u32 = 12;

pub(super) const fn is_tall(hypertree: &Hypertree) -> bool {
    hypertree.tree.height > ALWAYS_KEPT
}

/// What is kept of the tree of `site`, among `kept` bytes in all.
fn shape(hypertree: &Hypertree, site: Site, kept: usize) -> Shape {
    let xmss = hypertree.tree;
    let is_whole = kept as u64 >= one_tree(hypertree);
    let floor = if is_whole { 0 } else { xmss.height.saturating_sub(ALWAYS_KEPT) };
    Shape { n: xmss.n, tree: xmss.at(site), floor }
}

fn one_tree(hypertree: &Hypertree) -> u64 {
    tree_bytes(hypertree.tree.n, hypertree.tree.height)
}

/// The tree of `site`, if `kept` has it.
pub(super) fn tree<'k>(
    hypertree: &Hypertree,
    kept: &'k [u8],
    site: Site,
) -> Option<KeptTree<&'k [u8]>> {
    if kept.is_empty() {
        return None;
    }
    // The layers above have as many trees as a geometric series sums to.
    let above = (hypertree.trees_in(site.layer) - 1) / ((1 << hypertree.tree.height) - 1);
    let rank = usize::try_from(above + u128::from(site.tree)).ok()?;
    let shape = shape(hypertree, site, kept.len());
    let nodes = kept.chunks_exact(shape.bytes().try_into().ok()?).nth(rank)?;
    Some(KeptTree::whole(shape, nodes))
}

/// The size of as many upper layers as fit in `budget` bytes.
#[cfg(feature = "alloc")]
pub(super) fn bytes_within(hypertree: &Hypertree, budget: usize) -> usize {
    let mut total = 0;
    for layer in (0..=hypertree.top().layer).rev() {
        let with_layer = total + hypertree.trees_in(layer) * u128::from(one_tree(hypertree));
        if with_layer > budget as u128 {
            break;
        }
        total = with_layer;
    }
    let least = if is_tall(hypertree) { tree_bytes(hypertree.tree.n, ALWAYS_KEPT) } else { 0 };
    total.max(least.into()) as usize
}

/// Builds as many upper layers as fit in `budget` bytes, but copies those that `known` has.
#[cfg(feature = "alloc")]
pub(super) fn build(
    hypertree: &Hypertree,
    builder: &mut Builder<'_, '_>,
    known: &[u8],
    budget: usize,
    progress: Progress<'_>,
) -> Result<Vec<u8>, Error> {
    let mut kept = zeroed(bytes_within(hypertree, budget))?;
    let known = &known[..known.len().min(kept.len())];
    kept[..known.len()].copy_from_slice(known);
    let sites = (0..=hypertree.top().layer).rev().flat_map(|layer| {
        let trees = 0..hypertree.trees_in(layer);
        trees.map(move |tree| Site { layer, tree: tree as u64, ..Site::default() })
    });
    let (total, top) = (kept.len(), hypertree.top());
    let size = usize::try_from(shape(hypertree, top, total).bytes()).unwrap_or(usize::MAX);
    for (room, site) in kept.chunks_exact_mut(size).zip(sites).skip(known.len() / size) {
        KeptTree::empty(shape(hypertree, site, total), room).complete(builder, progress);
    }
    Ok(kept)
}

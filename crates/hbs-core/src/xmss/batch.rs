//! Many XMSS^MT signatures of one key, whose upper layers are checked once.
//!
//! All the signatures from one tree go on with the same bytes. Where two have reached the same root
//! at the same site, and the rest of them is equal, so is all that remains to compute.

use alloc::vec::Vec;

use crate::hash::scheduler::Scheduler;
use crate::parts::hypertree::Hypertree;
use crate::parts::parsed::{Parsed, with_digests};

/// Gives each signature the verdict of `Hypertree::verify_each`, with `width` of them side by side.
pub(super) fn verify(
    hypertree: &Hypertree,
    scheduler: &mut Scheduler<'_>,
    width: usize,
    signatures: &mut [Parsed<'_>],
    root: &[u8],
) {
    let n = hypertree.tree.n;
    // In the order of their trees, those that can share anything are neighbours.
    let mut order: Vec<usize> = (0..signatures.len()).collect();
    order.sort_by_key(|&i| signatures[i].site.tree);
    let mut followed: Vec<_> = order.iter().map(|&i| signatures[i]).collect();
    // For each signature in that order, the one of `followed` that stands for it.
    let mut proxies: Vec<usize> = (0..signatures.len()).collect();
    for _ in 0..hypertree.layers {
        for batch in followed.chunks_mut(width) {
            with_digests(n, batch, &mut |batch, values| {
                hypertree.climb(scheduler, batch, values, 1);
                for (parsed, value) in batch.iter_mut().zip(values.chunks_exact(n)) {
                    parsed.digest[..n].copy_from_slice(value);
                }
            });
        }
        let places = merge_equal_neighbours(n, &mut followed);
        proxies.iter_mut().for_each(|proxy| *proxy = places[*proxy]);
    }
    for (i, proxy) in order.into_iter().zip(proxies) {
        signatures[i].valid = followed[proxy].digest[..n] == *root;
    }
}

/// Keeps one of each run of equal signatures, and returns the new place of each.
fn merge_equal_neighbours(n: usize, followed: &mut Vec<Parsed<'_>>) -> Vec<usize> {
    let (mut kept, mut places) = (Vec::new(), Vec::new());
    let are_equal = |a: &Parsed<'_>, b: &Parsed<'_>| {
        a.site == b.site && a.digest[..n] == b.digest[..n] && a.rest == b.rest
    };
    for run in followed.chunk_by(are_equal) {
        places.extend(core::iter::repeat_n(kept.len(), run.len()));
        kept.push(run[0]);
    }
    *followed = kept;
    places
}

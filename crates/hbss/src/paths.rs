//! From opened secrets to the root: the verifier's half of the tree variants.

use hbs_core::hazmat::{Opening, Position, Scheduler};
use hbs_core::internal::with_large_scratch;

use crate::address::{COMMIT, NODE, entry};
use crate::hashes::Instance;
use crate::params::MAX_K;
use crate::positions::Positions;
use crate::{Params, Variant};

/// Whether `body`, a signature without R and of a possible length, opens `positions` under `root`.
pub fn lead_to(root: &[u8], instance: &Instance, positions: &mut Positions, body: &[u8]) -> bool {
    let (params, mut valid) = (instance.params, false);
    with_large_scratch(positions.len() * params.n(), &mut |values| {
        let mut is_whole = false;
        instance.engine(None).run(&mut |scheduler| {
            is_whole = if params.variant() == Variant::Merkle {
                full_paths(params, scheduler, positions, body, values)
            } else {
                merged_paths(params, scheduler, positions.make_distinct(), body, values)
            };
        });
        valid = is_whole && values.starts_with(root);
    });
    valid
}

/// The values in a merged proof of these ascending, distinct positions, with their secrets.
///
/// The first path has a secret and h siblings. Each other one adds a secret and its siblings below
/// the node where it meets the path before, and spares that path a sibling.
pub fn merged_values(params: Params, distinct: &[u32]) -> usize {
    let added = distinct.windows(2).map(|pair| (pair[0] ^ pair[1]).ilog2());
    (1 + params.height() + added.sum::<u32>()) as usize
}

/// `HBSS-Multi`. Leaves the root at the start of `values`, or returns false.
fn merged_paths(
    params: Params,
    scheduler: &mut Scheduler<'_>,
    mut known: &mut [u32],
    body: &[u8],
    values: &mut [u8],
) -> bool {
    let n = params.n();
    if body.len() != n * merged_values(params, known) {
        return false;
    }
    let (secrets, proof) = body.split_at(n * known.len());
    values[..secrets.len()].copy_from_slice(secrets);
    scheduler.f_each(&[COMMIT], |j| entry(known[j]), &mut values[..secrets.len()]);
    let mut proof = proof.chunks_exact(n);
    for z in 0..params.height() {
        let sibling = |_, paired: bool| if paired { None } else { proof.next() };
        let parents = lift(scheduler, z, known, values, sibling);
        known = &mut known[..parents];
    }
    true
}

/// `HBSS-Merkle`. Leaves the root at the start of `values`, or returns false.
///
/// Near the root the k paths run together. Where two meet, they must have the same node and the
/// same bytes from there on, and only one is followed. That spares some 40% of the hashes at m20.
fn full_paths(
    params: Params,
    scheduler: &mut Scheduler<'_>,
    positions: &[u32],
    body: &[u8],
    values: &mut [u8],
) -> bool {
    let (n, h, mut count) = (params.n(), params.height(), positions.len());
    let opening = |j: u16| &body[usize::from(j) * n * (1 + h as usize)..][..n * (1 + h as usize)];
    let path_from = |j: u16, z: u32| &opening(j)[n * (1 + z as usize)..];
    // The openings that are still followed, from left to right.
    let mut followed: [u16; MAX_K] = core::array::from_fn(|j| j as u16);
    followed[..count].sort_unstable_by_key(|&j| positions[usize::from(j)]);
    let mut known = [0; MAX_K];
    for (slot, value) in values.chunks_exact_mut(n).enumerate() {
        known[slot] = positions[usize::from(followed[slot])];
        value.copy_from_slice(&opening(followed[slot])[..n]);
    }
    scheduler.f_each(&[COMMIT], |slot| entry(known[slot]), values);

    // Below the level of 4k nodes, too few paths meet to be worth looking for.
    let apart = h.saturating_sub(count.ilog2() + 2);
    let lower = |slot| &path_from(followed[slot], 0)[..n * apart as usize];
    scheduler.climb(&|slot| Opening { site: NODE, index: known[slot], path: lower(slot) }, values);
    known[..count].iter_mut().for_each(|index| *index >>= apart);

    for z in apart..h {
        let sibling = |slot: usize, _| Some(&path_from(followed[slot], z)[..n]);
        lift(scheduler, z, &mut known[..count], values, sibling);
        let mut last = 0;
        for slot in 1..count {
            if known[slot] != known[last] {
                last += 1;
                (known[last], followed[last]) = (known[slot], followed[slot]);
                values.copy_within(slot * n..(slot + 1) * n, last * n);
            } else if values[slot * n..][..n] != values[last * n..][..n]
                || path_from(followed[slot], z + 1) != path_from(followed[last], z + 1)
            {
                return false;
            }
        }
        count = last + 1;
    }
    true
}

/// Replaces nodes of height `z`, whose indices are `known`, by their parents, and counts those.
///
/// `sibling` gets a node's place in `known`, and whether the next node is its sibling. It returns
/// the value of the sibling, or `None` to use up that next node.
fn lift<'s>(
    scheduler: &mut Scheduler<'_>,
    z: u32,
    known: &mut [u32],
    values: &mut [u8],
    mut sibling: impl FnMut(usize, bool) -> Option<&'s [u8]>,
) -> usize {
    let n = scheduler.n();
    let hash = scheduler.node_hash(known.len());
    hash.locate(&[NODE]);
    let (lanes, mut slot, mut parents) = (hash.lanes(), 0, 0);
    while slot < known.len() {
        let first = parents;
        while slot < known.len() && parents - first < lanes {
            let (index, own) = (known[slot], &values[slot * n..][..n]);
            let given = sibling(slot, known.get(slot + 1) == Some(&(index ^ 1)));
            let other = given.unwrap_or_else(|| &values[(slot + 1) * n..][..n]);
            // Indexing spares a branch that cannot be predicted.
            let (pair, side) = ([own, other], (index & 1) as usize);
            hash.load(
                parents - first,
                Position::node(z + 1, index / 2),
                pair[side],
                pair[1 - side],
            );
            known[parents] = index / 2;
            slot += if given.is_some() { 1 } else { 2 };
            parents += 1;
        }
        hash.h();
        hash.store(&mut values[first * n..parents * n]);
    }
    parents
}

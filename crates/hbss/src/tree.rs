//! The signer's half of the tree variants. The cache holds the levels from t upward, and what lies
//! below is made again for each signature.

use alloc::{vec, vec::Vec};

use hbs_core::internal::{Forest, Leaves, Pyramid, pick};

use crate::hashes::{COMMIT, Instance, NODE};
use crate::key::SecretKey;
use crate::positions::Positions;
use crate::work::{Meter, in_pieces};
use crate::{Params, Variant};

fn pyramid<B>(params: Params, nodes: B) -> Pyramid<B> {
    let floor = params.subtree().expect("a tree variant");
    Pyramid { n: params.n(), floor, height: params.height(), index: 0, nodes }
}

/// The tree under node `index` of `height`.
fn subtree(height: u32, index: u32) -> Forest {
    Forest { leaves: Leaves::Secrets(COMMIT), site: NODE, height, first: index, count: 1 }
}

/// Builds the whole tree, and fills `cache` with its top.
pub fn build(instance: &Instance, secret_seed: &[u8], cache: &mut [u8], meter: &mut Meter<'_>) {
    let (params, engine) = (instance.params, &instance.engine(Some(secret_seed)));
    if instance.compute.threads() {
        // The first write to each page takes a fifth of the time in all, and in the visitor the
        // threads would take turns at it.
        in_pieces(instance.compute, cache, 1 << 20, |_, piece| {
            piece.iter_mut().step_by(4096).for_each(|byte| *byte = 1);
        });
    }
    let mut top = pyramid(params, cache);
    let reported = params.height().min(16);
    engine.run(&mut |scheduler| {
        subtree(params.height(), 0).build(engine, scheduler, &mut |z, first, nodes| {
            top.keep(z, first, nodes);
            if z == reported {
                meter.advance(((nodes.len() / params.n()) as u64) << z);
            }
        });
    });
}

pub fn root(params: Params, cache: &[u8]) -> &[u8] {
    &cache[..params.n()]
}

/// Writes the secrets at `positions` and their paths. For `HBSS-Multi` they are already distinct.
pub fn open(key: &SecretKey, cache: &[u8], positions: &mut Positions, body: &mut [u8]) {
    let (params, n) = (key.params(), key.params().n());
    let (top, h) = (pyramid(params, cache), params.height());
    let lower_bytes = n * top.floor as usize;

    if params.variant() == Variant::Merkle {
        let drawn = positions.to_vec();
        let mut secrets = vec![0; n * drawn.len()];
        key.derive(&drawn, &mut secrets);
        let distinct = &*positions.make_distinct();
        let lower = lower_paths(key, top.floor, distinct);
        for (j, opening) in body.chunks_exact_mut(n * (1 + h as usize)).enumerate() {
            let (secret, path) = opening.split_at_mut(n);
            let slot = distinct.partition_point(|&p| p < drawn[j]);
            secret.copy_from_slice(&secrets[j * n..][..n]);
            path[..lower_bytes].copy_from_slice(&lower[slot * lower_bytes..][..lower_bytes]);
            top.path(drawn[j], path);
        }
        return;
    }

    let (secrets, proof) = body.split_at_mut(n * positions.len());
    key.derive(positions, secrets);
    let lower = lower_paths(key, top.floor, positions);
    let mut proof = proof.chunks_exact_mut(n);
    for z in 0..h {
        let mut slot = 0;
        // The positions under one parent. If they all lie on one side, the other must be supplied.
        for family in positions.chunk_by(|a, b| (a ^ b) >> z <= 1) {
            let index = family[0] >> z;
            if index == family[family.len() - 1] >> z {
                let sibling = match z < top.floor {
                    true => &lower[slot * lower_bytes + z as usize * n..][..n],
                    false => top.node(z, index ^ 1),
                };
                proof.next().expect("counted by `merged_values`").copy_from_slice(sibling);
            }
            slot += family.len();
        }
    }
}

/// The first `t` nodes of the path of each of these ascending positions.
fn lower_paths(key: &SecretKey, t: u32, positions: &[u32]) -> Vec<u8> {
    let (n, engine) = (key.params().n(), &key.engine());
    let path_bytes = n * t as usize;
    let mut paths = vec![0; positions.len() * path_bytes];
    if t == 0 {
        return paths;
    }
    // `Forest` shares a tall subtree between threads by itself, and tiny ones are not worth it.
    let piece = if (3..=12).contains(&t) { 32 } else { positions.len() };
    let subtree_of = |p: u32| (u64::from(p) >> t) as u32;
    in_pieces(key.instance.compute, &mut paths, piece * path_bytes, |i, paths| {
        let positions = &positions[i * piece..][..paths.len() / path_bytes];
        engine.run(&mut |scheduler| {
            let mut done = 0;
            for group in positions.chunk_by(|&a, &b| subtree_of(a) == subtree_of(b)) {
                let paths = &mut paths[done * path_bytes..];
                subtree(t, subtree_of(group[0])).build(
                    engine,
                    scheduler,
                    &mut |z, first, nodes| {
                        for (p, path) in group.iter().zip(paths.chunks_mut(path_bytes)) {
                            if z < t
                                && let Some(sibling) = pick(n, first, nodes, (p >> z) ^ 1)
                            {
                                path[z as usize * n..][..n].copy_from_slice(sibling);
                            }
                        }
                    },
                );
                done += group.len();
            }
        });
    });
    paths
}

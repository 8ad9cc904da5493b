//! The signer's half of the tree variants. The cache holds the levels from t upward, and what lies
//! below is made again for each signature.

use alloc::{vec, vec::Vec};

use hbs_core::internal::{Forest, KeptTree, Leaves, Shape};

use crate::Params;
use crate::address::{COMMIT, NODE};
use crate::hashes::Secrets;
use crate::positions::Positions;
use crate::work::{Meter, in_pieces};

fn shape(params: Params) -> Shape {
    let (leaves, height) = (Leaves::Secrets(COMMIT), params.height());
    let tree = Forest { leaves, site: NODE, height, first: 0, count: 1 };
    Shape { n: params.n(), tree, floor: params.subtree().expect("a tree variant") }
}

/// Builds the whole tree, and fills `cache` with its top.
pub fn build(key: Secrets<'_>, cache: &mut [u8], meter: &mut Meter<'_>) {
    let compute = key.instance.compute;
    if compute.threads() {
        // The first write to each page takes a fifth of the time in all, and while they store their
        // nodes the threads would take turns at it.
        in_pieces(compute, cache, 1 << 20, |_, piece| {
            piece.iter_mut().step_by(4096).for_each(|byte| *byte = 1);
        });
    }
    let mut tree = KeptTree::empty(shape(key.instance.params), cache);
    key.engine().build(&mut |builder| tree.complete(builder, &mut |leaves| meter.advance(leaves)));
}

pub fn root(params: Params, cache: &[u8]) -> &[u8] {
    &cache[..params.n()]
}

/// `HBSS-Merkle`: writes the secret at each of `positions`, and its whole path.
pub fn open_full_paths(key: Secrets<'_>, cache: &[u8], positions: &mut Positions, body: &mut [u8]) {
    let params = key.instance.params;
    let (tree, n) = (KeptTree::whole(shape(params), cache), params.n());
    let lower_bytes = tree.shape().lower_path_bytes();
    let drawn = positions.to_vec();
    let mut secrets = vec![0; n * drawn.len()];
    key.derive(&drawn, &mut secrets);
    let distinct = &*positions.make_distinct();
    let lower = lower_paths(key, &tree, distinct);
    for (j, opening) in body.chunks_exact_mut(n * (1 + params.height() as usize)).enumerate() {
        let (secret, path) = opening.split_at_mut(n);
        let slot = distinct.partition_point(|&p| p < drawn[j]);
        secret.copy_from_slice(&secrets[j * n..][..n]);
        path[..lower_bytes].copy_from_slice(&lower[slot * lower_bytes..][..lower_bytes]);
        tree.upper_path(drawn[j], path);
    }
}

/// `HBSS-Multi`: writes the secrets at these ascending, distinct positions, and their merged paths.
pub fn open_merged_paths(key: Secrets<'_>, cache: &[u8], positions: &[u32], body: &mut [u8]) {
    let params = key.instance.params;
    let (tree, n) = (KeptTree::whole(shape(params), cache), params.n());
    let (floor, lower_bytes) = (tree.shape().floor, tree.shape().lower_path_bytes());
    let (secrets, proof) = body.split_at_mut(n * positions.len());
    key.derive(positions, secrets);
    let lower = lower_paths(key, &tree, positions);
    let mut proof = proof.chunks_exact_mut(n);
    for z in 0..params.height() {
        let mut slot = 0;
        // A family lies under one parent. If it is all on one side, the other must be supplied.
        for family in positions.chunk_by(|a, b| (a ^ b) >> z <= 1) {
            let index = family[0] >> z;
            if index == family[family.len() - 1] >> z {
                let sibling = match z < floor {
                    true => &lower[slot * lower_bytes + z as usize * n..][..n],
                    false => tree.node(z, index ^ 1),
                };
                proof.next().expect("counted by `merged_values`").copy_from_slice(sibling);
            }
            slot += family.len();
        }
    }
}

/// Rebuilds what `tree` does not keep of the paths of these ascending positions.
fn lower_paths(key: Secrets<'_>, tree: &KeptTree<&[u8]>, positions: &[u32]) -> Vec<u8> {
    let (engine, path_bytes) = (&key.engine(), tree.shape().lower_path_bytes());
    let mut paths = vec![0; positions.len() * path_bytes];
    if paths.is_empty() {
        return paths;
    }
    // A tall subtree is shared between threads anyway, and tiny ones are not worth it.
    let piece = if (3..=12).contains(&tree.shape().floor) { 32 } else { positions.len() };
    in_pieces(key.instance.compute, &mut paths, piece * path_bytes, |i, paths| {
        let positions = &positions[i * piece..][..paths.len() / path_bytes];
        engine.build(&mut |builder| tree.lower_paths(builder, positions, paths));
    });
    paths
}

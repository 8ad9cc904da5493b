//! The signer's half of the tree variants. The cache holds the levels from t upward, and what lies
//! below is made again for each signature.

use alloc::{vec, vec::Vec};

use hbs_core::Error;
use hbs_core::internal::{Forest, KeptTree, Leaves, Shape};

use crate::address::{COMMIT, NODE};
use crate::hashes::Secrets;
use crate::positions::Positions;
use crate::work::{Meter, in_pieces};
use crate::{Hash, Params, ReadAt, Variant};

fn shape(params: Params) -> Shape {
    let (leaves, height) = (Leaves::Secrets(COMMIT), params.height());
    let tree = Forest { leaves, site: NODE, height, first: 0, count: 1 };
    Shape { n: params.n(), tree, floor: params.subtree().expect("a tree variant") }
}

/// Builds the whole tree, and fills `cache` with its top.
pub fn build(key: Secrets<'_>, cache: &mut [u8], meter: &mut Meter<'_>) {
    let compute = key.instance.compute;
    if cache.len() > 1 << 20 && compute.thread_count() > 1 {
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

/// Writes the signature that opens `positions`, without R. Only reading `cache` can fail.
pub fn open(
    key: Secrets<'_>,
    cache: &(impl ReadAt + ?Sized),
    positions: &Positions,
    body: &mut [u8],
) -> Result<(), Error> {
    let mut leaves = positions.to_vec();
    leaves.sort_unstable();
    leaves.dedup();
    let siblings = Siblings::new(key, cache, &leaves);
    // Most of the work is copying nodes, which is quicker when their size is a constant.
    match (key.instance.params.variant(), key.instance.params.hash()) {
        (Variant::Merkle, Hash::Sha256) => open_full_paths::<32>(key, &siblings, positions, body),
        (Variant::Merkle, Hash::Sha512) => open_full_paths::<64>(key, &siblings, positions, body),
        (_, Hash::Sha256) => open_merged_paths::<32>(key, &siblings, body),
        (_, Hash::Sha512) => open_merged_paths::<64>(key, &siblings, body),
    }
}

/// `HBSS-Merkle`: writes the secret at each of `positions`, and its whole path.
fn open_full_paths<const N: usize>(
    key: Secrets<'_>,
    siblings: &Siblings<'_, impl ReadAt + ?Sized>,
    positions: &[u32],
    body: &mut [u8],
) -> Result<(), Error> {
    let mut secrets = vec![[0; N]; positions.len()];
    key.derive(positions, secrets.as_flattened_mut());
    let openings = body.as_chunks_mut().0.chunks_exact_mut(1 + siblings.shape.tree.height as usize);
    for (j, opening) in openings.enumerate() {
        opening[0] = secrets[j];
        let slot = siblings.leaves.partition_point(|&leaf| leaf < positions[j]);
        (0..).zip(&mut opening[1..]).try_for_each(|(z, out)| siblings.copy(slot, z, out))?;
    }
    Ok(())
}

/// `HBSS-Multi`: writes the secrets of the distinct positions, and their merged paths.
fn open_merged_paths<const N: usize>(
    key: Secrets<'_>,
    siblings: &Siblings<'_, impl ReadAt + ?Sized>,
    body: &mut [u8],
) -> Result<(), Error> {
    let positions = siblings.leaves;
    let (secrets, proof) = body.split_at_mut(N * positions.len());
    key.derive(positions, secrets);
    let mut proof = proof.as_chunks_mut::<N>().0.iter_mut();
    for z in 0..siblings.shape.tree.height {
        let mut slot = 0;
        // A family lies under one parent. If it is all on one side, the other must be supplied.
        for family in positions.chunk_by(|a, b| (a ^ b) >> z <= 1) {
            if family[0] >> z == family[family.len() - 1] >> z {
                siblings.copy(slot, z, proof.next().expect("counted by `merged_values`"))?;
            }
            slot += family.len();
        }
    }
    Ok(())
}

/// The paths of some leaves.
struct Siblings<'a, C: ?Sized> {
    shape: Shape,
    /// They ascend, and are distinct.
    leaves: &'a [u32],
    /// The part of each path that lies below the floor.
    lower: Vec<u8>,
    cache: &'a C,
}

impl<'a, C: ReadAt + ?Sized> Siblings<'a, C> {
    /// Rebuilds what `cache` does not keep of the paths.
    fn new(key: Secrets<'_>, cache: &'a C, leaves: &'a [u32]) -> Self {
        let (engine, shape) = (&key.engine(), shape(key.instance.params));
        let path_bytes = shape.lower_path_bytes();
        let mut lower = vec![0; leaves.len() * path_bytes];
        // A tall subtree is shared between threads anyway, and tiny ones are not worth it.
        let piece = if (3..=12).contains(&shape.floor) { 32 } else { leaves.len() };
        if !lower.is_empty() {
            in_pieces(key.instance.compute, &mut lower, piece * path_bytes, |i, paths| {
                let leaves = &leaves[i * piece..][..paths.len() / path_bytes];
                engine.build(&mut |builder| shape.lower_paths(builder, leaves, paths));
            });
        }
        Self { shape, leaves, lower, cache }
    }

    /// Copies the node at height `z` of the path of `leaves[slot]`.
    #[inline(always)]
    fn copy<const N: usize>(&self, slot: usize, z: u32, out: &mut [u8; N]) -> Result<(), Error> {
        let shape = &self.shape;
        if z >= shape.floor {
            return self.cache.read_at(shape.offset(z, (self.leaves[slot] >> z) ^ 1) as u64, out);
        }
        let start = slot * shape.lower_path_bytes() + z as usize * N;
        out.copy_from_slice(&self.lower[start..][..N]);
        Ok(())
    }
}

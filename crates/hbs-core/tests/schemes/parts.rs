//! The parts in `hazmat` fit one another, and make the keys of the scheme.

use hbs_core::hazmat::{Fors, Hypertree, MerkleTree, Scheduler, Wots, with_keys};
use hbs_core::sphincs::{SigningKey, Sphincs};
use hbs_core::{Address, Compute};
use hbs_standard::slh_dsa::Sha2;

fn with_hash(job: impl FnOnce(&mut Scheduler<'_>)) {
    with_keys::<Sha2, 16, _>(&[3; 16], &[1; 16], job);
}

#[test]
fn a_tree_is_its_one_time_keys_and_their_paths() {
    let (wots, tree) = (Wots::new(16, 4), MerkleTree::new(16, 4, 3));
    let at = Address::new().tree(6).key_pair(5);
    with_hash(|hash| {
        let (mut root, mut signature) = ([7; 16], vec![0; tree.bytes()]);
        tree.sign(hash, at, &mut root, &mut signature);
        let (chains, path) = signature.split_at(wots.bytes());

        let (mut roots, mut own_path) = ([[7; 16]; 4], vec![0; path.len()]);
        tree.root(hash, at, &mut roots[0]);
        tree.pk_from_sig(hash, at, &signature, &mut roots[1]);
        wots.pk_from_sig(hash, at, chains, &mut roots[2]);
        tree.root_from_path(hash, at, path, &mut roots[2]);
        let leaves = |hash: &mut Scheduler<'_>, first, leaves: &mut [u8]| {
            wots.pk_gen(hash, at.key_pair(first), leaves);
        };
        tree.build_over(hash, at, leaves, &mut own_path, &mut roots[3]);
        assert!(root != [7; 16] && roots == [root; 4] && own_path == path);
    });
}

#[test]
fn fors_and_a_hypertree_lead_to_the_root_of_a_key() {
    let seed = [[1; 16], [2; 16], [3; 16]];
    let key = SigningKey::<Sphincs<Sha2, 16, 3, 2, 4, 6>>::from_seed_on(
        seed.as_flattened(),
        Compute::new(),
    );
    let (fors, hypertree) = (Fors::new(16, 4, 6), Hypertree::new(MerkleTree::new(16, 4, 3), 2));
    let at = Address::new().tree(6).key_pair(5);
    with_hash(|hash| {
        let [mut root, mut signed, mut found] = [[0; 16], [1; 16], [2; 16]];
        hypertree.root(hash, &mut root);
        assert_eq!(root, key.unwrap().verifying_key().as_bytes()[16..]);

        let (mut lower, mut upper) = (vec![0; fors.bytes()], vec![0; hypertree.bytes()]);
        fors.sign(hash, at, b"abc", &mut lower, &mut signed);
        hypertree.sign(hash, at, &signed, &mut upper);
        for (digest, is_valid) in [(b"abc", true), (b"abd", false)] {
            fors.pk_from_sig(hash, at, digest, &lower, &mut found);
            assert_eq!(hypertree.verify(hash, at, &found, &upper, &root), is_valid);
        }
        assert!(!hypertree.verify(hash, at, &signed, &upper[1..], &root));
    });
}

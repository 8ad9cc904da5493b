//! Other Winternitz widths and tall trees, against a recursive model of FIPS 205 that reads every
//! number bit by bit and shares no code with the crates.

use hbs_core::sphincs::{Sphincs, SphincsSet};
use hbs_core::{Compute, Cpu, Options};
use hbs_standard::slh_dsa::Shake;
use shake::{ExtendableOutput, Shake256};

use crate::{key, sign};

fn shake(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    Shake256::digest_xof(parts.concat(), &mut out);
    out
}

fn bits(bytes: &[u8], first: usize, count: usize) -> usize {
    let bit = |i: usize| bytes.get(i / 8).map_or(0, |byte| usize::from(byte >> (7 - i % 8) & 1));
    (first..first + count).fold(0, |number, i| 2 * number + bit(i))
}

struct Model {
    seed: Vec<u8>,
    shape: [usize; 6],
    /// SPHINCS+ 3.1 frames no message, and reads the indices of FORS from the low bits up.
    old: bool,
}

/// A layer and a tree.
type Place = (usize, usize);

impl Model {
    fn t(&self, (layer, tree): Place, rest: [usize; 4], x: &[u8]) -> Vec<u8> {
        let n = self.shape[0];
        let words = [[layer, 0, 0, tree], rest].concat();
        let address: Vec<u8> = words.iter().flat_map(|&word| (word as u32).to_be_bytes()).collect();
        shake(&[&self.seed[2 * n..], &address, x], n)
    }

    fn digits(&self, value: &[u8]) -> Vec<usize> {
        let (lg_w, top) = (self.shape[5], (1 << self.shape[5]) - 1);
        let digit = |i| bits(value, i * lg_w, lg_w);
        let mut digits: Vec<_> = (0..(8 * value.len()).div_ceil(lg_w)).map(digit).collect();
        let sum: usize = digits.iter().map(|digit| top - digit).sum();
        let len2 = (1..).find(|len2| 1 << (len2 * lg_w) > digits.len() * top).unwrap();
        digits.extend((0..len2).rev().map(|i| sum >> (i * lg_w) & top));
        digits
    }

    fn chains(&self, place: Place, leaf: usize, lengths: &[usize]) -> Vec<u8> {
        let chain = |(c, &length): (usize, &usize)| {
            let secret = self.t(place, [5, leaf, c, 0], &self.seed[..self.shape[0]]);
            (0..length).fold(secret, |x, step| self.t(place, [0, leaf, c, step], &x))
        };
        lengths.iter().enumerate().flat_map(chain).collect()
    }

    fn node(&self, place: Place, z: usize, i: usize) -> Vec<u8> {
        if z == 0 {
            let whole = vec![(1 << self.shape[5]) - 1; self.digits(&vec![0; self.shape[0]]).len()];
            return self.t(place, [1, i, 0, 0], &self.chains(place, i, &whole));
        }
        self.t(
            place,
            [2, 0, z, i],
            &[0, 1].map(|side| self.node(place, z - 1, 2 * i + side)).concat(),
        )
    }

    fn fors_secret(&self, tree: usize, leaf: usize, i: usize) -> Vec<u8> {
        self.t((0, tree), [6, leaf, 0, i], &self.seed[..self.shape[0]])
    }

    fn fors_node(&self, tree: usize, leaf: usize, z: usize, i: usize) -> Vec<u8> {
        let below = match z {
            0 => self.fors_secret(tree, leaf, i),
            _ => [0, 1].map(|side| self.fors_node(tree, leaf, z - 1, 2 * i + side)).concat(),
        };
        self.t((0, tree), [3, leaf, z, i], &below)
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let [n, hp, d, a, k, _] = self.shape;
        let (root, message) = (
            self.node((d - 1, 0), hp, 0),
            [&[0, 0][..if self.old { 0 } else { 2 }], message].concat(),
        );
        let mut signature = shake(&[&self.seed[n..], &message], n);
        let digest = shake(&[&signature, &self.seed[2 * n..], &root, &message], 96);
        let tree_end = (k * a).next_multiple_of(8) + (hp * (d - 1)).next_multiple_of(8);
        let mut tree = bits(&digest, tree_end - hp * (d - 1), hp * (d - 1));
        let mut leaf = bits(&digest, tree_end + hp.next_multiple_of(8) - hp, hp);

        let from_low =
            |j| (0..a).map(|i| j * a + i).rfold(0, |all, i| 2 * all + bits(&digest, i ^ 7, 1));
        let index = |j| if self.old { from_low(j) } else { bits(&digest, j * a, a) };
        for i in (0..k).map(|j| (j << a) + index(j)) {
            signature.extend(self.fors_secret(tree, leaf, i));
            signature.extend((0..a).flat_map(|z| self.fors_node(tree, leaf, z, (i >> z) ^ 1)));
        }
        let roots: Vec<u8> = (0..k).flat_map(|j| self.fors_node(tree, leaf, a, j)).collect();
        let mut value = self.t((0, tree), [4, leaf, 0, 0], &roots);
        for layer in 0..d {
            signature.extend(self.chains((layer, tree), leaf, &self.digits(&value)));
            signature.extend((0..hp).flat_map(|z| self.node((layer, tree), z, (leaf >> z) ^ 1)));
            value = self.node((layer, tree), hp, 0);
            (tree, leaf) = (tree >> hp, tree % (1 << hp));
        }
        signature
    }
}

fn check<P: SphincsSet>(shape: [usize; 6], old: bool) {
    let seed = key::<P>(1, Compute::new()).as_bytes()[..P::SEED_BYTES].to_vec();
    let expected = Model { seed, shape, old }.sign(b"model");
    assert_eq!(expected.len(), P::SIGNATURE_BYTES);
    for compute in Cpu::all().map(|cpu| Compute::new().on(cpu).one_thread()).chain([Compute::new()])
    {
        let key = key::<P>(1, compute);
        assert!(sign(&key, b"model") == expected, "{compute:?}");
        key.verifying_key().verify_with(b"model", &expected, &Options::new()).unwrap();
    }
}

macro_rules! shapes {
    ($($test:ident: $($shape:literal),*;)*) => {$(
        #[test]
        fn $test() {
            check::<Sphincs<Shake, $($shape),*>>([$($shape),*], false);
        }
    )*};
}

shapes! {
    two_bits: 32, 3, 2, 4, 7, 2;
    three_bits_overhang_the_value: 16, 2, 3, 5, 3, 3;
    three_bits_divide_the_value: 24, 1, 4, 1, 64, 3;
    four_bits_in_one_layer: 16, 6, 1, 9, 5, 4;
    trees_numbered_by_two_bytes: 16, 1, 12, 2, 4, 2;
    eight_bits: 16, 2, 2, 3, 4, 8;
    trees_taller_than_the_buffer: 32, 1, 1, 13, 3, 4;
}

#[test]
fn version_3_1() {
    check::<Sphincs<hbs_standard::sphincs::Shake<false>, 16, 1, 2, 5, 9, 2>>(
        [16, 1, 2, 5, 9, 2],
        true,
    );
}

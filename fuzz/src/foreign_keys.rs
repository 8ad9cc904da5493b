//! Other tools' LMS keys, made from each tool's layout. The program's tests take them over too.

use std::ops::Range;

use hbsig::{Encoding, HashFunction, SecretKey, Settings};
use sha2::{Digest, Sha256};

pub const ONE: &str = "LMS-SHA256_M32_H5_W4";
const TWO: &str = "HSS-SHA256_M32_H5_W4+H5_W2";
/// `SEED ‖ I`.
pub const SEED: &[u8; 48] = b"the seed of the top tree, and then an identifier";

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

pub fn public(set: &str, seed: &[u8]) -> Vec<u8> {
    let key = SecretKey::from_seed(&set.parse().unwrap(), seed, &Settings::new()).unwrap();
    key.public_key().unwrap().encode(Encoding::Raw).unwrap()
}

pub fn hash_sigs(count: u32, types: &[u8], seed: &[u8]) -> Vec<u8> {
    [&words(&[0, count])[..], types, &[0xff; 8][types.len()..], seed].concat()
}

fn tree(ots: u32, next: u32) -> Vec<u8> {
    [&words(&[5, ots])[..], SEED, &words(&[next])].concat()
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let length = (body.len() as u16).to_be_bytes();
    let head = match body.len() {
        ..128 => vec![tag, length[1]],
        128..256 => vec![tag, 0x81, length[1]],
        _ => vec![tag, 0x82, length[0], length[1]],
    };
    [head, body].concat()
}

fn pkcs8(oid: &str, key: &[u8]) -> Vec<u8> {
    der(0x30, &[&[2, 1, 0], &der(0x30, &[&der(6, &[&hex::decode(oid).unwrap()])]), &der(4, &[key])])
}

/// At index 35 of two levels, with a limit. Its lower tree is derived as ours are, or is not.
pub fn bouncy_castle(version: u32, limit: u32, is_derived: bool) -> Vec<u8> {
    let id = Sha256::digest(lower_id_input(is_derived.into()));
    two_trees([version, 35, limit], [5, 3, 2], &id[..16])
}

/// What is hashed for the identifier of the tree under `leaf`.
fn lower_id_input(leaf: u32) -> Vec<u8> {
    [&SEED[32..], &words(&[leaf]), &[0xff; 3], &SEED[..32]].concat()
}

/// The trees have come to index 35, whatever `index` says.
fn two_trees([version, index, limit]: [u32; 3], [lms, top, lower]: [u32; 3], id: &[u8]) -> Vec<u8> {
    let tree = |ots, id: &[u8], next| {
        let nodes = if version == 1 { [words(&[2]), vec![9; 64]].concat() } else { Vec::new() };
        [&words(&[0, lms, ots])[..], id, &words(&[next, 32, 32]), &SEED[..32], &nodes].concat()
    };
    let body = [
        words(&[2, version, 2, 0, index, 0, limit]),
        vec![0],
        tree(top, &SEED[32..], 2),
        tree(lower, id, 3),
    ];
    pkcs8("2a864886f70d0109100311", &der(4, &[&body.concat()]))
}

/// Secret keys, each with its raw public key and the indices that are safe.
pub fn samples() -> Vec<(Vec<u8>, Vec<u8>, Range<u64>)> {
    let [one, two] = [ONE, TWO].map(|set| public(set, SEED));
    let derive =
        |what, from: &[u8]| Sha256::digest([&[0; 20][..], &[0xfe, 0xfe, what], from].concat());
    let master = derive(0, &SEED[..32]);
    let of_master = public(ONE, &[&derive(1, &master)[..], &derive(2, &master)[..16]].concat());
    let short = public("HSS-SHAKE_M24_H5_W8+H5_W8", &SEED[..40]);
    let shake = public("HSS-SHAKE_M32_H5_W4+H5_W2", SEED);
    let by_shake = "SHAKE-256".parse::<HashFunction>().unwrap().digest(&lower_id_input(1)).unwrap();
    let single =
        [&words(&[1, 0, 5, 3])[..], &SEED[32..], &words(&[3, 20, 32]), &SEED[..32]].concat();
    [
        (hash_sigs(35, &[0x53, 0x52], SEED), &two, 35..1024),
        (hash_sigs(3, &[0x53], &SEED[..32]), &of_master, 3..32),
        ([hash_sigs(3, &[0x53], SEED), one.clone()].concat(), &one, 3..32),
        (hash_sigs(7, &[0x50; 2], &SEED[..40]), &short, 7..1024),
        (
            [words(&[2, 0x11111111, 60]), tree(3, 1), words(&[4, 0, 60]), tree(2, 3)].concat(),
            &two,
            32..1024,
        ),
        ([words(&[1, 29]), tree(3, 3)].concat(), &one, 3..32),
        (tree(3, 0), &one[4..].to_vec(), 0..32),
        (pkcs8("2a864886f70d0109100311", &der(4, &[&single])), &one, 3..20),
        (bouncy_castle(0, 1024, true), &two, 35..1024),
        (bouncy_castle(1, 100, true), &two, 35..100),
        (bouncy_castle(1, 1024, false), &two, 64..1024),
        (two_trees([0, 0, 1024], [15, 11, 10], &by_shake[..16]), &shake, 35..1024),
        (
            pkcs8("2b0601040181c52a010d", &[&words(&[2, 0, 35, 5, 3, 5, 2])[..], SEED].concat()),
            &two,
            35..1024,
        ),
    ]
    .map(|(secret, public, unused)| (secret, public.clone(), unused))
    .into()
}

//! Every backend against a literal reading of the standard, and that against its vectors.

use cipher::KeyInit;
use hbs_lanes::testing::check_cipher as check;
use hbs_lea::*;

const DELTA: [u32; 8] = [
    0xc3efe9db, 0x44626b02, 0x79e27c8a, 0x78df30ec, 0x715ea49e, 0xc785da0a, 0xe04ef22a, 0xe5c40957,
];

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn lea(key: &[u8], block: &[u8]) -> Vec<u8> {
    let (mut t, mut x) = (words(key), words(block));
    let q = t.len();
    for i in 0..16 + 2 * q {
        let mut k = vec![];
        for j in 0..q.min(6) {
            let p = if q == 8 { (6 * i + j) % 8 } else { j };
            let sum = t[p].wrapping_add(DELTA[i % q].rotate_left((i + j) as u32));
            t[p] = sum.rotate_left([1, 3, 6, 11, 13, 17][j]);
            k.push(t[p]);
        }
        if q == 4 {
            k = vec![k[0], k[1], k[2], k[1], k[3], k[1]];
        }
        x = vec![
            (x[0] ^ k[0]).wrapping_add(x[1] ^ k[1]).rotate_left(9),
            (x[1] ^ k[2]).wrapping_add(x[2] ^ k[3]).rotate_right(5),
            (x[2] ^ k[4]).wrapping_add(x[3] ^ k[5]).rotate_right(3),
            x[0],
        ];
    }
    x.iter().flat_map(|word| word.to_le_bytes()).collect()
}

const KEY: &str = "0f1e2d3c4b5a69788796a5b4c3d2e1f0f0e1d2c3b4a5968778695a4b3c2d1e0f";

#[test]
fn lea128() {
    let known =
        [&KEY[..32], "101112131415161718191a1b1c1d1e1f", "9fc84e3528c6c6185532c7a704648bfd"];
    check(Lea128::with_cpu, lea, known);
}

#[test]
fn lea192() {
    let known =
        [&KEY[..48], "202122232425262728292a2b2c2d2e2f", "6fb95e325aad1b878cdcf5357674c6f2"];
    check(Lea192::with_cpu, lea, known);
}

#[test]
fn lea256() {
    let known = [KEY, "303132333435363738393a3b3c3d3e3f", "d651aff647b189c13a8900ca27f9e197"];
    check(Lea256::with_cpu, lea, known);
}

#[test]
fn debug_hides_the_key() {
    assert_eq!(format!("{:?}", Lea128::new(&[7; 16].into())), "Lea128 { .. }");
}

//! Every backend against a literal reading of the papers, and that against their vectors.

use cipher::KeyInit;
use hbs_cham::*;
use hbs_lanes::testing::check_cipher as check;

fn cham(rounds: usize) -> impl Fn(&[u8], &[u8]) -> Vec<u8> {
    move |key, block| {
        let size = block.len() / 4;
        let w = 8 * size;
        let rotl = |x: u64, r: usize| (x << r | x >> (w - r)) % (1 << w);
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));

        let q = key.len() / size;
        let mut rk = vec![0; 2 * q];
        for (i, k) in key.chunks(size).map(word).enumerate() {
            rk[i] = k ^ rotl(k, 1) ^ rotl(k, 8);
            rk[(i + q) ^ 1] = k ^ rotl(k, 1) ^ rotl(k, 11);
        }
        let mut x: Vec<_> = block.chunks(size).map(word).collect();
        for i in 0..rounds {
            let (a, b) = if i % 2 == 0 { (1, 8) } else { (8, 1) };
            let sum = ((x[0] ^ i as u64) + (rotl(x[1], a) ^ rk[i % (2 * q)])) % (1 << w);
            x = vec![x[1], x[2], x[3], rotl(sum, b)];
        }
        x.iter().flat_map(|word| word.to_le_bytes().into_iter().take(size)).collect()
    }
}

const KEY: &str = "000102030405060708090a0b0c0d0e0ff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff";
const PLAIN: &str = "00112233445566778899aabbccddeeff";

#[test]
fn cham64_128() {
    let (key, plain) = (&KEY[..32], &PLAIN[..16]);
    check(Cham64_128::with_cpu, cham(88), [key, plain, "796504123f12a9e5"]);
    check(Cham64_128Of2017::with_cpu, cham(80), [key, plain, "3c45bc63fadc4ebf"]);
}

#[test]
fn cham128_128() {
    let key = &KEY[..32];
    check(Cham128_128::with_cpu, cham(112), [key, PLAIN, "ee1954d04c8f119f6964e399c15e881c"]);
    check(Cham128_128Of2017::with_cpu, cham(80), [key, PLAIN, "346074c3c50057b532ec648df7329348"]);
}

#[test]
fn cham128_256() {
    check(Cham128_256::with_cpu, cham(120), [KEY, PLAIN, "dc77730251560b12959b838f75c05e5e"]);
    check(Cham128_256Of2017::with_cpu, cham(96), [KEY, PLAIN, "a0c899a85cd529c9380d67abc87a4f0c"]);
}

#[test]
fn debug_hides_the_key() {
    assert_eq!(format!("{:?}", Cham64_128::new(&[7; 16].into())), "Cham64_128 { .. }");
}

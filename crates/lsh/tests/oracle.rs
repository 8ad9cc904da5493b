//! Every kernel against a literal reading of the standard, and that against known answers.

use hbs_lanes::testing::{check_digest, check_kernels};
use hbs_lsh::*;

const TAU: [usize; 16] = [3, 2, 0, 1, 7, 4, 5, 6, 11, 10, 8, 9, 15, 12, 13, 14];
const SIGMA: [usize; 16] = [6, 4, 5, 7, 12, 15, 14, 13, 2, 0, 1, 3, 8, 11, 10, 9];

macro_rules! oracle {
    ($name:ident: $word:ty, $steps:expr, $rotations:expr, $gamma:expr, $sc:expr) => {
        fn $name(digest_bits: usize, message: &[u8]) -> Vec<u8> {
            const BYTES: usize = size_of::<$word>();
            let compress = |mut t: [$word; 16], block: &[u8]| {
                let words = block.as_chunks().0.iter().map(|&bytes| <$word>::from_le_bytes(bytes));
                let mut m: Vec<_> = words.collect();
                for j in 2..=$steps {
                    for l in 0..16 {
                        m.push(m[16 * (j - 1) + l].wrapping_add(m[16 * (j - 2) + TAU[l]]));
                    }
                }
                let mut sc: [$word; 8] = $sc;
                for j in 0..$steps {
                    let (alpha, beta) = $rotations[j % 2];
                    t = std::array::from_fn(|l| t[l] ^ m[16 * j + l]);
                    for l in 0..8 {
                        let x = t[l].wrapping_add(t[l + 8]).rotate_left(alpha) ^ sc[l];
                        let y = x.wrapping_add(t[l + 8]).rotate_left(beta);
                        t[l] = x.wrapping_add(y);
                        t[l + 8] = y.rotate_left($gamma[l]);
                    }
                    t = SIGMA.map(|l| t[l]);
                    sc = sc.map(|c| c.wrapping_add(c.rotate_left(8)));
                }
                std::array::from_fn(|l| t[l] ^ m[16 * $steps + l])
            };
            let mut start = [0; 16];
            (start[0], start[1]) = (8 * BYTES as $word, digest_bits as $word);
            let mut padded = [message, &[0x80]].concat();
            padded.resize(padded.len().next_multiple_of(32 * BYTES), 0);
            let t = padded.chunks(32 * BYTES).fold(compress(start, &[0; 32 * BYTES]), compress);
            (0..8).flat_map(|l| (t[l] ^ t[l + 8]).to_le_bytes()).take(digest_bits / 8).collect()
        }
    };
}
oracle! {
    lsh256: u32, 26, [(29, 1), (5, 17)], [0, 8, 16, 24, 24, 16, 8, 0],
    [0x917caf90, 0x6c1b10a2, 0x6f352943, 0xcf778243, 0x2ceb7472, 0x29e96ff2, 0x8a9ba428, 0x2eeb2642]
}
oracle! {
    lsh512: u64, 28, [(23, 59), (7, 3)], [0, 16, 32, 48, 8, 24, 40, 56],
    [
        0x97884283c938982a, 0xba1fca93533e2355, 0xc519a2e87aeb1c03, 0x9a0fc95462af17b1,
        0xfc3dda8ab019a82b, 0x02825d079a895407, 0x79f2d0a7ee06a6f7, 0xd76d15eed9fdf5fe,
    ]
}

#[test]
fn published_digests_of_abc() {
    assert_eq!(
        hex::encode(lsh256(256, b"abc")),
        "5fbf365daea5446a7053c52b57404d77a07a5f48a1f7c1963a0898ba1b714741"
    );
    assert_eq!(
        hex::encode(lsh512(512, b"abc")),
        "a3d93cfe60dc1aacdd3bd4bef0a6985381a396c7d49d9fd177795697c3535208\
         b5c57224bef21084d42083e95a4bd8eb33e869812b65031c428819a1e7ce596d"
    );
}

#[test]
fn lsh256_kernels() {
    check_kernels(&kernels::Lsh256, |message| lsh256(256, message));
}

#[test]
fn lsh512_kernels() {
    check_kernels(&kernels::Lsh512, |message| lsh512(512, message));
}

#[test]
fn lsh256_digests() {
    check_digest(Lsh256_224::with_cpu, 128, |message| lsh256(224, message));
    check_digest(Lsh256_256::with_cpu, 128, |message| lsh256(256, message));
}

#[test]
fn lsh512_digests() {
    check_digest(Lsh512_224::with_cpu, 256, |message| lsh512(224, message));
    check_digest(Lsh512_256::with_cpu, 256, |message| lsh512(256, message));
    check_digest(Lsh512_384::with_cpu, 256, |message| lsh512(384, message));
    check_digest(Lsh512_512::with_cpu, 256, |message| lsh512(512, message));
}

//! The figures that the papers give.

use super::units::{Cycles, Seconds};

/// A set, and the paper's figures for it, each after any words that it needs.
pub type Rows<U> = &'static [(&'static str, &'static [(&'static str, U)])];

pub const KOREAN: Rows<Cycles> = &[
    ("XMSS-SHA2_10_256", &[("", Cycles([9168.19, 13.54, 4.62]))]),
    ("XMSS-SHAKE_10_256", &[("", Cycles([3893.99, 5.62, 2.16]))]),
    (
        "K-XMSS-LSH_10_256",
        &[("", Cycles([3875.89, 5.91, 2.09])), ("with AVX2 ", Cycles([1419.14, 2.14, 0.90]))],
    ),
    ("K-XMSS-CHAM_10_256", &[("", Cycles([15507.85, 22.66, 10.61]))]),
    ("K-XMSS-LEA_10_256", &[("", Cycles([34369.08, 49.80, 16.47]))]),
    ("XMSS-SHA2_10_512", &[("", Cycles([18710.56, 27.47, 9.58]))]),
    ("XMSS-SHAKE_10_512", &[("", Cycles([16043.76, 28.40, 8.07]))]),
    (
        "K-XMSS-LSH_10_512",
        &[("", Cycles([7668.84, 11.57, 3.83])), ("with AVX2 ", Cycles([3548.60, 5.17, 1.70]))],
    ),
    ("SPHINCS-SHA2-256f-simple", &[("", Cycles([17.62, 403.56, 12.34]))]),
    ("SPHINCS-SHAKE-256f-simple", &[("", Cycles([27.09, 520.71, 14.76]))]),
    ("SPHINCS-Haraka-256f-simple", &[("", Cycles([27.09, 636.09, 18.01]))]),
    (
        "K-SPHINCS-LSH-256f-simple",
        &[("", Cycles([18.45, 454.15, 10.48])), ("with AVX2 ", Cycles([6.06, 129.54, 3.49]))],
    ),
    ("K-SPHINCS-CHAM-256f-simple", &[("", Cycles([90.85, 1560.11, 43.68]))]),
    ("K-SPHINCS-LEA-256f-simple", &[("", Cycles([171.08, 3424.09, 94.09]))]),
];

pub const ASCON: Rows<Cycles> = &[
    ("Ascon-Sign-128s-simple", &[("", Cycles([291.93, 2224.38, 2.14]))]),
    ("Ascon-Sign-128f-simple", &[("", Cycles([5.51, 107.02, 6.54]))]),
    ("Ascon-Sign-192s-simple", &[("", Cycles([557.05, 5046.22, 4.36]))]),
    ("Ascon-Sign-192f-simple", &[("", Cycles([10.12, 226.20, 12.33]))]),
    ("Ascon-Sign-128s-robust", &[("", Cycles([530.09, 4038.03, 4.23]))]),
    ("Ascon-Sign-128f-robust", &[("", Cycles([10.68, 182.60, 11.28]))]),
    ("Ascon-Sign-192s-robust", &[("", Cycles([970.64, 8893.09, 7.66]))]),
    ("Ascon-Sign-192f-robust", &[("", Cycles([17.17, 381.74, 21.41]))]),
];

pub const KUPYNA: Rows<Seconds> = &[
    ("SPHINCS-SHAKE-256s-robust", &[("", Seconds(7.39))]),
    ("SPHINCS-SHA2-256s-robust", &[("", Seconds(6.83))]),
    ("SPHINCS-Haraka-256s-robust", &[("", Seconds(13.21))]),
    ("SPHINCS-SHA256-Kupyna-256s-robust", &[("", Seconds(6.82))]),
    ("SPHINCS-SHAKE-256f-robust", &[("", Seconds(0.86))]),
    ("SPHINCS-SHA2-256f-robust", &[("", Seconds(0.84))]),
    ("SPHINCS-Haraka-256f-robust", &[("", Seconds(1.49))]),
    ("SPHINCS-SHA256-Kupyna-256f-robust", &[("", Seconds(0.81))]),
];

pub const HBSS: Rows<Cycles> = &[
    ("HBSS-Chain-SHA256-m20-s1", &[("at m29: ", Cycles([559954.0, 0.93, 0.97]))]),
    ("HBSS-Chain-SHA256-m20-s4", &[("at m29: ", Cycles([759982.0, 1.15, 0.96]))]),
    ("HBSS-Merkle-SHA256-m29", &[("", Cycles([4038278.0, 7.48, 4.30]))]),
    ("SPHINCS-SHA2-256f-simple", &[("", Cycles([4.90, 102.60, 3.47]))]),
    ("SPHINCS-SHA2-256f-robust", &[("", Cycles([19.86, 384.17, 8.57]))]),
    ("SPHINCS-SHA2-256s-simple", &[("", Cycles([77.01, 566.44, 1.29]))]),
    ("SPHINCS-SHA2-256s-robust", &[("", Cycles([315.85, 1875.06, 3.65]))]),
];

/// A paper, a set, and its public key, secret key and signature there.
pub const SIZES: &[[&str; 3]] = &[
    ["Korean", "K-XMSS-LSH_10_256", "64 / 1373 / 2500"],
    ["Korean", "K-XMSS-LSH_10_512", "128 / ? / 9092"],
    ["Korean", "K-SPHINCS-LSH-256f-simple", "64 / 128 / 49856"],
    ["Ascon-Sign", "Ascon-Sign-128s-simple", "32 / 64 / 7856"],
    ["Ascon-Sign", "Ascon-Sign-128f-simple", "32 / 64 / 17088"],
    ["Ascon-Sign", "Ascon-Sign-192s-simple", "48 / 96 / 16224"],
    ["Ascon-Sign", "Ascon-Sign-192f-simple", "48 / 96 / 35664"],
    ["Kupyna", "SPHINCS-SHA256-Kupyna-256s-robust", "? / ? / about 29 kB"],
    ["Kupyna", "SPHINCS-SHA256-Kupyna-256f-robust", "? / ? / about 49 kB"],
    ["HBSS", "HBSS-Chain-SHA256-m29-s1", "2^35 / 2^36 + 64 / 16384"],
    ["HBSS", "HBSS-Chain-SHA256-m29-s4", "2^35 / 2^34 + 256 / 16384"],
    ["HBSS", "HBSS-Merkle-SHA256-m29", "32 / 96 · 2^30 / 507904"],
    ["HBSS", "SPHINCS-SHA2-256s-simple", "64 / 128 / 29792"],
    ["HBSS", "SPHINCS-SHA2-256f-simple", "64 / 128 / 49856"],
];

/// The sizes of Ascon-Sign, with h, d, a, k and the number of chains.
pub const ASCON_NUMBERS: [(&str, [u64; 5]); 4] = [
    ("128s", [63, 7, 12, 14, 35]),
    ("128f", [66, 22, 6, 33, 35]),
    ("192s", [63, 7, 14, 17, 51]),
    ("192f", [66, 22, 8, 33, 51]),
];

/// The sum of F, H, PRF and T in table 3 of Ascon-Sign, for each operation.
pub fn ascon_calls([h, d, a, k, len]: [u64; 5]) -> [u64; 3] {
    let (w, leaves, t) = (16, 1 << (h / d), 1 << a);
    let keygen = leaves * w * len + (leaves - 1) + leaves * len + leaves;
    [keygen, k * t + k * (t - 1) + k * t + d * keygen, k + d * w * len + k * a + h + d]
}

//! Each paper's own table, measured on this code.

use std::time::Instant;

use anyhow::{Context, Result};
use hbs_benches::ours::Named;
use hbs_benches::timing::{Times, round, sign_and_verify};

use crate::{cpuinfo, figure, figures, one_thread, processor, publish, table};

/// A set, and the paper's figures for it.
type Rows = &'static [(&'static str, &'static str)];

const KOREAN: Rows = &[
    ("XMSS-SHA2_10_256", "9168.19 / 13.54 / 4.62"),
    ("XMSS-SHAKE_10_256", "3893.99 / 5.62 / 2.16"),
    ("K-XMSS-LSH_10_256", "3875.89 / 5.91 / 2.09; with AVX2 1419.14 / 2.14 / 0.90"),
    ("K-XMSS-CHAM_10_256", "15507.85 / 22.66 / 10.61"),
    ("K-XMSS-LEA_10_256", "34369.08 / 49.80 / 16.47"),
    ("XMSS-SHA2_10_512", "18710.56 / 27.47 / 9.58"),
    ("XMSS-SHAKE_10_512", "16043.76 / 28.40 / 8.07"),
    ("K-XMSS-LSH_10_512", "7668.84 / 11.57 / 3.83; with AVX2 3548.60 / 5.17 / 1.70"),
    ("SPHINCS-SHA2-256f-simple", "17.62 / 403.56 / 12.34"),
    ("SPHINCS-SHAKE-256f-simple", "27.09 / 520.71 / 14.76"),
    ("SPHINCS-Haraka-256f-simple", "27.09 / 636.09 / 18.01"),
    ("K-SPHINCS-LSH-256f-simple", "18.45 / 454.15 / 10.48; with AVX2 6.06 / 129.54 / 3.49"),
    ("K-SPHINCS-CHAM-256f-simple", "90.85 / 1560.11 / 43.68"),
    ("K-SPHINCS-LEA-256f-simple", "171.08 / 3424.09 / 94.09"),
];

const ASCON: Rows = &[
    ("Ascon-Sign-128s-simple", "291.93 / 2224.38 / 2.14"),
    ("Ascon-Sign-128f-simple", "5.51 / 107.02 / 6.54"),
    ("Ascon-Sign-192s-simple", "557.05 / 5046.22 / 4.36"),
    ("Ascon-Sign-192f-simple", "10.12 / 226.20 / 12.33"),
    ("Ascon-Sign-128s-robust", "530.09 / 4038.03 / 4.23"),
    ("Ascon-Sign-128f-robust", "10.68 / 182.60 / 11.28"),
    ("Ascon-Sign-192s-robust", "970.64 / 8893.09 / 7.66"),
    ("Ascon-Sign-192f-robust", "17.17 / 381.74 / 21.41"),
];

const KUPYNA: Rows = &[
    ("SPHINCS-SHAKE-256s-robust", "7.39"),
    ("SPHINCS-SHA2-256s-robust", "6.83"),
    ("SPHINCS-Haraka-256s-robust", "13.21"),
    ("SPHINCS-SHA256-Kupyna-256s-robust", "6.82"),
    ("SPHINCS-SHAKE-256f-robust", "0.86"),
    ("SPHINCS-SHA2-256f-robust", "0.84"),
    ("SPHINCS-Haraka-256f-robust", "1.49"),
    ("SPHINCS-SHA256-Kupyna-256f-robust", "0.81"),
];

const HBSS: Rows = &[
    ("HBSS-Chain-SHA256-m20-s1", "at m29: 559954 / 0.93 / 0.97"),
    ("HBSS-Chain-SHA256-m20-s4", "at m29: 759982 / 1.15 / 0.96"),
    ("HBSS-Merkle-SHA256-m29", "4038278 / 7.48 / 4.30"),
];

/// The best of three, or one key alone if that takes seconds.
fn measure(set: &str) -> Times {
    let start = Instant::now();
    let mut key = Named::new(set, one_thread());
    let keygen = start.elapsed().as_secs_f64() * 1e3;
    let mut again = || {
        if keygen < 3e3 {
            return round(&mut key);
        }
        let [sign, verify] = sign_and_verify(&mut key);
        [keygen, sign, verify]
    };
    (0..2).fold(again(), |best, _| {
        let times = again();
        [0, 1, 2].map(|i| best[i].min(times[i]))
    })
}

pub fn run() -> Result<()> {
    let page = |name, text: String| publish("paper-tables.md", name, &text);
    let megahertz: f64 = cpuinfo("cpu MHz").context("no clock rate in /proc/cpuinfo")?.parse()?;
    page("machine", format!("Ours were measured on {}, at {megahertz:.0} MHz.\n", processor()))?;

    for (name, rows) in [("korean", KOREAN), ("ascon", ASCON), ("hbss", HBSS)] {
        let row = |&(set, paper): &(&str, &str)| {
            vec![set.into(), paper.into(), figures(measure(set).map(|ms| ms * megahertz / 1e3))]
        };
        page(name, table(&["set", "paper", "hbsig"], rows.iter().map(row)))?;
    }
    let row = |&(set, paper): &(&str, &str)| {
        vec![set.into(), paper.into(), figure(measure(set).iter().sum::<f64>() / 1e3)]
    };
    page("kupyna", table(&["set", "paper", "hbsig"], KUPYNA.iter().map(row)))?;
    let row = |size: &str| {
        let sets = [format!("SPHINCS-Streebog-{size}-r1"), format!("SPHINCS-SHA2-{size}-robust")];
        [size.into()].into_iter().chain(sets.map(|set| figures(measure(&set)))).collect()
    };
    let sizes = ["128s", "128f", "192s", "192f", "256s", "256f"];
    page("streebog", table(&["size", "Streebog, round 1", "SHA-2, robust"], sizes.map(row)))
}

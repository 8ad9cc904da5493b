//! This library beside its peers.

use std::collections::HashMap;
use std::process::Command;

use anyhow::Result;
use hbs_benches::timing::{Entry, Times, best_in_turns, entry};
use hbs_benches::{ours, peers};
use hbs_chart::{Bar, Bars};
use hbsig::{Backend, Cpu};

use crate::{docs, figures, limits, one_thread, processor, publish, table};

const ROUNDS: usize = 7;
const OURS: &str = "hbsig";
const PEERS: [&str; 4] = ["purecrypto", "OpenSSL", "pqcrypto-sphincsplus", "slh-dsa"];

const STANDARD: [&str; 8] = [
    "SLH-DSA-SHA2-128s",
    "SLH-DSA-SHA2-128f",
    "SLH-DSA-SHA2-256f",
    "SLH-DSA-SHAKE-128s",
    "SLH-DSA-SHAKE-128f",
    "XMSS-SHA2_10_256",
    "LMS-SHA256_M32_H10_W4",
    "LMS-SHA256_M32_H10_W8",
];

/// The sets that no peer has, each with the standard set of its size.
const OTHERS: [(&str, &str); 8] = [
    ("Ascon-Sign-128s-simple", STANDARD[0]),
    ("Ascon-Sign-128f-simple", STANDARD[1]),
    ("K-SPHINCS-LSH-256f-simple", STANDARD[2]),
    ("K-SPHINCS-CHAM-256f-simple", STANDARD[2]),
    ("K-SPHINCS-LEA-256f-simple", STANDARD[2]),
    ("K-XMSS-LSH_10_256", STANDARD[5]),
    ("K-XMSS-CHAM_10_256", STANDARD[5]),
    ("K-XMSS-LEA_10_256", STANDARD[5]),
];

const AGAINST_PLAIN: [&str; 2] = ["SLH-DSA-Streebog-128f", "SLH-DSA-Kupyna-128f"];

/// The program of `HBSIG_OPENSSL`, or else of the path, if it has the set. It times itself, for a
/// second at a time, so it sits out all rounds but two.
fn openssl(name: &'static str) -> Option<Entry> {
    let program = std::env::var_os("HBSIG_OPENSSL").unwrap_or("openssl".into());
    let speed = move || -> Option<Times> {
        let output = Command::new(&program)
            .args(["speed", "-mr", "-elapsed", "-seconds", "1", name])
            .output()
            .ok()?;
        let text = String::from_utf8(output.stdout).ok()?;
        // The line ends with the three rates per second.
        let mut rates = text.lines().find(|line| line.starts_with("+F"))?.rsplit(':');
        let mut next = || Some(1e3 / rates.next()?.parse::<f64>().ok()?);
        let (verify, sign, keygen) = (next()?, next()?, next()?);
        Some([keygen, sign, verify])
    };
    let (first, mut round) = (speed()?, 0);
    Some(Box::new(move || {
        round += 1;
        (round == ROUNDS / 2).then(&speed).flatten().unwrap_or(first)
    }))
}

pub fn run() -> Result<()> {
    let (mut keys, mut entries) = (Vec::new(), Vec::new());
    let sets = STANDARD.into_iter().chain(OTHERS.map(|pair| pair.0)).chain(AGAINST_PLAIN);
    for set in sets {
        let ours = Some(entry(Box::new(ours::Named::new(set, one_thread()))));
        let theirs = [
            peers::purecrypto(set).map(entry),
            openssl(set),
            peers::pqcrypto(set).map(entry),
            peers::slh_dsa(set).map(entry),
            ours::plain(set).filter(|_| AGAINST_PLAIN.contains(&set)).map(entry),
        ];
        let names = [OURS].into_iter().chain(PEERS).chain(["plain"]);
        for (library, entry) in names.zip([ours].into_iter().chain(theirs)) {
            keys.extend(entry.is_some().then_some((set, library)));
            entries.extend(entry);
        }
    }
    let times: HashMap<_, _> = keys.into_iter().zip(best_in_turns(entries, ROUNDS)).collect();

    let cell = |set, library| times.get(&(set, library)).map_or(String::new(), |&t| figures(t));
    let row = |set: &'static str| {
        let cells = [OURS].into_iter().chain(PEERS).map(|library| cell(set, library));
        [set.to_owned()].into_iter().chain(cells).collect()
    };
    let peers = table(&[&["set", OURS][..], &PEERS].concat(), STANDARD.map(row));

    let ratios = |set, (other, library): (&'static str, &'static str)| {
        let ratio = |i: usize| times[&(other, library)][i] / times[&(set, OURS)][i];
        let against = if other == set { library } else { other };
        let ratios = [0, 1, 2].map(|i| format!("{:.2}", ratio(i))).join(" / ");
        vec![set.to_owned(), cell(set, OURS), against.into(), ratios]
    };
    let rows = OTHERS.map(|(set, other)| ratios(set, (other, PEERS[0]))).into_iter();
    let rows = rows.chain(AGAINST_PLAIN.map(|set| ratios(set, (set, "plain"))));
    let head = ["set", "hbsig", "against", "its time over ours"];

    let groups = [0, 2, 3, 5, 6].map(|i| STANDARD[i]).map(|standard| {
        let sign = |set, library| Some(times.get(&(set, library))?[1]);
        let alike = OTHERS
            .iter()
            .filter(|pair| pair.1 == standard)
            .map(|pair| (pair.0, format!("hbsig, {}", pair.0)));
        let ours = [(standard, "hbsig".into())].into_iter().chain(alike);
        let ours = ours.filter_map(|(set, label)| Some((label, sign(set, OURS)?, true)));
        let theirs =
            PEERS.into_iter().filter_map(|peer| Some((peer.into(), sign(standard, peer)?, false)));
        let bars =
            ours.chain(theirs).map(|(label, value, stands_out)| Bar { label, value, stands_out });
        Bars { title: standard.into(), axis: "signing on one thread, ms", bars: bars.collect() }
    });
    std::fs::write(docs().join("speed.svg"), hbs_chart::bars(&groups))?;
    let text = format!("Measured on {}.\n\n{peers}\n{}", processor(), table(&head, rows));
    publish("performance.md", "compare", &text)?;
    // The best backend, and AVX2 too where that is another.
    let mut cpus = vec![Cpu::detect()];
    cpus.extend(Cpu::of(Backend::Avx2).filter(|&cpu| cpu != Cpu::detect()));
    publish("performance.md", "limits", &limits::table(&cpus))
}

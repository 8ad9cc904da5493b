//! Each paper's own tables and plots, measured on this code.

mod published;
mod units;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use hbs_benches::ours::{Named, plain};
use hbs_benches::timing::{Times, best_in_turns, entry, round, sign_and_verify};
use hbs_chart::{Bar, Bars, Mark, Plot, Series};
use hbsig::{Cpu, Set};

use self::published::Rows;
use self::units::{Cycles, Unit};
use crate::{cpuinfo, docs, figures, one_thread, processor, publish, table};

const OPERATIONS: [&str; 3] = ["Key generation", "Signing", "Verification"];

/// The best of three turns, or of as many as start within two seconds.
fn measure(set: &str) -> Times {
    let start = Instant::now();
    let mut key = Named::new(set, one_thread());
    let (keygen, [sign, verify]) = (start.elapsed().as_secs_f64() * 1e3, sign_and_verify(&mut key));
    let turns = (0..2).take_while(|_| start.elapsed() < Duration::from_secs(2));
    turns.fold([keygen, sign, verify], |best, _| {
        let times = round(&mut key);
        [0, 1, 2].map(|i| best[i].min(times[i]))
    })
}

fn page(name: &str, text: String) -> Result<()> {
    publish("paper-tables.md", name, &text)
}

fn beside<U: Unit>(rows: Rows<U>, megahertz: f64) -> String {
    let row = |&(set, paper): &(&str, &[(&str, U)])| {
        let paper = paper.iter().map(|(words, figure)| format!("{words}{}", figure.exact()));
        vec![set.into(), Vec::from_iter(paper).join("; "), U::of(measure(set), megahertz).rounded()]
    };
    let [paper, ours] = ["paper", "hbsig"].map(|whose| format!("{whose}, {}", U::NAME));
    table(&["set", &paper, &ours], rows.iter().map(row))
}

pub fn run() -> Result<()> {
    let megahertz: f64 = cpuinfo("cpu MHz").context("no clock rate in /proc/cpuinfo")?.parse()?;
    page("machine", format!("Ours were measured on {}, at {megahertz:.0} MHz.\n", processor()))?;
    counts()?;
    streebog(megahertz)?;
    hbss_plots(megahertz)?;
    page("kupyna", beside(published::KUPYNA, megahertz))?;
    let tables =
        [("korean", published::KOREAN), ("ascon", published::ASCON), ("hbss", published::HBSS)];
    tables.into_iter().try_for_each(|(name, rows)| page(name, beside(rows, megahertz)))
}

fn counts() -> Result<()> {
    let joined = |numbers: [u64; 3]| numbers.map(|number| number.to_string()).join(" / ");
    let sizes = |&[paper, name, theirs]: &[&str; 3]| {
        let set: Set = name.parse()?;
        let ours =
            [set.public_key_bytes(), set.secret_key_bytes() as u64, set.signature_bytes() as u64];
        Ok(vec![paper.into(), name.into(), theirs.into(), joined(ours)])
    };
    let rows = published::SIZES.iter().map(sizes).collect::<Result<Vec<_>>>()?;
    page("sizes", table(&["paper", "set", "paper, bytes", "hbsig, bytes"], rows))?;
    let calls = |(size, numbers): (&str, _)| {
        let set: Set = format!("Ascon-Sign-{size}-simple").parse()?;
        let ours = set.hash_calls().map(|calls| [calls.keygen, calls.sign, calls.verify]);
        let [theirs, ours] =
            [published::ascon_calls(numbers), ours.context("no counts")?].map(joined);
        Ok(vec![size.into(), theirs, ours])
    };
    let rows = published::ASCON_NUMBERS.into_iter().map(calls).collect::<Result<Vec<_>>>()?;
    page("calls", table(&["size", "paper, hash calls", "hbsig, hash calls"], rows))
}

fn streebog(megahertz: f64) -> Result<()> {
    let measured = ["128s", "128f", "192s", "192f", "256s", "256f"].map(|size| {
        let sets = [format!("SPHINCS-Streebog-{size}-r1"), format!("SPHINCS-SHA2-{size}-robust")];
        (size, sets.map(|set| Cycles::of(measure(&set), megahertz)))
    });
    let row = |name: &str, [streebog, sha2]: [Cycles; 2]| {
        let ratio = figures([0, 1, 2].map(|i| streebog.0[i] / sha2.0[i]));
        vec![name.into(), streebog.rounded(), sha2.rounded(), ratio]
    };
    let singly = vec![
        entry(plain("SPHINCS-Streebog-128f-robust").context("no plain Streebog")?),
        entry(Box::new(Named::new("SPHINCS-SHA2-128f-robust", one_thread().on(Cpu::PORTABLE)))),
    ];
    let singly = best_in_turns(singly, 3);
    let singly = row("128f, one hash at a time", [0, 1].map(|i| Cycles::of(singly[i], megahertz)));
    let rows = measured.iter().map(|&(size, pair)| row(size, pair)).chain([singly]);
    let [streebog, sha2] = ["Streebog", "SHA-2"].map(|hash| format!("{hash}, {}", Cycles::NAME));
    page("streebog", table(&["size", &streebog, &sha2, "ratio"], rows))?;

    let panel = |i: usize| {
        let pair = |(size, pair): (&str, [Cycles; 2])| {
            [0, 1].map(|hash| Bar {
                label: format!("{size}, {}", ["Streebog", "SHA-2"][hash]),
                value: pair[hash].0[i],
                stands_out: hash == 0,
            })
        };
        let bars = measured.into_iter().flat_map(pair).collect();
        Bars { title: OPERATIONS[i].into(), axis: Cycles::NAME, bars }
    };
    Ok(std::fs::write(docs().join("streebog.svg"), hbs_chart::bars(&[0, 1, 2].map(panel)))?)
}

fn hbss_plots(megahertz: f64) -> Result<()> {
    let at = |x: u32, set: String| (f64::from(x), Cycles::of(measure(&set), megahertz));
    let line = |name: &str, points: &[(f64, Cycles)], i: usize| Series {
        name: name.into(),
        mark: Mark::Line,
        points: points.iter().map(|(x, cycles)| (*x, cycles.0[i])).collect(),
    };
    let variants = [("HBSS", ""), ("HBSS-Chain", "-s1"), ("HBSS-Merkle", "")].map(|(name, end)| {
        (name, [14, 16, 18, 20].map(|m| at(2 << m, format!("{name}-SHA256-m{m}{end}"))))
    });
    let by_size = [0, 1, 2].map(|i| Plot {
        title: OPERATIONS[i].into(),
        axes: ["entries of the key", Cycles::NAME],
        series: variants.iter().map(|(name, points)| line(name, points, i)).collect(),
    });
    let steps = [1, 2, 4, 8, 16, 32, 64, 128].map(|s| at(s, format!("HBSS-Chain-SHA256-m16-s{s}")));
    let by_step = Plot {
        title: "Signing, by the step between checkpoints".into(),
        axes: ["s, entries", Cycles::NAME],
        series: vec![line("HBSS-Chain, m16", &steps, 1)],
    };
    let plots = Vec::from_iter(by_size.into_iter().chain([by_step]));
    Ok(std::fs::write(docs().join("hbss.svg"), hbs_chart::plots(&plots))?)
}

//! This build of the program beside another, to see what a change has gained or lost. The figures
//! are printed, and go into no page.

use std::path::Path;

use anyhow::Result;
use hbsig::{Backend, Cpu};

use crate::jobs::{cell, cold_start, large_file, many_files};
use crate::program::Program;
use crate::{features, table};

const ROUNDS: usize = 3;

/// Each hash in each scheme.
const SETS: [&str; 17] = [
    "SLH-DSA-SHA2-128s",
    "SLH-DSA-SHA2-128f",
    "SLH-DSA-SHA2-256f",
    "XMSS-SHA2_10_256",
    "LMS-SHA256_M32_H10_W4",
    "LMS-SHA256_M32_H10_W8",
    "HBSS-SHA256-m20",
    "SLH-DSA-SHAKE-128f",
    "SPHINCS-Haraka-128f-simple",
    "Ascon-Sign-128f-simple",
    "K-SPHINCS-LSH-256f-simple",
    "K-SPHINCS-CHAM-256f-simple",
    "K-SPHINCS-LEA-256f-simple",
    "K-XMSS-LSH_10_256",
    "SLH-DSA-Streebog-128f",
    "SLH-DSA-Kupyna-128f",
    "HBSS-Merkle-SHA256-m16",
];

pub fn run(paths: [&Path; 2]) -> Result<()> {
    let programs = [Program::new(paths[0])?, Program::new(paths[1])?];
    let mut backends = vec![Cpu::detect().backend()];
    backends.extend(Cpu::of(Backend::Avx2).map(Cpu::backend).filter(|&avx2| avx2 != backends[0]));
    for backend in backends {
        let row = |set: &str| Ok(vec![set.into(), gains(&programs, set, backend)?]);
        let rows = SETS.into_iter().map(row).collect::<Result<Vec<_>>>()?;
        println!("{}", table(&["set", &format!("its time over ours, {backend}")], rows));
    }
    for (program, whose) in programs.iter().zip(["Ours", "The other"]) {
        println!("{whose}:\n\n{}\n{}", large_file(program)?, many_files(program)?);
        let set = "HBSS-Multi-SHA256-m24";
        println!(
            "{set} signs from a cold start in {}\n",
            cell(cold_start(program, set, "", 5)?[1])
        );
    }
    println!("Ours:\n\n{}\n{}\n{}", features::threads(), features::batches(), features::hbss());
    Ok(())
}

/// The other's best time over ours, for each operation.
fn gains(programs: &[Program; 2], set: &str, backend: Backend) -> Result<String> {
    let mut best = [[f64::INFINITY; 3]; 2];
    for _ in 0..ROUNDS {
        for (program, best) in programs.iter().zip(&mut best) {
            let times = program.speed(set, backend.name())?;
            best.iter_mut().zip(times).for_each(|(best, time)| *best = best.min(time));
        }
    }
    Ok([0, 1, 2].map(|i| format!("{:.2}", best[1][i] / best[0][i])).join(" / "))
}

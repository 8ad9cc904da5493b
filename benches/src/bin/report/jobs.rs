//! The program on the jobs that people have: a large file, many files, and keys with tall trees.

use std::path::Path;

use anyhow::Result;
use hbsig::Cpu;

use crate::program::{Cost, Program};
use crate::{figure, processor, publish, table};

const RUNS: usize = 5;

pub fn run(path: &Path) -> Result<()> {
    let program = Program::new(path)?;
    let page = |name, text: String| publish("performance.md", name, &text);
    page("large file", format!("Measured on {}.\n\n{}", processor(), large_file(&program)?))?;
    page("many files", many_files(&program)?)?;
    page("tall keys", tall_keys(&program)?)
}

/// Signing reads the file twice, and checks that it has not changed in between.
pub fn large_file(program: &Program) -> Result<String> {
    program.write("large", &vec![7; 256 << 20])?;
    let row = |set: &str| {
        let key = program.keygen(set, "")?.0;
        let sign = program.best(3, &format!("sign --key {key}.key large"))?.seconds;
        let verify = program.best(3, &format!("verify --pub {key}.pub large"))?.seconds;
        Ok(vec![set.into(), figure(sign), figure(verify), format!("{:.2}", sign / verify)])
    };
    let sets = [
        "SLH-DSA-SHA2-128s",
        "SLH-DSA-SHAKE-128f",
        "Ascon-Sign-128f-simple",
        "K-SPHINCS-LSH-128f-simple",
        "SLH-DSA-Streebog-128f",
        "SLH-DSA-Kupyna-128f",
        "XMSS-SHA2_10_256",
    ];
    let rows = sets.into_iter().map(row).collect::<Result<Vec<_>>>()?;
    Ok(table(&["a file of 256 MiB", "sign, s", "verify, s", "sign over verify"], rows))
}

pub fn many_files(program: &Program) -> Result<String> {
    const SET: &str = "SLH-DSA-SHA2-128f";
    let names = Vec::from_iter((0..400).map(|i| format!("small{i}")));
    names.iter().try_for_each(|name| program.write(name, name.repeat(100).as_bytes()))?;
    let (key, files) = (program.keygen(SET, "")?.0, names.join(" "));
    let (mut runs, mut calls) = ([f64::INFINITY; 2], [f64::INFINITY; 2]);
    for _ in 0..RUNS {
        names.iter().for_each(|name| program.remove(&format!("{name}.sig")));
        let lines =
            [format!("sign --key {key}.key {files}"), format!("verify --pub {key}.pub {files}")];
        let times = program.speed(SET, Cpu::detect().backend().name())?;
        for i in 0..2 {
            runs[i] = runs[i].min(program.run(&lines[i])?.seconds);
            calls[i] = calls[i].min(times[i + 1] * 0.4);
        }
    }
    let row = |(i, command): (usize, &str)| {
        vec![
            command.into(),
            figure(runs[i]),
            figure(calls[i]),
            format!("{:.2}", runs[i] / calls[i]),
        ]
    };
    let head =
        [&format!("400 small files, {SET}"), "the run, s", "its calls on one thread, s", "ratio"];
    Ok(table(&head, ["sign", "verify"].into_iter().enumerate().map(row)))
}

/// Making a key, and then signing with it from a cold start.
pub fn cold_start(program: &Program, set: &str, options: &str, runs: usize) -> Result<[Cost; 2]> {
    program.write("small", b"firmware")?;
    let (key, keygen) = program.keygen(set, options)?;
    let line = format!("sign --key {key}.key small --max-disk 64GiB {options}");
    Ok([keygen, program.best(runs, line.trim_end())?])
}

pub fn cell(cost: Cost) -> String {
    format!("{} s, {:.0} MiB", figure(cost.seconds), cost.mib)
}

fn tall_keys(program: &Program) -> Result<String> {
    let row = |(set, options, runs): (&str, &str, usize)| {
        let [keygen, sign] = cold_start(program, set, options, runs)?.map(cell);
        Ok(vec![format!("{set} {options}").trim_end().into(), keygen, sign])
    };
    let cases = [
        ("XMSS-SHA2_20_256", "", RUNS),
        ("LMS-SHA256_M32_H20_W4", "", RUNS),
        ("LMS-SHA256_M24_H25_W2", "", RUNS),
        ("SLH-DSA-SHA2-128-24", "--threads 1", 2),
        ("HBSS-Multi-SHA256-m24", "", RUNS),
        ("HBSS-Multi-SHA256-m29", "", RUNS),
    ];
    let rows = cases.into_iter().map(row).collect::<Result<Vec<_>>>()?;
    Ok(table(&["set", "keygen", "sign, from a cold start"], rows))
}

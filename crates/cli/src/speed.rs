//! `speed`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hbs_chart::{Bar, Bars};
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Backend, Cpu, Options, SecretKey, Set, Settings};
use serde_json::Value;

use crate::args::Speed;
use crate::output::note;
use crate::progress::{self, Task};
use crate::sets::matching;
use crate::status::Status;
use crate::table::{Row, finish_chart, print_rows, start_chart};

/// The names of the columns, in JSON and CSV.
const FIELDS: [&str; 8] = [
    "set",
    "backend",
    "threads",
    "keygen_ms",
    "sign_ms",
    "verify_ms",
    "public_key_bytes",
    "signature_bytes",
];

/// The median time of `call` in milliseconds, over at most `most` calls. `keep` gets each result.
fn median<T>(
    most: u64,
    mut call: impl FnMut(u64) -> Result<T, hbsig::Error>,
    mut keep: impl FnMut(T),
) -> Result<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    // At least five calls, unless they are very slow.
    let enough = |calls: u64| Duration::from_millis(if calls < 5 { 5000 } else { 300 });
    for i in (0..most).take_while(|&i| i == 0 || start.elapsed() < enough(i)) {
        let before = Instant::now();
        let result = call(i)?;
        times.push(before.elapsed());
        keep(result);
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1e3)
}

fn message(i: u64) -> [u8; 32] {
    let mut message = [0; 32];
    message[..8].copy_from_slice(&i.to_le_bytes());
    message
}

fn measure(set: &Set, settings: &Settings) -> Result<[f64; 3]> {
    let mut last = None;
    let generate =
        |_| SecretKey::generate(set, settings).and_then(|key| Ok((key.public_key()?, key)));
    let keygen = median(u64::MAX, generate, |keys| last = Some(keys))?;
    let (public, key) = last.expect("at least one call");
    let signer = match set.capacity() {
        Some(capacity) => key.into_signer_with(MemoryStore::new(0..capacity))?,
        None => key.into_signer()?,
    };

    // The first signature of a stateful key may build its trees, and is not timed.
    let options = Options::new();
    ensure!(set.capacity() != Some(1), "a key makes one signature, too few to time");
    let mut signatures = vec![signer.sign(&message(0), &options)?];
    let most = set.capacity().map_or(u64::MAX, |capacity| capacity - 1);
    let keep = |signature| signatures.extend((signatures.len() < 64).then_some(signature));
    let sign = median(most, |i| signer.sign(&message(i + 1), &options), keep)?;
    let verify = |i: u64| {
        let i = i % signatures.len() as u64;
        public.verify(&message(i), &signatures[i as usize], &options)
    };
    Ok([keygen, sign, median(u64::MAX, verify, drop)?])
}

/// A whole name stands for its set alone, though it may be part of other names.
fn sets_of(pattern: &str) -> Result<Vec<Set>> {
    match (pattern.parse(), matching(pattern)) {
        (Ok(set), _) => Ok(vec![set]),
        (Err(error), sets) if sets.is_empty() => Err(error.into()),
        (_, sets) => Ok(without_slow(sets)),
    }
}

/// A pattern that also matches quick sets is not taken to ask for hours of work.
fn without_slow(sets: Vec<Set>) -> Vec<Set> {
    let (quick, slow): (Vec<_>, Vec<_>) =
        sets.into_iter().partition(|set| set.slow_work().is_none());
    if let (Some(example), false) = (slow.first(), quick.is_empty()) {
        note(format_args!(
            "left out {} slow sets, such as {example}; name one to time it",
            slow.len()
        ));
    }
    if quick.is_empty() { slow } else { quick }
}

pub fn run(args: &Speed, settings: Settings) -> Result<Status> {
    let sets = args.patterns.iter().chain(&args.set).map(|pattern| sets_of(pattern));
    let sets = sets.collect::<Result<Vec<_>>>()?.concat();
    let cpu = match &args.backend {
        None => Cpu::detect(),
        Some(name) => {
            let backend = Backend::ALL
                .iter()
                .find(|backend| backend.name().eq_ignore_ascii_case(&name.replace('-', "")));
            let backend = *backend.context("--backend is portable, avx2, avx512 or neon")?;
            Cpu::of(backend).with_context(|| format!("this processor cannot run {backend}"))?
        }
    };
    let compute = crate::machine::compute(Some(args.threads)).on(cpu);
    let settings = settings.compute(compute).memory_budget(256 << 20);
    let (backend, threads) = (cpu.backend().name(), args.threads);

    let chart = args.forms.svg.as_deref().map(start_chart).transpose()?;
    // A pattern may match a set that is beyond the limits, and the others are still wanted.
    let (mut status, mut rows) = (Status::Done, Vec::new());
    for (done, set) in sets.iter().enumerate() {
        progress::report(Task::Timing, done as u64, sets.len() as u64);
        match measure(set, &settings).with_context(|| set.to_string()) {
            Ok([keygen, sign, verify]) => rows.push([
                set.name().into(),
                backend.into(),
                threads.into(),
                keygen.into(),
                sign.into(),
                verify.into(),
                set.public_key_bytes().into(),
                set.signature_bytes().into(),
            ]),
            Err(error) => status = Status::of(Err(error)),
        }
    }
    progress::clear();
    if rows.is_empty() {
        return Ok(status);
    }
    let rows = Vec::from_iter(rows.into_iter().map(|row: [Value; FIELDS.len()]| {
        Row::from_iter(FIELDS.map(String::from).into_iter().zip(row))
    }));
    let panel = |(title, field): (&str, &str)| {
        let bar = |row: &Row| Bar {
            label: row["set"].as_str().unwrap_or_default().into(),
            value: row[field].as_f64().unwrap_or_default(),
            stands_out: true,
        };
        let title = format!("{title} ({backend}, threads: {threads})");
        Bars { title, axis: "median time, ms", bars: rows.iter().map(bar).collect() }
    };
    let panels =
        [("Key generation", "keygen_ms"), ("Signing", "sign_ms"), ("Verification", "verify_ms")]
            .map(panel);
    print_rows(&args.forms, rows, |_| true)?;
    chart.map(|chart| finish_chart(chart, &hbs_chart::bars(&panels))).transpose()?;
    Ok(status)
}

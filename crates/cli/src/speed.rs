//! `speed`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Backend, Cpu, Options, SecretKey, Set, Settings};
use serde_json::json;

use crate::args::Speed;
use crate::input::choose;
use crate::output::{print_json, print_table};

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

pub fn run(args: &Speed, settings: Settings) -> Result<()> {
    let sets = args.set.iter().map(|name| name.parse()).collect::<Result<Vec<Set>, _>>()?;
    let cpu = match &args.backend {
        None => Cpu::detect(),
        Some(name) => {
            let backend = choose("backend", name, Backend::ALL, Backend::name)?;
            Cpu::of(backend).with_context(|| format!("this processor cannot run {backend}"))?
        }
    };
    let compute = crate::machine::compute(Some(args.threads)).on(cpu);
    let settings = settings.compute(compute).memory_budget(256 << 20);
    let (backend, threads) = (cpu.backend().name(), args.threads);

    let head = ["set", "backend", "threads", "keygen ms", "sign ms", "verify ms"];
    let (mut table, mut objects) = (vec![head.map(String::from).to_vec()], Vec::new());
    for set in &sets {
        let times @ [keygen, sign, verify] =
            measure(set, &settings).with_context(|| set.to_string())?;
        let names = [set.to_string(), backend.into(), threads.to_string()];
        table.push([names, times.map(|ms| format!("{ms:.4}"))].concat());
        objects.push(json!({
            "set": set.name(), "backend": backend, "threads": threads,
            "keygen_ms": keygen, "sign_ms": sign, "verify_ms": verify,
        }));
    }
    if args.json { print_json(&objects.into()) } else { print_table(&table) }
}

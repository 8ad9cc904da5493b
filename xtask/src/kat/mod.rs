//! Known-answer tests, in the form that `vectors/README.md` describes.

mod hbss;
mod primitives;
mod signatures;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hbsig::{Cpu, Feature};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    kind: String,
    set: String,
    #[serde(rename = "source")]
    _source: Option<String>,
    params: Option<Value>,
    cases: Vec<Value>,
}

/// Bytes written in hex.
#[derive(Clone, Deserialize, PartialEq)]
struct Hex(#[serde(with = "hex")] Vec<u8>);

impl std::ops::Deref for Hex {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

fn parse<T: DeserializeOwned>(case: &Value) -> Result<T> {
    let mut case = case.clone();
    case.as_object_mut().and_then(|fields| fields.remove("trace"));
    Ok(serde_json::from_value(case)?)
}

fn expect(what: &str, found: &[u8], expected: &[u8]) -> Result<()> {
    ensure!(found == expected, "wrong {what}: {:.64}…", hex::encode(found));
    Ok(())
}

/// Checks every case, prints the failures and the count, and says whether all passed.
pub fn run(mut paths: Vec<PathBuf>, quick: bool) -> bool {
    if paths.is_empty() {
        paths.push(crate::root().join("vectors"));
    }
    let cpus: Vec<_> = Cpu::all().collect();
    println!("kernels: {}", cpus.iter().map(Cpu::to_string).collect::<Vec<_>>().join(", "));

    let (mut files, mut outcomes) = (Vec::new(), Vec::new());
    for path in &paths {
        let before = files.len();
        let found = collect(path, &mut files).map(|()| files.len() > before);
        if !matches!(found, Ok(true)) {
            let error = found.err().unwrap_or_else(|| anyhow!("no vector files"));
            outcomes.push(Err(error.context(path.display().to_string())));
        }
    }
    outcomes.par_extend(files.par_iter().with_max_len(1).flat_map_iter(|path| {
        let outcomes = check_file(path, quick).unwrap_or_else(|error| vec![Err(error)]);
        outcomes.into_iter().map(|outcome| outcome.with_context(|| path.display().to_string()))
    }));

    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).collect();
    failures.iter().for_each(|error| println!("FAILED {error:#}"));
    println!("{} passed, {} failed", outcomes.len() - failures.len(), failures.len());
    failures.is_empty()
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    if !path.metadata()?.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    let mut entries =
        path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    entries.sort();
    entries.retain(|path| path.is_dir() || path.extension().is_some_and(|e| e == "json"));
    entries.iter().try_for_each(|path| collect(path, files))
}

/// `Cpu::all`, less the features that no kernel of `set` uses, so that none is run twice.
fn kernels(set: &str) -> Vec<Cpu> {
    let users = [
        (Feature::Sha2, &["sha2"][..]),
        (Feature::Aes, &["haraka"]),
        (Feature::Vaes, &["haraka"]),
        (Feature::Gfni, &["streebog", "kupyna"]),
    ];
    let set = set.to_ascii_lowercase();
    let unused = || users.iter().filter(|user| !user.1.iter().any(|name| set.contains(name)));
    let mut cpus: Vec<_> =
        Cpu::all().map(|cpu| unused().fold(cpu, |cpu, user| cpu.without(user.0))).collect();
    cpus.dedup();
    cpus
}

/// Whether the file takes seconds, and a smaller set of the same hash runs the same kernels.
fn is_slow(file: &File) -> bool {
    let tall_trees = ["128s", "192s", "256s", "_20/2_", "_40/4_", "_60/6_"];
    file.kind != "verify" && tall_trees.iter().any(|part| file.set.contains(part))
}

/// One outcome for each case.
fn check_file(path: &Path, quick: bool) -> Result<Vec<Result<()>>> {
    let file: File = serde_json::from_str(&hbsig::decode_text(&std::fs::read(path)?))?;
    ensure!(!file.cases.is_empty(), "no cases");
    // An XMSS signer only goes forward.
    let mut order: Vec<_> = file.cases.iter().enumerate().collect();
    order.sort_by_key(|(_, case)| case["index"].as_u64());
    let mut outcomes: Vec<Result<()>> = order.iter().map(|_| Ok(())).collect();
    let cpus = if quick && is_slow(&file) { vec![Cpu::detect()] } else { kernels(&file.set) };
    for cpu in cpus {
        let mut keys = Keys::default();
        for &(i, case) in &order {
            let check = AssertUnwindSafe(|| check_case(&file, case, cpu, &mut keys));
            if let Err(error) = catch_unwind(check).unwrap_or_else(|_| Err(anyhow!("panicked"))) {
                outcomes[i] = Err(error.context(format!("case {i} on {cpu}")));
            }
        }
    }
    Ok(outcomes)
}

/// The key of the case before. Cases mostly share one, and making it is nearly all their work.
#[derive(Default)]
struct Keys {
    xmss: Option<signatures::XmssKey>,
    hbss: Option<hbss::Key>,
}

fn check_case(file: &File, case: &Value, cpu: Cpu, keys: &mut Keys) -> Result<()> {
    if let Some(params) = &file.params {
        hbss::check_params(&file.set, params)?;
    }
    match &*file.kind {
        "hash" => primitives::hash(&file.set, &parse(case)?, cpu),
        "cipher" => primitives::cipher(&file.set, &parse(case)?, cpu),
        "sphincs" => signatures::sphincs(&file.set.parse()?, &parse(case)?, cpu),
        "xmss" => signatures::xmss(&file.set.parse()?, &parse(case)?, cpu, &mut keys.xmss),
        "hbss" => hbss::sign(file.set.parse()?, &parse(case)?, cpu, &mut keys.hbss),
        "verify" => signatures::verify(&file.set.parse()?, &parse(case)?, cpu),
        other => bail!("unknown kind {other:?}"),
    }
}

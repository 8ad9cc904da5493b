//! Known-answer tests, in the forms that `vectors/README.md` describes.

mod acvp;
mod group;
mod hbss;
mod primitives;
mod rsp;
mod signatures;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hbsig::{Cpu, Feature, Set};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::group::Group;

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
pub fn run(mut paths: Vec<PathBuf>, set: Option<&Set>, quick: bool) -> bool {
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
        let outcomes = check_file(path, set, quick).unwrap_or_else(|error| vec![Err(error)]);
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
    entries.retain(|path| path.is_dir() || ["json", "rsp"].iter().any(|end| ends_in(path, end)));
    entries.iter().try_for_each(|path| collect(path, files))
}

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// `Cpu::all`, less the features that no kernel of `set` uses, so that none is run twice.
pub fn kernels(set: &str) -> Vec<Cpu> {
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

/// The kernels to check `group` on. With `quick` there may be none.
fn kernels_for(group: &Group, quick: bool) -> Vec<Cpu> {
    // These take seconds, and a smaller set of the same hash runs the same kernels.
    let slower = [
        "128s", "192s", "192f", "256s", "256f", "_10_", "_20/2_", "_40/4_", "_60/6_", "H10_W8",
        "H15_", "-m20",
    ];
    let is_slower = slower.iter().any(|part| group.set.contains(part));
    let hashes = group.set.parse::<Set>().ok().and_then(|set| set.slow_work());
    match hashes.map(|[keygen, _]| keygen) {
        _ if group.kind == "verify" => kernels(&group.set),
        Some(1_000_000_000..) if quick => vec![],
        Some(_) => vec![Cpu::detect()],
        None if quick && is_slower => vec![Cpu::detect()],
        None => kernels(&group.set),
    }
}

/// The groups of a file of any form.
fn read(path: &Path, set: Option<&Set>) -> Result<Vec<Group>> {
    let text = hbsig::files::decode_text(&std::fs::read(path)?);
    if ends_in(path, "rsp") {
        return rsp::read(&text, set);
    }
    let file = serde_json::from_str(&text)?;
    match acvp::vector_set(&file) {
        Some(vector_set) => acvp::read(vector_set),
        None => Ok(vec![Group::read(file)?]),
    }
}

/// One outcome for each case.
fn check_file(path: &Path, set: Option<&Set>, quick: bool) -> Result<Vec<Result<()>>> {
    let groups = read(path, set)?;
    ensure!(!groups.is_empty() && groups.iter().all(|group| !group.cases.is_empty()), "no cases");
    let check = |group: &Group| {
        let cpus = kernels_for(group, quick);
        if cpus.is_empty() {
            println!("left out by --quick: {}, {}", path.display(), group.set);
            return Vec::new();
        }
        check_group(group, &cpus)
    };
    Ok(groups.par_iter().with_max_len(1).flat_map_iter(check).collect())
}

fn check_group(group: &Group, cpus: &[Cpu]) -> Vec<Result<()>> {
    // A stateful signer only goes forward, and making its key is nearly all the work.
    let mut order: Vec<_> = group.cases.iter().enumerate().collect();
    order.sort_by_key(|(_, case)| {
        case.fields.as_ref().ok().map(|fields| (fields["seed"].as_str(), fields["index"].as_u64()))
    });
    let mut outcomes: Vec<Result<()>> = order.iter().map(|_| Ok(())).collect();
    for &cpu in cpus {
        let mut keys = Keys::default();
        for &(i, case) in &order {
            let check = AssertUnwindSafe(|| match &case.fields {
                Ok(fields) => check_case(group, fields, cpu, &mut keys),
                Err(error) => bail!("{error:#}"),
            });
            if let Err(error) = catch_unwind(check).unwrap_or_else(|_| Err(anyhow!("panicked"))) {
                outcomes[i] = Err(error.context(format!("{} on {cpu}", case.label)));
            }
        }
    }
    outcomes
}

/// The key of the case before. Cases mostly share one, and making it is nearly all their work.
#[derive(Default)]
struct Keys {
    stateful: Option<signatures::StatefulKey>,
    hbss: Option<hbss::Key>,
}

fn check_case(group: &Group, case: &Value, cpu: Cpu, keys: &mut Keys) -> Result<()> {
    if let Some(params) = &group.params {
        hbss::check_params(&group.set, params)?;
    }
    match &*group.kind {
        "hash" => primitives::hash(&group.set, &parse(case)?, cpu),
        "cipher" => primitives::cipher(&group.set, &parse(case)?, cpu),
        "sphincs" => signatures::sphincs(&group.set.parse()?, &parse(case)?, cpu),
        kind @ ("xmss" | "lms") => {
            let set: Set = group.set.parse()?;
            ensure!(set.family().to_lowercase().ends_with(kind), "not a set of the kind {kind}");
            signatures::stateful(&set, &parse(case)?, cpu, &mut keys.stateful)
        }
        "hbss" => hbss::sign(group.set.parse()?, &parse(case)?, cpu, &mut keys.hbss),
        "verify" => signatures::verify(&group.set.parse()?, &parse(case)?, cpu),
        other => bail!("unknown kind {other:?}"),
    }
}

//! One signature for a list of the files' digests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hbsig::files::folder;
use hbsig::list::{DigestList, hash_for, names_in};
use hbsig::{HashFunction, Settings};

use super::Run;
use crate::frame::warn_if_weaker;
use crate::list::{self, folder_of};
use crate::output::{note, show};
use crate::paths::{descriptor, identities, identity, is_standard};
use crate::progress::{self, Task};
use crate::signature_file::{beside, has_signature_name};
use crate::sink::Output;

/// Writes the list at `path`, and its signature. An index is spent only once the list is stored, and
/// until the signature is too, an older pair stays as it was.
pub fn sign(run: &Run<'_>, path: &Path, settings: Settings) -> Result<()> {
    let (args, set, home) = (run.args, run.signer.set(), folder_of(path));
    let out = args.out.clone().unwrap_or_else(|| beside(path));
    ensure!(
        !is_standard(path) && descriptor(path).is_none(),
        "--list needs a file, since its names are those within its folder"
    );
    ensure!(!args.files.iter().any(|file| is_standard(file)), "a list cannot name standard input");
    let place = |path: &Path| (identity(folder(path)).ok(), path.file_name().map(PathBuf::from));
    ensure!(place(path) != place(&out), "--out: the signature would replace its own list");
    let hash = args.alg.as_deref().map_or(Ok(hash_for(set)), str::parse)?;

    let mut names = names_to_list(run, home, [path, &out])?;
    names.retain(|name| !list::is_signature_of(path, &home.join(name)));
    let settings = progress::shown(settings, Task::Hashing);
    let others = other_signatures(path, &out);
    let kept = (!others.is_empty())
        .then(|| still_true(path, &names, args.alg.as_ref().and(Some(hash)), &settings))
        .flatten();
    warn_if_weaker(kept.as_ref().map_or(hash, |(_, hash)| *hash), set);
    let files = Vec::from_iter(names.iter().map(|name| home.join(name)));
    let destinations = run.destinations(files.iter().map(PathBuf::as_path));
    let (mut draft, sink) = (destinations.draft(path, Output::List)?, destinations.open(&out)?);

    let bytes = match kept {
        Some((bytes, _)) => bytes,
        None => {
            for other in
                others.iter().filter(|other| path.exists() && list::is_signature_of(path, other))
            {
                note(format_args!(
                    "warning: the list changes, so {} must be made again",
                    show(other)
                ));
            }
            DigestList::of_files(home, names, hash, &settings)?.to_bytes()
        }
    };
    draft.write(&bytes).and_then(|()| draft.sync())?;
    let signature = run.sign(path, &bytes).context(run.key.clone())?;
    destinations.finish(sink, &out, &signature)?;
    destinations.replace(draft, path, Output::List)?;
    run.record(Some(path), &out, set.index_of(&signature));
    destinations.sync()
}

/// The files beside a list that may be other signers' signatures of it.
fn other_signatures(path: &Path, out: &Path) -> Vec<PathBuf> {
    let files = folder(path)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|file| folder_of(path).join(file.file_name()));
    let is_other = |file: &PathBuf| identity(file).ok() != identity(out).ok();
    files
        .filter(|file| list::is_signature_of(path, file) || signs_no_file(file))
        .filter(is_other)
        .collect()
}

fn signs_no_file(file: &Path) -> bool {
    has_signature_name(file) && !file.with_extension("").exists()
}

/// The bytes and the weakest hash of the list at `path`, if it is true of just these files. A second
/// signer signs those very bytes, so that the first signature stays valid.
fn still_true(
    path: &Path,
    names: &BTreeSet<PathBuf>,
    hash: Option<HashFunction>,
    settings: &Settings,
) -> Option<(Vec<u8>, HashFunction)> {
    let (bytes, home) = (path.is_file().then(|| list::read(path))?.ok()?, folder_of(path));
    let old = DigestList::parse(&bytes, hash).ok()?;
    let listed = BTreeSet::from_iter(old.entries().iter().map(|entry| entry.name().to_owned()));
    let is_signature = |name: &PathBuf| name.iter().count() == 1 && signs_no_file(&home.join(name));
    let is_true = listed.is_subset(names)
        && names.difference(&listed).all(is_signature)
        && old.check(home, settings).iter().all(Result::is_ok);
    for name in names.difference(&listed).filter(|_| is_true) {
        note(format_args!(
            "{} is taken for a signature of the list, and is not listed",
            show(name)
        ));
    }
    let weakest = old.entries().iter().map(|entry| entry.hash()).min_by_key(|hash| hash.strength());
    is_true.then_some(bytes).zip(weakest)
}

/// The files below the arguments, but for the `outputs` and for the signer's own. Signing changes
/// some of those, and the digest of a passphrase would let anyone test guesses.
fn names_to_list(run: &Run<'_>, home: &Path, outputs: [&Path; 2]) -> Result<BTreeSet<PathBuf>> {
    let own = run.own_files();
    let own = identities(own.iter().chain(&run.key_files).map(PathBuf::as_path));
    let outputs = identities(outputs.into_iter().filter(|path| !is_standard(path)));
    let mut names = names_in(home, &run.args.files)?;
    names.retain(|name| {
        let file = home.join(name);
        let Ok(found) = identity(&file) else { return true };
        if own.contains(&found) {
            note(format_args!("warning: {} is the signer's own, and is not listed", show(&file)));
        }
        !own.contains(&found) && !outputs.contains(&found)
    });
    Ok(names)
}

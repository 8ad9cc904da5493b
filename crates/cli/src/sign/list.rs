//! One signature for a list of the files' digests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hbsig::Settings;
use hbsig::disk::folder;
use hbsig::list::{DigestList, hash_for, names_in};

use super::Run;
use crate::frame::warn_if_weaker;
use crate::list::folder_of;
use crate::output::{note, show};
use crate::paths::{descriptor, identities, identity, is_standard};
use crate::progress::{self, Task};
use crate::signature_file::beside;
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
    warn_if_weaker(hash, set);

    let names = names_to_list(run, home, [path, &out])?;
    let files = Vec::from_iter(names.iter().map(|name| home.join(name)));
    let destinations = run.destinations(files.iter().map(PathBuf::as_path));
    let (mut draft, sink) = (destinations.draft(path, Output::List)?, destinations.open(&out)?);

    let settings = progress::shown(settings, Task::Hashing);
    let bytes = DigestList::of_files(home, names, hash, &settings)?.to_bytes();
    let stored = draft.write(&bytes).and_then(|()| draft.store())?;
    let signature = run.sign(path, &bytes).context(run.key.clone())?;
    destinations.finish(sink, &out, &signature)?;
    destinations.replace(stored, path, Output::List)?;
    destinations.sync()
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

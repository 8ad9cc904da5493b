//! A failure at every write, sync and rename. The disk reports itself full, with the step either
//! undone or done.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::*;
use crate::disk::faults::{Fault, at_every_step, with_fault};
use crate::{ErrorKind, Options};

fn generate(stem: &Path) -> Result<KeyFile, Error> {
    KeyFile::generate(&"XMSSMT-SHA2_20/4_192".parse()?, stem, &Settings::new())
}

fn open(stem: &Path) -> Result<KeyFile, Error> {
    KeyFile::open(with_suffix(stem, ".key"), &Settings::new())
}

fn sign(stem: &Path) -> Result<u64, Error> {
    sign_with(stem, &Settings::new())
}

fn sign_with(stem: &Path, settings: &Settings) -> Result<u64, Error> {
    let key = KeyFile::open(with_suffix(stem, ".key"), settings)?;
    let public = key.secret_key().public_key()?;
    let signature = key.into_signer()?.sign(b"m", &Options::new())?;
    public.verify(b"m", &signature, &Options::new()).unwrap();
    Ok(signature[..3].iter().fold(0, |index, &byte| index << 8 | u64::from(byte)))
}

fn no_drafts(folder: &Path) -> bool {
    folder.read_dir().unwrap().all(|entry| entry.unwrap().path().extension().unwrap() != "tmp")
}

/// A new stem for each attempt.
fn stems(folder: &Path) -> impl Fn() -> PathBuf {
    let count = Cell::new(0);
    move || folder.join(count.replace(count.get() + 1).to_string())
}

#[test]
fn keygen_leaves_a_whole_key_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let next = stems(folder.path());
    journal::make(None).unwrap();
    let attempt = || {
        let stem = next();
        (generate(&stem).is_ok(), stem)
    };
    let steps = at_every_step(attempt, |(done, stem)| {
        let exists = with_suffix(&stem, ".key").exists();
        assert_eq!(exists, done);
        assert_eq!(sign(&stem).ok(), exists.then_some(0));
        assert!(done || [".pub", ".key.state"].iter().all(|end| !with_suffix(&stem, end).exists()));
        assert!(no_drafts(folder.path()));
    });
    assert_eq!(steps, 22, "three files of six steps, and a secret key whose draft has no name");
}

#[test]
fn signing_never_repeats_an_index() {
    let folder = tempfile::tempdir().unwrap();
    let stem = folder.path().join("a");
    generate(&stem).unwrap();
    let (mut seen, mut failures) = (BTreeSet::new(), 0);
    let attempt = || {
        let _ = std::fs::remove_file(with_suffix(&stem, ".key.cache"));
        sign(&stem)
    };
    at_every_step(attempt, |outcome| {
        failures += usize::from(outcome.is_err());
        assert!(outcome.into_iter().chain([sign(&stem).unwrap()]).all(|index| seen.insert(index)));
        assert!(no_drafts(folder.path()));
    });
    assert_eq!(
        failures, 10,
        "three writes and two syncs, each in two ways; the cache fails nothing"
    );
}

#[test]
fn a_split_never_shares_an_index_and_loses_none() {
    let folder = tempfile::tempdir().unwrap();
    let (source, next) = (folder.path().join("a"), stems(folder.path()));
    generate(&source).unwrap();
    let owned = |stem: &Path| {
        let usage = open(stem).ok()?.usage().unwrap().unwrap();
        Some(usage.next..usage.next + usage.remaining)
    };
    let (mut moved, mut undone, mut unsynced) = (BTreeSet::new(), 0, 0);
    let attempt = || {
        let stem = next();
        (open(&source).unwrap().split(10, &stem), stem)
    };
    at_every_step(attempt, |(outcome, stem)| {
        // Once the spare has its name it may have signed, so nothing is taken back.
        unsynced += usize::from(matches!(outcome, Err(Error::IndicesLost { .. })));
        match outcome {
            Ok(()) | Err(Error::IndicesLost { count: 10, .. }) => {
                assert!(owned(&stem).unwrap().all(|index| moved.insert(index)));
            }
            Err(_) => {
                undone += 1;
                assert!(
                    [".key", ".pub", ".key.state"]
                        .iter()
                        .all(|end| !with_suffix(&stem, end).exists())
                );
            }
        }
        assert!(moved.iter().copied().eq(owned(&source).unwrap().end..1 << 20));
        assert!(no_drafts(folder.path()));
    });
    assert!(unsynced > 0 && undone >= 40 && sign(&source).unwrap() == 0);
}

/// The first signature with a named journal also moves the key there.
#[test]
fn a_kill_at_any_write_is_no_rollback_and_a_rollback_after_it_repeats_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let next = stems(folder.path());
    for (moves, goes_on_named) in [(false, false), (true, false), (true, true)] {
        for steps in 0.. {
            let stem = next();
            let (state, named) = (
                with_suffix(&stem, ".key.state"),
                Settings::new().journal(with_suffix(&stem, ".journal")),
            );
            let [first, later] = [moves, goes_on_named]
                .map(|names| if names { named.clone() } else { Settings::new() });
            generate(&stem).unwrap();
            let mut seen = BTreeSet::from([sign(&stem).unwrap()]);
            let before = std::fs::read(&state).unwrap();
            let (outcome, was_killed) =
                with_fault(steps, Fault::Killed, || sign_with(&stem, &first));
            let during = std::fs::read(&state).unwrap();
            assert!(
                outcome
                    .into_iter()
                    .chain([sign_with(&stem, &later).unwrap()])
                    .all(|index| seen.insert(index))
            );
            for old in [before, during] {
                std::fs::write(&state, old).unwrap();
                assert_eq!(sign_with(&stem, &later).unwrap_err().kind(), ErrorKind::RolledBack);
                open(&stem).unwrap().claim(0).unwrap();
                assert!(seen.insert(sign(&stem).unwrap()));
            }
            if !was_killed {
                assert!(steps >= if moves { 20 } else { 5 });
                break;
            }
        }
    }
}

#[test]
fn two_kills_in_a_row_are_no_rollback() {
    let folder = tempfile::tempdir().unwrap();
    let (stem, mut seen) = (folder.path().join("a"), BTreeSet::new());
    generate(&stem).unwrap();
    for steps in (0..7).flat_map(|first| (0..7).map(move |second| [first, second])) {
        let killed = steps.map(|steps| with_fault(steps, Fault::Killed, || sign(&stem)).0);
        assert!(
            killed
                .into_iter()
                .flatten()
                .chain([sign(&stem).unwrap()])
                .all(|index| seen.insert(index))
        );
    }
}

#[test]
fn a_move_that_was_cut_short_waits_for_its_journal_or_for_a_claim() {
    let (folder, mut moving) = (tempfile::tempdir().unwrap(), 0);
    for steps in 0..30 {
        let [stem, first, second] =
            ["", ".first", ".second"].map(|end| folder.path().join(format!("{steps}{end}")));
        generate(&stem).unwrap();
        _ = with_fault(steps, Fault::Killed, || sign_with(&stem, &Settings::new().journal(&first)));
        let state = std::fs::read(with_suffix(&stem, ".key.state")).unwrap();
        if String::from_utf8_lossy(&state).matches("moving").count() == 2 {
            moving += 1;
            std::fs::remove_dir_all(&first).unwrap();
            assert!(sign(&stem).unwrap_err().to_string().contains("not mounted"));
            let key = KeyFile::open(with_suffix(&stem, ".key"), &Settings::new().journal(&second))
                .unwrap();
            key.claim(0).unwrap();
            assert_eq!(key.journal().unwrap(), second.canonicalize().unwrap());
        }
    }
    assert!(moving > 0);
}

#[test]
fn a_kill_while_a_state_of_version_1_is_paired_loses_nothing() {
    let (folder, samples) = (tempfile::tempdir().unwrap(), Path::new("tests/samples"));
    for steps in 0.. {
        let stem = folder.path().join(steps.to_string());
        for end in [".key", ".key.state", ".key.cache"] {
            std::fs::copy(samples.join(format!("xmss{end}")), with_suffix(&stem, end)).unwrap();
        }
        // Every copy of the sample has one seed, so each is given another's name in the journal.
        let (mut state, store_id) = open(&stem).unwrap().state().unwrap();
        let seed = journal::SeedId::new(&[stem.as_os_str().as_encoded_bytes()]);
        state.facts.iter_mut().for_each(|facts| facts.seed = seed.clone());
        let (_, was_killed) = with_fault(steps, Fault::Killed, || state.check(&store_id));
        assert_eq!(state.reserve(&store_id, 1).unwrap(), 2..3);
        if !was_killed {
            return assert!(steps >= 10);
        }
    }
}

#[test]
fn a_change_of_passphrase_never_loses_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let (stem, path) = (folder.path().join("a"), folder.path().join("a.key"));
    generate(&stem).unwrap();
    let plain = std::fs::read(&path).unwrap();
    let attempt = || open(&stem).unwrap().change_passphrase(Some(b"new"));
    let steps = at_every_step(attempt, |outcome| {
        assert!(outcome.is_err() || open(&stem).is_err());
        let key = KeyFile::open(&path, &Settings::new().passphrase(b"new")).unwrap();
        assert!(key.usage().is_ok() && no_drafts(folder.path()));
        std::fs::write(&path, &plain).unwrap();
    });
    assert_eq!(steps, 6, "one file");
}

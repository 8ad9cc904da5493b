//! A signature for each file.

use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Error, Result, anyhow};
use hbs_core::internal::{in_order, with_new_threads};
use hbsig::files::Draft;
use hbsig::{Compute, FileReader, SchemeError};

use super::Run;
use crate::input::open_seekable;
use crate::machine::{FILES_OF_THREAD, room_for_files};
use crate::output::show;
use crate::paths::is_standard;
use crate::progress::{self, Task};
use crate::signature_file::{beside, has_signature_length, set_apart};
use crate::sink::{Destinations, Output};
use crate::status::Status;

/// Signatures that are synced together, and so share the writes of their folder and its inodes.
const BATCH: usize = 16;

/// Reports the failures of single files in order, and returns one that stops the run.
pub fn sign(run: &Run<'_>, compute: Compute) -> Result<Status> {
    let (set, (files, signatures)) = (run.signer.set(), set_apart(&run.args.files));
    // Whoever names a file that cannot be a signature does not mean it to be replaced by one.
    let is_other = |path: &&Path| {
        path.metadata()
            .is_ok_and(|found| found.len() > 0 && !has_signature_length(set, found.len()))
    };
    let inputs = files.iter().copied().chain(signatures.into_iter().filter(is_other));
    let wanted = run.args.reserve.map_or(0, |_| files.iter().filter(|file| is_there(file)).count());
    let job = Job { run, destinations: run.destinations(inputs), wanted: (wanted as u64).into() };

    // Each signature that is under way when the disk fails would cost a stateful key an index. And
    // a state or a journal is synced for one signature at a time, which more cores do not speed up.
    let in_turn = set.is_stateful() || run.signer.journal().is_some();
    let threads = if in_turn || files.len() < 2 { 1 } else { compute.thread_count() };
    // A sync takes as long as several of the quickest signatures. So more threads wait for the
    // disk than the pool has to sign, and the disk can serve many syncs at once.
    let most = (room_for_files() / FILES_OF_THREAD).min(files.len()).min(64);
    let writers = if threads > 1 { (8 * threads).min(most.max(threads)) } else { 1 };
    let size = (files.len() / (4 * writers)).min((room_for_files() / writers).saturating_sub(2));
    let batches = Vec::from_iter(files.chunks(if threads > 1 { size.clamp(1, BATCH) } else { 1 }));
    let sign = |batch: &&[&Path]| {
        let signed = || batch.iter().map(|file| job.sign(file)).collect();
        job.store(if threads > 1 { rayon::scope(|_| signed()) } else { signed() })
    };
    let (mut status, mut advance) = (Status::Done, progress::steps(Task::Signing, files.len()));
    let report = |outcomes: Vec<Result<Written, Failure>>| {
        for outcome in outcomes {
            advance();
            match outcome {
                Ok(Written { file, out, index, .. }) => run.record(Some(&file), &out, index),
                Err(Failure::OfFile(error)) => status = Status::of(Err(error)).max(status),
                Err(Failure::OfRun(error)) => return Err(error),
            }
        }
        Ok(())
    };
    let outcome =
        in_order(|own| with_new_threads(writers - 1, own, |_| own()), &batches, sign, report);
    outcome.and(job.destinations.sync()).map(|()| status)
}

fn is_there(file: &Path) -> bool {
    is_standard(file) || file.metadata().is_ok_and(|found| !found.is_dir())
}

/// How signing one file failed.
enum Failure {
    /// No index was spent, and the next file may do better.
    OfFile(Error),
    /// Every later file would fail too, or could cost another index.
    OfRun(Error),
}

/// A signature that has been written for the path `out`. A stream has taken it, and left no draft.
struct Written {
    draft: Option<Draft>,
    file: PathBuf,
    out: PathBuf,
    index: Option<u64>,
}

struct Job<'a> {
    run: &'a Run<'a>,
    destinations: Destinations,
    /// How many more indices the run has use for, if it reserves them in blocks.
    wanted: AtomicU64,
}

impl Job<'_> {
    /// All that can fail is tried before an index is spent.
    fn sign(&self, file: &Path) -> Result<Written, Failure> {
        let Run { args, signer, key, .. } = self.run;
        if file.is_dir() && !is_standard(file) {
            return Err(Failure::OfFile(anyhow!(
                "{}: is a folder, which needs --list",
                show(file)
            )));
        }
        // No block is larger than the files that are left, so a good run has none to return.
        if let Some(block) = args.reserve {
            let wanted = self.wanted.load(Relaxed);
            self.wanted.store(wanted.saturating_sub(is_there(file).into()), Relaxed);
            let reserved = signer.reserve_blocks(block.get().min(wanted));
            reserved.map_err(|error| Failure::OfRun(error.into()))?;
        }
        let usual = || if is_standard(file) { file.into() } else { beside(file) };
        let out = args.out.clone().unwrap_or_else(usual);
        let contents = FileReader::new(open_seekable(file).map_err(Failure::OfFile)?);
        let sink = self.destinations.open(&out).map_err(of_the_disk)?;
        let signature = self.run.sign(file, contents).map_err(|error| match error {
            hbsig::Error::Scheme(SchemeError::Io(_) | SchemeError::MessageChanged) => {
                Failure::OfFile(Error::new(error).context(show(file)))
            }
            _ => Failure::OfRun(Error::new(error).context(key.clone())),
        })?;
        let draft = sink.take_signature(&out, &signature).map_err(|error| self.lost(error))?;
        draft.iter().for_each(Draft::start_storing);
        Ok(Written { draft, file: file.into(), out, index: signer.set().index_of(&signature) })
    }

    /// Syncs a whole batch before it names any, which spares writing the folder for each.
    fn store(&self, batch: Vec<Result<Written, Failure>>) -> Vec<Result<Written, Failure>> {
        let sync = |written: Written| match written.draft.as_ref().map(Draft::sync) {
            Some(Err(error)) => Err(self.lost(error.into())),
            _ => Ok(written),
        };
        let synced = Vec::from_iter(batch.into_iter().map(|written| written.and_then(sync)));
        synced
            .into_iter()
            .map(|written| self.name(written?).map_err(|error| self.lost(error)))
            .collect()
    }

    fn name(&self, mut written: Written) -> Result<Written> {
        let Some(draft) = written.draft.take() else { return Ok(written) };
        self.destinations.replace(draft, &written.out, Output::Signature)?;
        // A signature that has cost an index is made durable before another is spent.
        if self.run.signer.set().is_stateful() {
            self.destinations.sync()?;
        }
        Ok(written)
    }

    /// How it counts when a signature that was made does not reach its place.
    fn lost(&self, error: Error) -> Failure {
        if self.run.signer.set().is_stateful() { Failure::OfRun(error) } else { of_the_disk(error) }
    }
}

/// A disk that takes no signature will take no other.
fn of_the_disk(error: Error) -> Failure {
    let system = error.chain().find_map(|part| part.downcast_ref::<std::io::Error>());
    match system.map(std::io::Error::kind) {
        Some(StorageFull | QuotaExceeded | ReadOnlyFilesystem | FileTooLarge) => {
            Failure::OfRun(error)
        }
        _ => Failure::OfFile(error),
    }
}

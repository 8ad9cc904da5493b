//! A signature for each file.

use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Error, Result, anyhow};
use hbsig::workers::{in_order_storing, threads_for_files};
use hbsig::{Compute, Reader, SchemeError};

use super::Run;
use crate::input::open_seekable;
use crate::output::show;
use crate::paths::is_standard;
use crate::progress::{self, Task};
use crate::signature_file::{beside, has_signature_length, set_apart};
use crate::sink::{Destinations, Sink};
use crate::status::Status;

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
    let in_turn = set.is_stateful() || run.args.journal.is_some();
    let threads = if in_turn { 1 } else { threads_for_files(compute, files.len()) };
    let (mut status, mut advance) = (Status::Done, progress::steps(Task::Signing, files.len()));
    let report = |outcome| {
        advance();
        match outcome {
            Ok(()) => {}
            Err(Failure::OfFile(error)) => status = Status::of(Err(error)).max(status),
            Err(Failure::OfRun(error)) => return Err(error),
        }
        Ok(())
    };
    let store = |signed: Result<Signed, Failure>| job.store(signed?);
    let outcome = in_order_storing(threads, &files, |file| job.sign(file), store, report);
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

/// A signature on its way to the disk.
struct Signed {
    signature: Vec<u8>,
    sink: Sink,
    out: PathBuf,
}

struct Job<'a> {
    run: &'a Run<'a>,
    destinations: Destinations,
    /// How many more indices the run has use for, if it reserves them in blocks.
    wanted: AtomicU64,
}

impl Job<'_> {
    /// All that can fail is tried before an index is spent.
    fn sign(&self, file: &Path) -> Result<Signed, Failure> {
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
        let contents = Reader::new(open_seekable(file).map_err(Failure::OfFile)?);
        let sink = self.destinations.open(&out).map_err(of_the_disk)?;
        let signature = self.run.sign(file, contents).map_err(|error| match error {
            hbsig::Error::Scheme(SchemeError::Io(_) | SchemeError::MessageChanged) => {
                Failure::OfFile(Error::new(error).context(show(file)))
            }
            _ => Failure::OfRun(Error::new(error).context(key.clone())),
        })?;
        Ok(Signed { signature, sink, out })
    }

    fn store(&self, Signed { signature, sink, out }: Signed) -> Result<(), Failure> {
        let written = self.destinations.finish(sink, &out, &signature);
        match self.run.signer.set().is_stateful() {
            // The signature has cost an index, so it is made durable before another is spent.
            true => written.and_then(|()| self.destinations.sync()).map_err(Failure::OfRun),
            false => written.map_err(of_the_disk),
        }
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

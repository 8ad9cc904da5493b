//! `sign`.

use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use hbsig::disk::with_suffix;
use hbsig::store::Usage;
use hbsig::{ErrorKind, Options, PreHash, Reader, SchemeError, Settings, Signer};

use crate::args::Sign;
use crate::frame::Frame;
use crate::input::{check_standard_once, open_seekable};
use crate::output::{note, show};
use crate::passphrase::open_key;
use crate::paths::is_standard;
use crate::sink::Destinations;
use crate::status::{Status, describe};

pub fn run(args: &Sign, mut settings: Settings) -> Result<Status> {
    ensure!(
        args.out.is_none() || args.files.len() == 1,
        "--out takes the signature of one file only"
    );
    let inputs = args.files.iter().chain([&args.key]).chain(&args.passphrase.passphrase_file);
    check_standard_once(inputs.clone().map(PathBuf::as_path))?;
    if let Some(folder) = &args.journal {
        settings = settings.journal(folder);
    }
    let (signer, frame, usage) = load(args, crate::machine::on_machine(&args.machine, settings))?;

    let log = args.journal.as_ref().map(|folder| folder.join(hbsig::JOURNAL_LOG));
    let options = frame.options();
    let run = Run {
        destinations: Destinations::new(signer.set(), inputs.chain(&log).map(PathBuf::as_path)),
        options: if args.deterministic { options.deterministic() } else { options },
        prehash: frame.prehash,
        signer: &signer,
        key: &args.key,
    };
    match run.sign_all(args) {
        Ok(status) => finish(signer, usage, &args.key).map(|()| status),
        // The store would only fail again, perhaps after another long wait.
        Err(error) if matches!(kind(&error), Some(ErrorKind::Store | ErrorKind::RolledBack)) => {
            Err(error)
        }
        Err(error) => {
            _ = signer.finish();
            Err(error)
        }
    }
}

/// The signer, the options that it has been checked to take, and the state of its file.
fn load(args: &Sign, settings: Settings) -> Result<(Signer, Frame, Option<Usage>)> {
    let key = open_key(&args.key, &args.passphrase, settings)?;
    let set = key.secret_key().set();
    ensure!(set.is_stateful() || args.reserve.is_none(), "--reserve: {set} has no indices");
    let frame = Frame::new(&args.framing, set, &args.key)?;
    #[cfg(feature = "postgres")]
    if let Some(variable) = &args.database.database_env {
        return Ok((key.into_signer_with(crate::database::store(variable)?)?, frame, None));
    }
    let usage = key.usage()?;
    Ok((key.into_signer()?, frame, usage))
}

/// Returns the unused reserve, and warns of a key that is nearly spent.
fn finish(signer: Signer, usage: Option<Usage>, key: &Path) -> Result<()> {
    let warn = |text: String| note(format_args!("warning: {}: {text}", show(key)));
    let left = signer.remaining().ok().flatten();
    let lost = match signer.finish() {
        Err(error) if error.kind() == ErrorKind::RolledBack => {
            return Err(error).context(show(key));
        }
        // The signatures are good, and the next run will meet this fault before it spends anything.
        Err(error) => {
            warn(describe(&error.into()));
            return Ok(());
        }
        Ok(lost) => lost,
    };
    if lost > 0 {
        warn(format!("{lost} reserved indices could not be returned, and are lost"));
    }
    let few = usage.map_or(0, |usage| (usage.used + usage.remaining) / 10).max(10);
    if let Some(left) = left.map(|left| left.saturating_sub(lost)).filter(|&left| left <= few) {
        warn(format!("only {left} signatures remain"));
    }
    Ok(())
}

fn kind(error: &Error) -> Option<ErrorKind> {
    error.downcast_ref().map(hbsig::Error::kind)
}

/// How signing one file failed.
enum Failure {
    /// No index was spent, and the next file may do better.
    OfFile(Error),
    /// Every later file would fail too, or could cost another index.
    OfRun(Error),
}

struct Run<'a> {
    signer: &'a Signer,
    key: &'a Path,
    options: Options<'a>,
    prehash: Option<PreHash>,
    destinations: Destinations,
}

impl Run<'_> {
    /// Reports the failures of single files, and returns one that stops the run.
    fn sign_all(&self, args: &Sign) -> Result<Status> {
        let is_there = |file: &&PathBuf| is_standard(file) || file.exists();
        let mut wanted = args.files.iter().filter(is_there).count() as u64;
        let mut status = Status::Done;
        for file in &args.files {
            // No block is larger than the files that are left, so a good run has none to return.
            if let Some(block) = args.reserve {
                self.signer.reserve_blocks(block.get().min(wanted))?;
                wanted = wanted.saturating_sub(is_there(&file).into());
            }
            let beside =
                || if is_standard(file) { file.clone() } else { with_suffix(file, ".sig") };
            match self.sign_file(file, &args.out.clone().unwrap_or_else(beside)) {
                Ok(()) => {}
                Err(Failure::OfFile(error)) => status = Status::of(Err(error)).max(status),
                Err(Failure::OfRun(error)) => return Err(error),
            }
        }
        Ok(status)
    }

    /// All that can fail is tried before an index is spent.
    fn sign_file(&self, file: &Path, out: &Path) -> Result<(), Failure> {
        let message = Reader::new(open_seekable(file).map_err(Failure::OfFile)?);
        let sink = self.destinations.open(out).map_err(of_the_disk)?;
        let name = file.to_string_lossy();
        let signed = match self.prehash {
            Some(hash) => hbsig::prehash(hash, message)
                .and_then(|digest| self.signer.sign_named(&name, &digest, &self.options)),
            None => self.signer.sign_named(&name, message, &self.options),
        };
        let signature = signed.map_err(|error| match error {
            hbsig::Error::Scheme(SchemeError::Io(_) | SchemeError::MessageChanged) => {
                Failure::OfFile(Error::new(error).context(show(file)))
            }
            _ => Failure::OfRun(Error::new(error).context(show(self.key))),
        })?;
        let failure = if self.signer.set().is_stateful() { Failure::OfRun } else { of_the_disk };
        self.destinations.finish(sink, out, &signature).map_err(failure)
    }
}

/// A disk that takes no signature will take no other.
fn of_the_disk(error: Error) -> Failure {
    let system = error.chain().find_map(|part| part.downcast_ref::<std::io::Error>());
    match system.map(std::io::Error::kind) {
        Some(
            StorageFull | QuotaExceeded | ReadOnlyFilesystem | std::io::ErrorKind::FileTooLarge,
        ) => Failure::OfRun(error),
        _ => Failure::OfFile(error),
    }
}

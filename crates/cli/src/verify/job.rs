//! One signature with its message, and verifying a batch of them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use hbsig::{FileReader, Message, SchemeError};
use zeroize::Zeroizing;

use super::Run;
use super::hint::hint;
use crate::input::{open, open_seekable, read_start};
use crate::output::show;
use crate::paths::is_standard;
use crate::report::subject;
use crate::signature_file::{beside, has_signature_name};
use crate::status::NotValid;

/// What is known of a valid signature.
pub struct Valid {
    /// The place of its key among the arguments.
    pub key: usize,
    pub index: Option<u64>,
    /// As `PublicKey::one_time_keys`.
    pub one_time_keys: Vec<([u8; 32], [u8; 32])>,
}

pub struct Job<'a> {
    /// A digest that was made elsewhere has no file.
    pub file: Option<&'a Path>,
    pub signature_file: PathBuf,
    /// The start of that file, which may be a secret that was named by mistake.
    pub signature: Zeroizing<Vec<u8>>,
    contents: Contents<'a>,
}

/// The message, as each key in turn reads it.
pub enum Contents<'a> {
    Bytes(Cow<'a, [u8]>),
    /// A file that is open only while it is read, so that a batch takes one descriptor.
    File(&'a Path),
    /// A copy of a pipe, which several keys may have to read.
    Copy(FileReader),
    /// Why the file could not be opened.
    Failed(Error),
}

impl Message for Contents<'_> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), SchemeError> {
        match self {
            Self::Bytes(bytes) => (&bytes[..]).feed(sink),
            Self::Copy(copy) => copy.feed(sink),
            Self::Failed(_) => Err(SchemeError::MessageUnreadable),
            Self::File(path) => match open(path) {
                Ok(file) => FileReader::new(file).feed(sink),
                Err(error) => {
                    *self = Self::Failed(error);
                    Err(SchemeError::MessageUnreadable)
                }
            },
        }
    }
}

impl<'a> Job<'a> {
    pub(super) fn new(
        run: &Run<'_>,
        file: Option<&'a Path>,
        signature_file: PathBuf,
        contents: Contents<'a>,
    ) -> Result<Self> {
        let longest = run.keyring.keys().iter().map(|key| key.set().signature_bytes()).max();
        // The signature of an extendable key starts with four more bytes.
        let signature = read_start(&signature_file, longest.unwrap_or(0) + 4)?;
        Ok(Self { file, signature_file, signature, contents })
    }

    pub(super) fn of_file(run: &Run<'_>, file: &'a Path) -> Result<Self> {
        // A mistake in the file's own name is reported before its signature is missed.
        let found = (!is_standard(file)).then(|| file.metadata()).transpose();
        let found = found.with_context(|| show(file))?;
        if found.as_ref().is_some_and(|found| found.is_dir()) {
            bail!("{}: is a folder, which needs --list", show(file));
        }
        let mut job = Self::new(run, Some(file), signature_of(run, file)?, Contents::File(file))?;
        if run.keyring.keys().len() > 1 && !found.is_some_and(|found| found.is_file()) {
            job.contents = Contents::Copy(FileReader::new(open_seekable(file)?));
        }
        job.prehashed(run)
    }

    /// The job for a file that has been read.
    pub(super) fn of_bytes(run: &Run<'_>, file: &'a Path, bytes: &'a [u8]) -> Result<Self> {
        let contents = Contents::Bytes(bytes.into());
        Self::new(run, Some(file), signature_of(run, file)?, contents)?.prehashed(run)
    }

    /// Puts the digest in the place of the contents, if that is what was signed.
    fn prehashed(mut self, run: &Run<'_>) -> Result<Self> {
        let Some(hash) = run.frame.prehash else { return Ok(self) };
        match hbsig::prehash(hash, &mut self.contents) {
            Ok(digest) => Ok(Self { contents: Contents::Bytes(digest.into()), ..self }),
            Err(error) => Err(self.explain(error, run)),
        }
    }

    fn judge(self, answer: Result<usize, hbsig::Error>, run: &Run<'_>) -> Result<Valid> {
        match answer {
            Ok(key) => {
                let (public, signature) = (&run.keyring.keys()[key], &self.signature);
                let index = public.set().index_of(signature);
                Ok(Valid { key, index, one_time_keys: public.one_time_keys(signature) })
            }
            Err(error) => Err(self.explain(error, run)),
        }
    }

    fn explain(self, error: hbsig::Error, run: &Run<'_>) -> Error {
        if let Contents::Failed(cause) = self.contents {
            return cause;
        }
        let hint = error.is_invalid_signature().then(|| hint(&self, run)).flatten();
        match hint {
            Some(hint) => Error::new(NotValid(format!("{error}: {hint}"))),
            None => error.into(),
        }
        .context(subject(self.file))
    }
}

fn signature_of(run: &Run<'_>, file: &Path) -> Result<PathBuf> {
    if let Some(path) = &run.args.sig {
        return Ok(path.clone());
    }
    ensure!(!is_standard(file), "verifying standard input needs --sig");
    let path = beside(file);
    if has_signature_name(file) && !path.exists() {
        let signed = file.with_extension("");
        let advice = if signed.exists() { "give the file that it signs," } else { "there is no" };
        bail!("{}: this is named as a signature; {advice} {}", show(file), show(&signed));
    }
    Ok(path)
}

impl Run<'_> {
    /// Verifies together the jobs that could be read, and answers for all in order.
    pub(super) fn verify(&self, mut jobs: Vec<Result<Job<'_>>>) -> Vec<Result<Valid>> {
        let signed = jobs.iter_mut().flatten().map(|job| (&mut job.contents, &job.signature[..]));
        let mut answers = self.keyring.verify_batch(signed, &self.frame.options()).into_iter();
        let judge = |job: Result<Job<'_>>| job?.judge(answers.next().expect("each has one"), self);
        jobs.into_iter().map(judge).collect()
    }
}

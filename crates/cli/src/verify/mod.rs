//! `verify`.

mod hint;
mod job;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use hbs_core::internal::{in_order, on_pool};
use hbsig::{Compute, HashFunction, Keyring, PublicKey, Settings};

use self::job::{Contents, Job, Valid};
use crate::args::Verify;
use crate::frame::{Frame, warn_if_weaker};
use crate::input::{check_standard_once, open, open_key_file};
use crate::list::{self, ListFile};
use crate::machine::compute;
use crate::output::show;
use crate::paths::{identities, identity};
use crate::progress::{self, Task};
use crate::report::{Report, SignedBy, Style};
use crate::signature_file::{beside, set_apart};
use crate::status::{NotValid, Status};

/// Signatures that are verified together: enough to fill any lanes.
const BATCH: usize = 32;

pub fn run(args: &Verify, settings: Settings) -> Result<Status> {
    ensure!(
        args.sig.is_none() || args.list.is_some() || args.files.len() <= 1,
        "--sig is the signature of one file only"
    );
    let inputs = [&args.files, &args.public, &args.chain].into_iter().flatten();
    check_standard_once(inputs.chain(&args.sig).chain(&args.list).map(PathBuf::as_path))?;
    let hash = args.alg.as_deref().map(str::parse).transpose()?;
    let compute = compute(args.machine.threads);
    let settings = settings.compute(compute);
    let run = Run::load(args, &settings)?;

    let mut report = Report::new(match args {
        Verify { json: true, .. } => Style::Json,
        Verify { quiet: true, .. } => Style::Quiet,
        _ if args.public.len() > 1 => Style::LinesWithKey,
        _ => Style::Lines,
    })?;
    match (&args.list, &run.frame.digest) {
        (Some(path), _) => run.verify_list(path, hash, &settings, &mut report)?,
        (_, Some(digest)) => run.verify_digest(digest, &mut report)?,
        _ => run.verify_files(compute, &mut report)?,
    }
    report.finish()
}

/// The keys, with options that at least one of them takes.
struct Run<'a> {
    args: &'a Verify,
    keyring: Keyring,
    frame: Frame,
}

impl<'a> Run<'a> {
    fn load(args: &'a Verify, settings: &Settings) -> Result<Self> {
        let mut chains = args.chain.iter();
        let load = |path: &PathBuf| {
            let key = PublicKey::from_opened(open_key_file(path)?, settings)?;
            match key.set().is_few_time().then(|| chains.next()).flatten() {
                Some(chain) => key.with_chain_in(open(chain)?, settings).context(show(chain)),
                None => Ok(key),
            }
        };
        let keyring: Keyring = args.public.iter().map(load).collect::<Result<_>>()?;
        if let Some(chain) = chains.next() {
            anyhow::bail!("{}: only an HBSS key has a chain, and none is left for it", show(chain));
        }
        let sets = keyring.keys().iter().map(PublicKey::set).zip(&args.public);
        let strongest = sets.rev().max_by_key(|(set, _)| (set.takes_context(), set.strength()));
        let (set, path) = strongest.expect("clap requires one");
        let frame = Frame::new(&args.framing, set, &show(path))?;
        keyring.check_options(&frame.options()).with_context(|| show(&args.public[0]))?;
        Ok(Self { args, keyring, frame })
    }

    fn signed_by(&self, valid: &Valid) -> SignedBy<'_> {
        let (key, key_file) = (&self.keyring.keys()[valid.key], &self.args.public[valid.key]);
        SignedBy { key, key_file, index: valid.index }
    }

    fn verify_files(&self, compute: Compute, report: &mut Report) -> Result<()> {
        let (files, _) = set_apart(&self.args.files);
        let threads = if files.len() > 1 { compute.thread_count() } else { 1 };
        // A few files may be large ones, so each thread gets several batches to even out the work.
        let size = if threads > 1 { (files.len() / (4 * threads)).clamp(1, BATCH) } else { BATCH };
        let batches = Vec::from_iter(files.chunks(size));
        let verify = |&batch: &&[&'a Path]| {
            let answers = self.verify(batch.iter().map(|file| Job::of_file(self, file)).collect());
            Vec::from_iter(batch.iter().copied().zip(answers))
        };
        let shown = if report.style == Style::Quiet { 0 } else { files.len() };
        let (mut used, mut advance) =
            (OneTimeKeys::default(), progress::steps(Task::Verifying, shown));
        in_order(
            |worker| on_pool(compute, batches.len(), worker),
            &batches,
            verify,
            |answers| {
                for (file, answer) in answers {
                    advance();
                    match answer {
                        Ok(valid) => match used.clash(file, &valid) {
                            Some(other) => report.reuse(file, other, valid.index),
                            None => report.pass(Some(file), Some(self.signed_by(&valid)))?,
                        },
                        Err(error) => report.fail(Some(file), error),
                    }
                }
                Ok(())
            },
        )
    }

    fn verify_digest(&self, digest: &[u8], report: &mut Report) -> Result<()> {
        let sig = self.args.sig.clone().context("--digest needs --sig, for the signature")?;
        match self.verify(vec![Job::new(self, None, sig, Contents::Bytes(digest.into()))]).remove(0)
        {
            Ok(valid) => report.pass(None, Some(self.signed_by(&valid)))?,
            Err(error) => report.fail(None, error),
        }
        Ok(())
    }

    /// The list is read once, and no name in it is believed before its signature has been verified.
    fn verify_list(
        &self,
        path: &Path,
        hash: Option<HashFunction>,
        settings: &Settings,
        report: &mut Report,
    ) -> Result<()> {
        let authentic = list::read(path).and_then(|bytes| {
            let valid = self.verify(vec![Job::of_bytes(self, path, &bytes)]).remove(0)?;
            Ok((self.signed_by(&valid), ListFile::parse(path, &bytes, hash)?))
        });
        let (signed_by, mut file) = match authentic {
            Ok(found) => found,
            Err(error) => {
                report.fail(Some(path), error);
                return Ok(());
            }
        };
        let hashes = file.list.entries().iter().map(|entry| entry.hash());
        let weakest = hashes.min_by_key(|hash| hash.strength());
        weakest.inspect(|&hash| warn_if_weaker(hash, signed_by.key.set()));
        let unlisted = self.narrow(path, &mut file)?;

        report.pass(Some(path), Some(signed_by))?;
        file.check(Some(signed_by), settings, report)?;
        for stray in unlisted {
            let cause = NotValid("the file is not in the list".into());
            report.fail(Some(&stray), Error::new(cause).context(show(&stray)));
        }
        Ok(())
    }

    /// Leaves in the list at `path` only what the arguments ask for, if they name any files. Returns
    /// those of them that it does not have, other than itself and its signature.
    fn narrow(&self, path: &Path, file: &mut ListFile<'_>) -> Result<Vec<PathBuf>> {
        if self.args.files.is_empty() {
            return Ok(Vec::new());
        }
        let pair = identities([path, &self.args.sig.clone().unwrap_or_else(|| beside(path))]);
        let unlisted = file.list.narrow_to(file.folder, &self.args.files)?;
        let mut unlisted = Vec::from_iter(unlisted.iter().map(|name| file.folder.join(name)));
        unlisted.retain(|stray| {
            !list::is_signature_of(path, stray)
                && !identity(stray).is_ok_and(|found| pair.contains(&found))
        });
        ensure!(
            !unlisted.is_empty() || !file.list.entries().is_empty(),
            "{}: the list names no file among those that were given",
            show(path)
        );
        Ok(unlisted)
    }
}

/// For each one-time key of a valid signature so far: what it wrote, and in which file's signature.
#[derive(Default)]
struct OneTimeKeys<'a>(BTreeMap<[u8; 32], ([u8; 32], &'a Path)>);

impl<'a> OneTimeKeys<'a> {
    /// An earlier file for which one of this signature's one-time keys has signed another value.
    fn clash(&mut self, file: &'a Path, valid: &Valid) -> Option<&'a Path> {
        valid.one_time_keys.iter().fold(None, |clash, &(key, value)| {
            let &mut (first_value, first) = self.0.entry(key).or_insert((value, file));
            clash.or((first_value != value).then_some(first))
        })
    }
}

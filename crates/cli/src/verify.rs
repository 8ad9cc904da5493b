//! `verify`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hbsig::disk::with_suffix;
use hbsig::{Misfit, PublicKey, Settings, Stream};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::args::Verify;
use crate::frame::Frame;
use crate::input::{check_standard_once, open, open_key_file, read_start};
use crate::output::{note, print, show};
use crate::paths::is_standard;
use crate::status::Status;

/// Signatures that are verified together: enough to fill any lanes.
const BATCH: usize = 32;

pub fn run(args: &Verify, settings: Settings) -> Result<Status> {
    ensure!(args.sig.is_none() || args.files.len() == 1, "--sig is the signature of one file only");
    let inputs = args.files.iter().chain([&args.public]).chain(&args.sig).chain(&args.chain);
    check_standard_once(inputs.map(PathBuf::as_path))?;
    let mut key = PublicKey::from_opened(open_key_file(&args.public)?, &settings)?;
    if let Some(chain) = &args.chain {
        key = key.with_chain_in(open(chain)?, &settings).with_context(|| show(chain))?;
    }
    let frame = Frame::new(&args.framing, key.set(), &args.public)?;
    key.check_options(&frame.options()).with_context(|| show(&args.public))?;

    let (mut status, mut indices) = (Status::Done, Indices::default());
    for files in args.files.chunks(BATCH) {
        let mut fail = |error| status = status.max(Status::of(Err(error)));
        let read = |file| Job::read(file, args.sig.as_deref(), &key).map_err(&mut fail).ok();
        let jobs: Vec<_> = files.iter().map(PathBuf::as_path).filter_map(read).collect();

        // The batch takes one message at a time, so only one file is ever open.
        let mut opened = Vec::new();
        let signed = jobs.iter().filter_map(|job| {
            let message = job.message(&frame).map_err(&mut fail).ok()?;
            opened.push(job);
            Some((message, &job.signature[..]))
        });
        let answers = key.verify_batch(signed, &frame.options());
        for (answer, job) in answers.into_iter().zip(opened) {
            if let Err(error) = answer {
                status = status.max(Status::of(job.refuse(error, &key)));
            } else {
                print(format!("{}: OK\n", show(job.file)))?;
                indices.watch(job, &key);
            }
        }
    }
    Ok(status)
}

/// For each index of a valid signature so far: the digest of that signature, and its file.
#[derive(Default)]
struct Indices<'a>(BTreeMap<u64, ([u8; 32], &'a Path)>);

impl<'a> Indices<'a> {
    /// Warns of an index that has signed two messages. Copies of one message share a signature.
    fn watch(&mut self, job: &Job<'a>, key: &PublicKey) {
        let Some(index) = key.set().index_of(&job.signature) else { return };
        let digest = Sha256::digest(&*job.signature).into();
        let &mut (first_digest, first) = self.0.entry(index).or_insert((digest, job.file));
        if first_digest != digest {
            note(format_args!(
                "warning: {} and {} are both signed with index {index}; others may now be able \
                 to forge signatures of this key, so stop trusting it",
                show(first),
                show(job.file)
            ));
        }
    }
}

struct Job<'a> {
    file: &'a Path,
    signature_file: PathBuf,
    signature: Zeroizing<Vec<u8>>,
}

impl<'a> Job<'a> {
    fn read(file: &'a Path, sig: Option<&Path>, key: &PublicKey) -> Result<Self> {
        ensure!(sig.is_some() || !is_standard(file), "verifying standard input needs --sig");
        let signature_file = sig.map_or_else(|| with_suffix(file, ".sig"), Path::to_owned);
        // The signature of an extendable key starts with four more bytes.
        let signature =
            read_start(&signature_file, key.set().signature_bytes() + 4).map_err(|error| {
                // A mistake in the file's own name is the likelier cause. Opening a pipe would block.
                let is_unfit =
                    file.metadata().map_or(!is_standard(file), |metadata| metadata.is_dir());
                is_unfit.then(|| open(file).err()).flatten().unwrap_or(error)
            })?;
        Ok(Self { file, signature_file, signature })
    }

    /// The file's contents, or their digest if that is what was signed.
    fn message(&self, frame: &Frame) -> Result<Stream<Box<dyn std::io::Read>>> {
        let file = open(self.file)?;
        let Some(hash) = frame.prehash else { return Ok(Stream::new(Box::new(file))) };
        let digest = hbsig::prehash(hash, Stream::new(file)).with_context(|| show(self.file))?;
        Ok(Stream::new(Box::new(std::io::Cursor::new(digest))))
    }

    fn refuse(&self, error: hbsig::Error, key: &PublicKey) -> Result<Status> {
        if !error.is_invalid_signature() {
            return Err(error).context(show(self.file));
        }
        let hint = self.hint(key).map(|hint| format!(": {hint}")).unwrap_or_default();
        note(format_args!("{}: {error}{hint}", show(self.file)));
        Ok(Status::Invalid)
    }

    /// What is wrong with the signature file, if it cannot be a signature under this key.
    fn hint(&self, key: &PublicKey) -> Option<String> {
        let (name, bytes, set) = (show(&self.signature_file), &self.signature, key.set());
        let size = set.signature_bytes();
        let all = |allowed: fn(&u8) -> bool| {
            2 * bytes.len() > size && bytes.iter().all(|b| allowed(b) || b.is_ascii_whitespace())
        };
        let swapped = self.file.metadata().is_ok_and(|metadata| metadata.len() == size as u64);
        Some(if let Some(kind) = hbsig::identify(bytes) {
            format!("{name} is {kind}")
        } else if all(u8::is_ascii_hexdigit) {
            format!("{name} is hex; decode it with `xxd -r -p`")
        } else if all(|b| b.is_ascii_alphanumeric() || b"+/=".contains(b)) {
            format!("{name} is base64; decode it with `base64 -d`")
        } else if let Some(misfit) = key.misfit(bytes) {
            match misfit {
                Misfit::NeedsChain => "it is of an extendable key, which needs --chain".into(),
                Misfit::NeedsNoChain => "it is not of an extendable key; leave out --chain".into(),
                Misfit::BeyondChain { epoch, last } => format!(
                    "it is of epoch {epoch}, and the chain ends at epoch {last}; get a newer chain"
                ),
            }
        } else if set.has_signatures_of(bytes.len()) {
            return None;
        } else if swapped {
            format!("this file has the size of a signature and {name} has not; are they swapped?")
        } else if bytes.len() > size {
            format!("{name} has more than the {size} bytes of a signature of {set}")
        } else {
            format!(
                "{name} has {} bytes, and the longest signature of {set} has {size}",
                bytes.len()
            )
        })
    }
}

//! `verify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hbsig::disk::with_suffix;
use hbsig::{Message, PublicKey, Settings, Stream};
use zeroize::Zeroizing;

use crate::Status;
use crate::args::Verify;
use crate::input::{Frame, check_standard_once, is_standard, open, read_start, real};
use crate::output::{note, print, show};

/// Files that are open and verified together: enough to fill any lanes.
const BATCH: usize = 32;

pub fn run(args: &Verify, settings: Settings) -> Result<Status> {
    ensure!(args.sig.is_none() || args.files.len() == 1, "--sig is the signature of one file only");
    check_standard_once(
        args.files
            .iter()
            .chain([&args.public])
            .chain(&args.sig)
            .chain(&args.chain)
            .map(PathBuf::as_path),
    )?;
    let mut key = PublicKey::open_with(real(&args.public), &settings)?;
    if let Some(chain) = &args.chain {
        key = key.with_chain(real(chain), &settings)?;
    }
    let frame = Frame::new(&args.framing, key.set(), &args.public)?;

    let mut status = Status::Done;
    for files in args.files.chunks(BATCH) {
        let (mut messages, mut jobs) = (Vec::new(), Vec::new());
        for file in files {
            let opened =
                Job::open(file, args.sig.as_deref(), &key, &frame).map(|(message, job)| {
                    messages.push(message);
                    jobs.push(job);
                    Status::Done
                });
            status = status.max(Status::of(opened));
        }
        let signed = messages.iter_mut().zip(&jobs).map(|(m, job)| (&mut **m, &job.signature[..]));
        for (answer, job) in key.verify_batch(signed, &frame.options()).into_iter().zip(&jobs) {
            status = status.max(Status::of(job.report(answer, &key)));
        }
    }
    Ok(status)
}

struct Job<'a> {
    file: &'a Path,
    signature_file: PathBuf,
    signature: Zeroizing<Vec<u8>>,
}

impl<'a> Job<'a> {
    fn open(
        file: &'a Path,
        sig: Option<&Path>,
        key: &PublicKey,
        frame: &Frame,
    ) -> Result<(Box<dyn Message>, Self)> {
        ensure!(sig.is_some() || !is_standard(file), "verifying standard input needs --sig");
        let mut message: Box<dyn Message> = Box::new(Stream::new(open(file)?));
        let signature_file = sig.map_or_else(|| with_suffix(file, ".sig"), Path::to_owned);
        // The signature of an extendable key starts with four more bytes.
        let signature = read_start(&signature_file, key.set().signature_bytes() + 4)?;
        if let Some(hash) = frame.prehash {
            let digest = hbsig::prehash(hash, &mut *message).with_context(|| show(file))?;
            message = Box::new(Stream::new(std::io::Cursor::new(digest)));
        }
        Ok((message, Self { file, signature_file, signature }))
    }

    fn report(&self, answer: Result<(), hbsig::Error>, key: &PublicKey) -> Result<Status> {
        match answer {
            Ok(()) => print(format!("{}: OK\n", show(self.file))).map(|()| Status::Done),
            Err(error) if error.is_invalid_signature() => {
                let hint = self.hint(key).map(|hint| format!(": {hint}")).unwrap_or_default();
                note(format_args!("{}: {error}{hint}", show(self.file)));
                Ok(Status::Invalid)
            }
            Err(error) => Err(error).context(show(self.file)),
        }
    }

    /// What the signature file seems to be, if it cannot be a signature of this set.
    fn hint(&self, key: &PublicKey) -> Option<String> {
        let (name, bytes, set) = (show(&self.signature_file), &self.signature, key.set());
        let size = set.signature_bytes();
        let all = |allowed: fn(&u8) -> bool| {
            bytes.len() > size && bytes.iter().all(|b| allowed(b) || b.is_ascii_whitespace())
        };
        let swapped = self.file.metadata().is_ok_and(|metadata| metadata.len() == size as u64);
        Some(if bytes.len() == size && set.family() != "HBSS" {
            return None;
        } else if let Some(kind) = hbsig::identify(bytes) {
            format!("{name} is {kind}")
        } else if swapped && bytes.len() != size {
            format!("this file has the size of a signature and {name} has not; are they swapped?")
        } else if all(u8::is_ascii_hexdigit) {
            format!("{name} is hex; decode it with `xxd -r -p`")
        } else if all(|b| b.is_ascii_alphanumeric() || b"+/=".contains(b)) {
            format!("{name} is base64; decode it with `base64 -d`")
        } else if set.family() == "HBSS" {
            // Its signatures have other lengths too, so the size tells nothing.
            "an extendable key, and no other, needs --chain".into()
        } else if bytes.len() > size {
            format!("{name} has more than the {size} bytes of a signature of {set}")
        } else {
            format!("{name} has {} bytes, and a signature of {set} has {size}", bytes.len())
        })
    }
}

//! `sign`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hbsig::disk::with_suffix;
use hbsig::{Options, Reader, SchemeError, Settings, Signer};

use crate::Status;
use crate::args::Sign;
use crate::input::{Frame, check_standard_once, is_standard, open_seekable, read_start};
use crate::output::{Sink, note, show};
use crate::passphrase::open_key;

pub fn run(args: &Sign, settings: Settings) -> Result<Status> {
    ensure!(
        args.out.is_none() || args.files.len() == 1,
        "--out takes the signature of one file only"
    );
    let inputs = args.files.iter().chain([&args.key]).chain(&args.passphrase.passphrase_file);
    check_standard_once(inputs.map(PathBuf::as_path))?;

    let block = args.reserve.map_or(1, |block| block.get().min(args.files.len() as u64));
    let settings = crate::machine::on_machine(&args.machine, settings).reserve_blocks(block);
    let key = open_key(&args.key, &args.passphrase, settings)?;
    let set = key.secret_key().set();
    ensure!(set.is_stateful() || args.reserve.is_none(), "--reserve: {set} has no indices");
    let frame = Frame::new(&args.framing, set, &args.key)?;
    let options =
        if args.deterministic { frame.options().deterministic() } else { frame.options() };
    let usage = key.usage()?;
    let signer = key.into_signer()?;

    let mut status = Status::Done;
    for file in &args.files {
        let beside = || if is_standard(file) { file.clone() } else { with_suffix(file, ".sig") };
        let out = args.out.clone().unwrap_or_else(beside);
        match sign_file(&signer, (&frame, &options), file, &out) {
            Err(error) if is_about_key(&error) => return Err(error).context(show(&args.key)),
            other => status = status.max(Status::of(other.map(|()| Status::Done))),
        }
    }
    if let (Some(usage), Ok(Some(left))) = (usage, signer.remaining())
        && left <= ((usage.used + usage.remaining) / 10).max(10)
    {
        note(format_args!("warning: {}: only {left} signatures remain", show(&args.key)));
    }
    Ok(status)
}

/// Whether every other file would fail in the same way.
fn is_about_key(error: &anyhow::Error) -> bool {
    use SchemeError::{Exhausted, InvalidKey, Store};
    matches!(error.downcast_ref(), Some(hbsig::Error::Scheme(Exhausted | InvalidKey | Store(_))))
}

/// All that can fail is tried before an index is spent.
fn sign_file(
    signer: &Signer,
    (frame, options): (&Frame, &Options<'_>),
    file: &Path,
    out: &Path,
) -> Result<()> {
    let message = Reader::new(open_seekable(file)?);
    check_replaceable(out, file)?;
    let sink = Sink::open(out)?;
    let signature = match frame.prehash {
        Some(hash) => {
            hbsig::prehash(hash, message).and_then(|digest| signer.sign(&digest, options))
        }
        None => signer.sign(message, options),
    };
    sink.finish(&signature.with_context(|| show(file))?)
}

/// An old signature may be replaced, but not the message, a key or its state.
fn check_replaceable(out: &Path, message: &Path) -> Result<()> {
    if is_standard(out) || !out.is_file() {
        return Ok(());
    }
    if out.canonicalize().ok() == message.canonicalize().ok() {
        bail!("{}: the signature would replace the file that it signs", show(out));
    }
    match read_start(out, 1 << 16).ok().and_then(|start| hbsig::identify(&start)) {
        Some(kind) => bail!("{}: this is {kind}, and is never overwritten", show(out)),
        None => Ok(()),
    }
}

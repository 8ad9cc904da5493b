//! `keygen`, `split`, `export` and `import`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hbsig::disk::{Access, Draft, check_free, with_suffix};
use hbsig::{Compute, Encoding, KeyFile, PublicKey, SecretKey, Set, Settings};
use zeroize::Zeroizing;

use crate::args::{Export, Form, Import, Keygen, Machine, Split};
use crate::input::{decode_hex, is_standard, read_small, real};
use crate::output::{Sink, note, print, show, with_progress};
use crate::passphrase::{for_new_key, open_key};

/// Starts the pool of threads. One thread needs none, and if the system refuses, one will do.
pub fn compute(threads: Option<u16>) -> Compute {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    let pooled = threads != Some(1) && pool.build_global().is_ok();
    if pooled { Compute::new() } else { Compute::new().one_thread() }
}

pub fn settings(machine: &Machine) -> Settings {
    with_progress(Settings::new().compute(compute(machine.threads)))
}

fn check_stem(stem: &Path) -> Result<()> {
    let name = stem.as_os_str().as_encoded_bytes();
    let named = name.last().is_some_and(|&last| !std::path::is_separator(last.into()));
    ensure!(named && !is_standard(stem), "--out {stem:?}: give the start of the files' names");
    Ok(())
}

pub fn keygen(args: &Keygen) -> Result<()> {
    let (set, stem): (Set, _) = (args.set.parse()?, &args.new.out);
    check_stem(stem)?;
    let seed = args.seed_file.as_deref().map(|path| read_seed(path, &set)).transpose()?;
    let settings = for_new_key(&args.new, settings(&args.machine))?;
    // Making the signer leaves its cache on disk, so that the first signature is quick.
    match &seed {
        Some(seed) => KeyFile::from_seed(&set, seed, stem, &settings)?,
        None => KeyFile::generate(&set, stem, &settings)?,
    }
    .into_signer()?;
    if let Some(warning) = set.warning() {
        note(format_args!("warning: {set}: {warning}"));
    }
    if seed.is_some() && set.is_stateful() {
        note(
            "warning: a seed does not carry its state: this key counts as unused, so if the seed \
             has signed or ever signs elsewhere, signatures can be forged",
        );
    }
    Ok(())
}

fn read_seed(path: &Path, set: &Set) -> Result<Zeroizing<Vec<u8>>> {
    let seed = decode_hex(&read_small(path)?);
    let seed =
        seed.with_context(|| format!("{}: a seed file holds pairs of hex digits", show(path)))?;
    let (found, expected) = (seed.len(), set.seed_bytes());
    ensure!(found == expected, "{}: a seed of {set} has {expected} bytes, not {found}", show(path));
    Ok(seed)
}

pub fn split(args: &Split) -> Result<()> {
    check_stem(&args.out)?;
    Ok(open_key(&args.key, &args.passphrase, Settings::new())?.split(args.count, &args.out)?)
}

pub fn export(args: &Export) -> Result<()> {
    let path = args.key.as_ref().or(args.public.as_ref()).expect("clap requires one");
    let key = match args.key {
        Some(_) => open_key(path, &args.passphrase, Settings::new())?.secret_key().public_key(),
        None => PublicKey::open(real(path)),
    }?;
    let bytes = match args.format {
        Form::Pem => key.encode(Encoding::Pem),
        Form::Der => key.encode(Encoding::Der),
        Form::Botan => key.encode(Encoding::BotanPem),
        Form::Raw => key.encode(Encoding::Raw),
        Form::Hex => key.encode(Encoding::Raw).map(|raw| (hex::encode(raw) + "\n").into_bytes()),
    }
    .with_context(|| show(path))?;
    match args.format {
        _ if !is_standard(&args.out) => write_new(&args.out, &bytes),
        Form::Der | Form::Raw => Sink::open(&args.out)?.finish(&bytes),
        _ => print(bytes),
    }
}

fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    check_free(path)?;
    Ok(Draft::with(path, Access::Public, bytes)?.create()?)
}

pub fn import(args: &Import) -> Result<()> {
    let (set, stem): (Set, _) = (args.set.parse()?, &args.new.out);
    check_stem(stem)?;
    let path = args.secret.as_ref().or(args.public.as_ref()).expect("clap requires one");
    let contents = read_small(path)?;
    if let Some(kind) = hbsig::identify(&contents) {
        anyhow::bail!("{}: this is {kind} file already, not raw bytes", show(path));
    }
    // Random bytes are all hex digits with a chance below 2^-110.
    let bytes = decode_hex(&contents).unwrap_or(contents);
    if args.public.is_some() {
        let key = PublicKey::from_bytes(&set, &bytes).with_context(|| show(path))?;
        return write_new(&with_suffix(stem, ".pub"), &key.encode(Encoding::Pem)?);
    }
    let settings = for_new_key(&args.new, Settings::new())?;
    KeyFile::create(
        SecretKey::from_bytes(&set, &bytes, &settings).with_context(|| show(path))?,
        stem,
    )?;
    Ok(())
}

//! `keygen`, `split`, `export` and `import`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hbsig::disk::{Access, Draft, check_free, with_suffix};
use hbsig::{Encoding, KeyFile, PublicKey, SecretKey, Set, Settings};
use zeroize::Zeroizing;

use crate::args::{Export, Form, Import, Keygen, Split};
use crate::input::{decode_hex, is_standard, read_small, real};
use crate::machine::on_machine;
use crate::output::{Sink, note, show, with_progress};
use crate::passphrase::{for_new_key, open_key};

fn check_stem(stem: &Path) -> Result<()> {
    let name = stem.as_os_str().as_encoded_bytes();
    let named = name.last().is_some_and(|&last| !std::path::is_separator(last.into()));
    ensure!(named && !is_standard(stem), "--out {stem:?}: give the start of the files' names");
    Ok(())
}

pub fn keygen(args: &Keygen, settings: Settings) -> Result<()> {
    let (set, stem): (Set, _) = (args.set.parse()?, &args.new.out);
    check_stem(stem)?;
    let seed = args.seed_file.as_deref().map(|path| read_seed(path, &set)).transpose()?;
    let settings =
        for_new_key(&args.new, on_machine(&args.machine, settings).extendable(args.extendable))?;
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

pub fn split(args: &Split, settings: Settings) -> Result<()> {
    check_stem(&args.out)?;
    Ok(open_key(&args.key, &args.passphrase, with_progress(settings))?
        .split(args.count, &args.out)?)
}

pub fn export(args: &Export, settings: Settings) -> Result<()> {
    let path = args.key.as_ref().or(args.public.as_ref()).expect("clap requires one");
    let key = match args.key {
        Some(_) => open_key(path, &args.passphrase, settings)?.secret_key().public_key(),
        None => PublicKey::open_with(real(path), &settings),
    }?;
    let mut out = match args.format {
        _ if !is_standard(&args.out) => {
            check_free(&args.out).map_err(Into::into).and_then(|()| Sink::open(&args.out))?
        }
        Form::Der | Form::Raw => Sink::open(&args.out)?,
        Form::Pem if key.set().has_table() => Sink::open(&args.out)?,
        _ => Sink::Standard,
    };
    let (encoding, in_hex) = match args.format {
        Form::Pem => (Encoding::Pem, false),
        Form::Der => (Encoding::Der, false),
        Form::Botan => (Encoding::BotanPem, false),
        Form::Raw => (Encoding::Raw, false),
        Form::Hex => (Encoding::Raw, true),
    };
    let mut write = |piece: &[u8]| {
        if in_hex { out.write(hex::encode(piece).as_bytes()) } else { out.write(piece) }
    };
    key.write(encoding, &mut write).with_context(|| show(path))?;
    out.finish(if in_hex { b"\n" } else { b"" })
}

pub fn import(args: &Import, settings: Settings) -> Result<()> {
    let (set, stem): (Set, _) = (args.set.parse()?, &args.new.out);
    check_stem(stem)?;
    let path = args.secret.as_ref().or(args.public.as_ref()).expect("clap requires one");
    ensure!(!set.has_table(), "{set} has a table, which is not imported");
    let contents = read_small(path)?;
    if let Some(kind) = hbsig::identify(&contents) {
        anyhow::bail!("{}: this is {kind} file already, not raw bytes", show(path));
    }
    // Random bytes are all hex digits with a chance below 2^-110.
    let bytes = decode_hex(&contents).unwrap_or(contents);
    if args.public.is_some() {
        let key = PublicKey::from_bytes(&set, &bytes).with_context(|| show(path))?;
        let out = with_suffix(stem, ".pub");
        check_free(&out)?;
        return Ok(Draft::with(&out, Access::Public, &key.encode(Encoding::Pem)?)?.create()?);
    }
    let settings = for_new_key(&args.new, settings)?;
    KeyFile::create(
        SecretKey::from_bytes(&set, &bytes, &settings).with_context(|| show(path))?,
        stem,
    )?;
    Ok(())
}

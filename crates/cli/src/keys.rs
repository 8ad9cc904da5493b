//! The commands that make, divide and convert keys.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hbsig::conceal::quote_path;
use hbsig::disk::{Draft, Role, with_suffix};
use hbsig::{Encoding, KeyFile, PublicKey, SecretKey, Set, Settings};
use zeroize::Zeroizing;

use crate::args::{Export, Form, Import, Keygen, Split};
use crate::input::{decode_hex, open_key_file, read_small};
use crate::machine::on_machine;
use crate::output::{note, show, with_progress};
use crate::passphrase::{for_new_key, open_key};
use crate::paths::is_standard;
use crate::sink::Sink;

fn check_stem(stem: &Path) -> Result<()> {
    let name = stem.as_os_str().as_encoded_bytes();
    let named = name.last().is_some_and(|&last| !std::path::is_separator(last.into()));
    ensure!(
        named && !is_standard(stem),
        "--out {}: give the start of the files' names",
        quote_path(stem)
    );
    Ok(())
}

pub fn keygen(args: &Keygen, settings: Settings) -> Result<()> {
    let (set, stem): (Set, _) = (args.set.parse()?, &args.new.out);
    check_stem(stem)?;
    let cache = args.cache.map_or(0, |size| size.as_u64());
    ensure!(args.cache.is_none() || !set.is_stateful(), "--cache: {set} sizes its own cache");
    ensure!(cache <= 128 << 20, "--cache: the limit is 128 MiB");
    let settings = settings.cache_upper_layers(cache as usize);
    let seed = args.seed_file.as_deref().map(|path| read_seed(path, &set)).transpose()?;
    let settings =
        for_new_key(&args.new, on_machine(&args.machine, settings).extendable(args.extendable))?;
    KeyFile::generate_whole(&set, seed.as_ref().map(|seed| &seed[..]), stem, &settings)?;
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

#[cfg(feature = "postgres")]
pub fn deposit(args: &crate::args::Deposit, settings: Settings) -> Result<()> {
    let mut store = crate::database::store(&args.database_env)?;
    Ok(open_key(&args.key, &args.passphrase, settings)?.deposit(args.count, &mut store)?)
}

pub fn export(args: &Export, settings: Settings) -> Result<()> {
    let path = args.key.as_ref().or(args.public.as_ref()).expect("clap requires one");
    let key = match args.key {
        Some(_) => open_key(path, &args.passphrase, settings)?.secret_key().public_key(),
        None => PublicKey::from_opened(open_key_file(path)?, &settings),
    }?;
    let (encoding, binary) = match args.format {
        Form::Pem => (Encoding::Pem, key.set().has_table()),
        Form::Der => (Encoding::Der, true),
        Form::Botan => (Encoding::BotanPem, false),
        Form::Raw => (Encoding::Raw, true),
        Form::Hex => (Encoding::Raw, false),
    };
    let (mut out, in_hex) =
        (Sink::for_new_file(&args.out, binary)?, matches!(args.format, Form::Hex));
    let mut write = |piece: &[u8]| {
        if in_hex { out.write(hex::encode(piece).as_bytes()) } else { out.write(piece) }
    };
    key.write(encoding, &mut write).with_context(|| show(path))?;
    out.write(if in_hex { b"\n" } else { b"" })?;
    out.create()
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
        Draft::with(&out, Role::Public, &key.encode(Encoding::Pem)?)?.create()?.keep();
        return Ok(());
    }
    let settings = for_new_key(&args.new, settings)?;
    KeyFile::create(
        SecretKey::from_bytes(&set, &bytes, &settings).with_context(|| show(path))?,
        stem,
    )?;
    Ok(())
}

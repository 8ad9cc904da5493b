//! The commands that make, encrypt, divide and convert keys.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hbsig::files::{Draft, Kind, Role, check_free, quote_path, with_suffix};
use hbsig::{Encoding, KeyFile, PublicKey, SecretKey, Set, Settings, Standing};
use zeroize::Zeroizing;

use crate::args::{Claim, Export, Form, Import, Keygen, NewKey, Passwd, Split};
use crate::input::{check_standard_once, decode_hex, open_key_file, read_small};
use crate::machine::compute;
use crate::output::{note, print_table, show};
use crate::passphrase::{for_new_key, open_key, open_key_to_copy, replacement};
use crate::paths::is_standard;
use crate::progress::{self, Task};
use crate::sink::Sink;
use crate::status::describe;

/// The files that a command is about to write under one stem.
struct NewFiles {
    stem: PathBuf,
    /// Those of a key's files that do not exist yet.
    free: Vec<PathBuf>,
}

impl NewFiles {
    /// Whoever gives the name of one of the files means its stem.
    fn at(out: &Path) -> Result<Self> {
        let name = out.as_os_str().as_encoded_bytes();
        let named = name.last().is_some_and(|&last| !std::path::is_separator(last.into()));
        ensure!(
            named && !is_standard(out),
            "--out {}: give the start of the files' names",
            quote_path(out)
        );
        let is_whole = out.extension().is_some_and(|end| end == "key" || end == "pub");
        let stem = if is_whole { out.with_extension("") } else { out.into() };
        let all = [".key", ".key.cache", ".key.state", ".pub", ".chain"];
        let all = all.into_iter().map(|suffix| with_suffix(&stem, suffix));
        Ok(Self { free: all.filter(|path| check_free(path).is_ok()).collect(), stem })
    }

    /// Says which files were written, and of which key. They stand even if that cannot be said.
    fn announce(&self, settings: &Settings) {
        let say = || {
            let written = self.free.iter().filter(|path| path.exists());
            let mut rows = Vec::from_iter(written.map(|path| vec!["wrote:".into(), show(path)]));
            let public = PublicKey::open_with(with_suffix(&self.stem, ".pub"), settings)?;
            let fingerprint = public.fingerprint()?;
            rows.push(vec!["fingerprint:".into(), fingerprint.to_string()]);
            rows.push(vec!["short fingerprint:".into(), fingerprint.short()]);
            print_table(&rows)
        };
        if let Err(error) = say() {
            note(format_args!("warning: {}", describe(&error)));
        }
    }
}

pub fn keygen(args: &Keygen, settings: Settings) -> Result<()> {
    let (set, files): (Set, _) = (args.set.parse()?, NewFiles::at(&args.new.out)?);
    let cache = args.cache.map_or(0, |size| size.as_u64());
    ensure!(args.cache.is_none() || !set.is_stateful(), "--cache: {set} sizes its own cache");
    ensure!(cache <= 128 << 20, "--cache: the limit is 128 MiB");
    let settings = args.journal.apply(settings).cache_upper_layers(cache as usize);
    let seed = args.seed_file.as_deref().map(|path| read_seed(path, &set)).transpose()?;
    let settings = settings.compute(compute(args.machine.threads)).extendable(args.extendable);
    let settings = for_new_key(&args.new, progress::shown(settings, Task::Building))?;
    announce_slow_work(&set);
    KeyFile::generate_whole(&set, seed.as_ref().map(|seed| &seed[..]), &files.stem, &settings)?;
    files.announce(&settings);
    if let Some(warning) = set.warning() {
        note(format_args!("warning: {set}: {warning}"));
    }
    if let Some(limit) = set.signature_limit().filter(|_| set.standing() != Standing::Draft) {
        note(format_args!(
            "warning: this key may make at most 2^{} signatures over all its copies, and nothing \
             here counts them",
            limit.ilog2()
        ));
    }
    if set.is_stateful() {
        let key = show(&with_suffix(&files.stem, ".key"));
        note(format_args!(
            "never copy or restore {key} or its state: if one index signs twice, others can forge"
        ));
        note(match seed {
            Some(_) => format!(
                "it signs once you say where the seed goes on: hbsig claim --key {key} --from INDEX"
            ),
            None => "for a backup or another machine, make a spare with `hbsig split`".into(),
        });
    }
    Ok(())
}

/// Says how much work a set is, if that is seconds or more, before any of it is done.
fn announce_slow_work(set: &Set) {
    if let Some(work) = set.slow_work() {
        let [keygen, signing] = work.map(|hashes| hashes.div_ceil(1_000_000));
        let each = (signing > 0).then(|| format!(", and {signing} million for each signature"));
        let signing = each.unwrap_or_default();
        note(format_args!(
            "{set} takes about {keygen} million hashes for a key{signing}; one core does 2 to 100 \
             million in a second"
        ));
    }
}

fn read_seed(path: &Path, set: &Set) -> Result<Zeroizing<Vec<u8>>> {
    let seed = decode_hex(&read_small(path)?);
    let seed =
        seed.with_context(|| format!("{}: a seed file holds pairs of hex digits", show(path)))?;
    let (found, expected) = (seed.len(), set.seed_bytes());
    ensure!(found == expected, "{}: a seed of {set} has {expected} bytes, not {found}", show(path));
    Ok(seed)
}

pub fn passwd(args: &Passwd, settings: Settings) -> Result<()> {
    let passphrases = args.old.passphrase_file.iter().chain(&args.new.new_passphrase_file);
    check_standard_once(passphrases.chain([&args.key]).map(PathBuf::as_path))?;
    let mut key = open_key(&args.key, &args.old, settings)?;
    let passphrase = replacement(&args.new)?;
    Ok(key.change_passphrase(passphrase.as_ref().map(|text| text.as_bytes()))?)
}

pub fn claim(args: &Claim, settings: Settings) -> Result<()> {
    let settings = progress::shown(args.journal.apply(settings), Task::Building);
    let key = open_key(&args.key, &args.passphrase, settings)?;
    let row = |name: &str, value: String| vec![format!("{name}:"), value];
    #[cfg(feature = "postgres")]
    if let Some(variable) = &args.database.database_env {
        let remaining = key.claim_in(&mut crate::database::store(variable)?, args.from)?;
        return print_table(&[row("remaining", remaining.to_string())]);
    }
    let usage = key.claim(args.from)?;
    print_table(&[
        row("next index", usage.next.to_string()),
        row("remaining", usage.remaining.to_string()),
        row("journal", show(&key.journal()?)),
    ])
}

pub fn split(args: &Split, settings: Settings) -> Result<()> {
    let settings = args.journal.apply(settings);
    let (files, settings) = (NewFiles::at(&args.out)?, progress::shown(settings, Task::Building));
    open_key_to_copy(&args.key, &args.passphrase, settings.clone())?
        .split(args.count, &files.stem)?;
    files.announce(&settings);
    Ok(())
}

#[cfg(feature = "postgres")]
pub fn deposit(args: &crate::args::Deposit, settings: Settings) -> Result<()> {
    let mut store = crate::database::store(&args.database_env)?;
    let key = open_key(&args.key, &args.passphrase, args.journal.apply(settings))?;
    Ok(key.deposit(args.count, &mut store)?)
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
        Form::Bare => (Encoding::Bare, true),
        Form::Raw => (Encoding::Raw, true),
        Form::Hex => (Encoding::Raw, false),
        Form::C => {
            let header = c_header(&key).with_context(|| show(path))?;
            let mut out = Sink::for_new_file(&args.out, false)?;
            out.write(header.as_bytes())?;
            return out.create();
        }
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

/// What `hbsig_verify` takes: the name of the set and the raw key.
fn c_header(key: &PublicKey) -> Result<String> {
    let set = key.set();
    ensure!(!set.has_table(), "a key of {set} is a table, which is too large for an array");
    let line = |bytes: &[u8]| {
        format!("   {}\n", String::from_iter(bytes.iter().map(|byte| format!(" {byte:#04x},"))))
    };
    let raw = key.encode(Encoding::Raw)?;
    Ok(format!(
        "/* A public key of hbsig, with the fingerprint\n   {}. */\n\
         #include <stdint.h>\n\n\
         #define HBSIG_KEY_SET \"{set}\"\n\n\
         static const uint8_t HBSIG_KEY[{}] = {{\n{}}};\n",
        key.fingerprint()?,
        raw.len(),
        String::from_iter(raw.chunks(12).map(line)),
    ))
}

pub fn import(args: &Import, settings: Settings) -> Result<()> {
    let (path, files) =
        (args.secret.as_ref().or(args.public.as_ref()), NewFiles::at(&args.new.out)?);
    let path = path.expect("clap requires one");
    let set: Set = match (&args.set, args.secret.as_ref().zip(args.public.as_ref())) {
        (Some(set), None) => set.parse()?,
        (None, Some((secret, public))) => {
            return take_over(secret, public, &args.new, &files, settings);
        }
        _ => bail!(
            "give --set with one raw key, or for another tool's LMS key both --secret and --public"
        ),
    };
    ensure!(!set.has_table(), "{set} has a table, which is not imported");
    let contents = read_small(path)?;
    if let Some(kind) = hbsig::files::identify(&contents).filter(|&kind| kind != Kind::RawPublic) {
        anyhow::bail!("{}: this is {kind} file already, not raw bytes", show(path));
    }
    // Random bytes are all hex digits with a chance below 2^-110.
    let is_text = str::from_utf8(&contents)
        .is_ok_and(|text| text.chars().all(|c| c.is_whitespace() || !c.is_control()));
    let bytes = decode_hex(&contents).or((!is_text).then_some(contents));
    let bytes = bytes.with_context(|| {
        format!("{}: this is text, and not a key in hex or raw bytes", show(path))
    })?;
    if args.public.is_some() {
        let new = &args.new.passphrase;
        let wants_secrecy =
            args.new.encrypt || new.passphrase_file.is_some() || new.passphrase_env.is_some();
        ensure!(!wants_secrecy, "a public key has no passphrase");
        let key =
            PublicKey::from_bytes_with(&set, &bytes, &settings).with_context(|| show(path))?;
        let out = with_suffix(&files.stem, ".pub");
        Draft::with(&out, Role::Public, &key.encode(Encoding::Pem)?)?.create()?.keep();
    } else {
        let settings = for_new_key(&args.new, progress::shown(settings.clone(), Task::Building))?;
        announce_slow_work(&set);
        let key = SecretKey::from_bytes(&set, &bytes, &settings);
        KeyFile::create(key.with_context(|| show(path))?, &files.stem)?;
    }
    files.announce(&settings);
    Ok(())
}

fn take_over(
    secret: &Path,
    public: &Path,
    new: &NewKey,
    files: &NewFiles,
    settings: Settings,
) -> Result<()> {
    let deployed = PublicKey::from_opened(open_key_file(public)?, &settings)?;
    let settings = for_new_key(new, progress::shown(settings, Task::Building))?;
    let imported = KeyFile::import(secret, &deployed, &files.stem, &settings)?;
    files.announce(&settings);
    imported.warning.inspect(|warning| note(format_args!("warning: {warning}")));
    let (key, next) = (
        show(&with_suffix(&files.stem, ".key")),
        imported.key.usage()?.map_or(0, |usage| usage.next),
    );
    note(format_args!(
        "this key of {} is now {}; destroy it and its copies once the new key has signed",
        imported.tool,
        show(&with_suffix(secret, ".retired"))
    ));
    note(format_args!(
        "its first safe index is {next}, unless a copy has signed more; say so with: hbsig claim --key {key} --from INDEX"
    ));
    Ok(())
}

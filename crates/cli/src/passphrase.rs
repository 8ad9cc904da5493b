//! Passphrases: from a file, the environment or a prompt.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hbsig::{KeyFile, Opened, SecretKey, Settings};
use zeroize::Zeroizing;

use crate::args::{NewKey, NewPassphrase, Passphrase};
use crate::input::{open_key_file, read_small, read_variable};
use crate::output::show;
use crate::paths::is_standard;

const OPTIONS: &str = "give --passphrase-file or --passphrase-env, or run on a terminal";

/// What errors call the key of `--key-env`.
pub const KEY_VARIABLE: &str = "the key in --key-env";

type Text = Zeroizing<String>;

fn first_line(path: &Path) -> Result<Text> {
    let text = hbsig::decode_text(&read_small(path)?);
    let line = text.split(['\r', '\n']).next().unwrap_or_default();
    ensure!(!line.is_empty(), "{}: the first line, the passphrase, is empty", show(path));
    ensure!(!line.contains(char::REPLACEMENT_CHARACTER), "{}: not UTF-8 text", show(path));
    Ok(line.to_owned().into())
}

/// The passphrase in a file, or in the variable that `option` names.
fn read(file: Option<&Path>, variable: Option<&OsStr>, option: &str) -> Result<Option<Text>> {
    file.map(first_line).or_else(|| variable.map(|name| read_variable(name, option))).transpose()
}

fn given(args: &Passphrase) -> Result<Option<Text>> {
    read(args.passphrase_file.as_deref(), args.passphrase_env.as_deref(), "--passphrase-env")
}

fn ask(prompt: &str) -> Result<Text> {
    Ok(rpassword::prompt_password(prompt).context("reading the passphrase")?.into())
}

/// The passphrase that an option gave, or else one that is typed twice. Where nobody can type,
/// `refusal` is the error.
fn given_or_new(given: Option<Text>, refusal: &str) -> Result<Text> {
    let typed = || {
        ensure!(std::io::stderr().is_terminal(), "{refusal}");
        let passphrase = ask("New passphrase: ")?;
        ensure!(passphrase == ask("The same again: ")?, "the passphrases differ");
        Ok(passphrase)
    };
    let passphrase = given.map_or_else(typed, Ok)?;
    ensure!(!passphrase.is_empty(), "the passphrase is empty");
    Ok(passphrase)
}

/// Adds the passphrase of a key that is about to be written, if it is to have one.
pub fn for_new_key(args: &NewKey, settings: Settings) -> Result<Settings> {
    let given = given(&args.passphrase)?;
    if given.is_none() && !args.encrypt {
        return Ok(settings);
    }
    let passphrase = given_or_new(given, &format!("--encrypt needs a passphrase: {OPTIONS}"))?;
    Ok(settings.passphrase(passphrase.as_bytes()))
}

/// The passphrase that `passwd` is to give a key, if any.
pub fn replacement(args: &NewPassphrase) -> Result<Option<Text>> {
    let (file, variable) = (&args.new_passphrase_file, &args.new_passphrase_env);
    let given = read(file.as_deref(), variable.as_deref(), "--new-passphrase-env")?;
    let refusal = "give --new-passphrase-file, --new-passphrase-env or --no-passphrase, or run on \
                   a terminal";
    (!args.no_passphrase).then(|| given_or_new(given, refusal)).transpose()
}

/// Opens a secret key, and asks for its passphrase if it turns out to need one.
pub fn open_key(path: &Path, args: &Passphrase, settings: Settings) -> Result<KeyFile> {
    unlock(&open_key_file(path)?, path, args, settings)
}

/// `open_key`, for a file that has been read.
pub fn unlock(
    opened: &Opened,
    path: &Path,
    args: &Passphrase,
    settings: Settings,
) -> Result<KeyFile> {
    let name = (!is_standard(path)).then(|| show(path));
    decrypt(name.as_deref(), args, settings, |settings| KeyFile::from_opened(opened, settings))
}

/// `open_key`, for the key in an environment variable.
pub fn key_in_variable(name: &OsStr, args: &Passphrase, settings: Settings) -> Result<SecretKey> {
    let pem = read_variable(name, "--key-env")?;
    ensure!(!pem.trim().is_empty(), "the variable of --key-env is empty");
    let decode = |settings: &Settings| SecretKey::decode(pem.as_bytes(), settings);
    let key = decrypt(Some(KEY_VARIABLE), args, settings, decode).context(KEY_VARIABLE)?;
    ensure!(
        !key.set().is_stateful(),
        "{KEY_VARIABLE}: {} is stateful, so its key must be a file beside its state",
        key.set()
    );
    Ok(key)
}

/// Calls `open` with the key's passphrase. That is asked for only if the key has a `name` to ask by.
fn decrypt<K>(
    name: Option<&str>,
    args: &Passphrase,
    settings: Settings,
    open: impl Fn(&Settings) -> Result<K, hbsig::Error>,
) -> Result<K> {
    let passphrase = match given(args)? {
        Some(passphrase) => passphrase,
        None => match open(&settings) {
            Err(error) if matches!(error.cause(), hbsig::Error::PassphraseNeeded) => {
                let name = name.filter(|_| std::io::stderr().is_terminal());
                let name = name.with_context(|| format!("{error}: {OPTIONS}"))?;
                ask(&format!("Passphrase of {name}: "))?
            }
            other => return Ok(other?),
        },
    };
    Ok(open(&settings.passphrase(passphrase.as_bytes()))?)
}

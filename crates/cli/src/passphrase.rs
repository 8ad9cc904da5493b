//! Passphrases: from a file, the environment or a prompt.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hbsig::files::Opened;
use hbsig::{KeyFile, SecretKey, Settings};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::args::{NewKey, NewPassphrase, Passphrase};
use crate::input::{open_key_file, read_small, read_variable};
use crate::output::show;
use crate::paths::is_standard;

const OPTIONS: &str = "give --passphrase-file or --passphrase-env, or run on a terminal";

/// What errors call the key of `--key-env`.
pub const KEY_VARIABLE: &str = "the key in --key-env";

type Text = Zeroizing<String>;

/// A passphrase that an option gave.
struct Given {
    text: Text,
    /// The file that it is only the first line of.
    cut_from: Option<String>,
}

fn first_line(path: &Path) -> Result<Given> {
    let text = hbsig::files::decode_text(&read_small(path)?);
    let mut lines = text.split(['\r', '\n']).skip_while(|line| line.is_empty());
    let line = lines.next().with_context(|| format!("{}: the passphrase is empty", show(path)))?;
    ensure!(!line.contains(char::REPLACEMENT_CHARACTER), "{}: not UTF-8 text", show(path));
    let cut_from = lines.any(|line| !line.trim().is_empty()).then(|| show(path));
    Ok(Given { text: line.to_owned().into(), cut_from })
}

/// The passphrase in a file, or in the variable that `option` names.
fn read(file: Option<&Path>, variable: Option<&OsStr>, option: &str) -> Result<Option<Given>> {
    let of_variable = |name| Ok(Given { text: read_variable(name, option)?, cut_from: None });
    file.map(first_line).or_else(|| variable.map(of_variable)).transpose()
}

fn given(args: &Passphrase) -> Result<Option<Given>> {
    read(args.passphrase_file.as_deref(), args.passphrase_env.as_deref(), "--passphrase-env")
}

fn ask(prompt: &str) -> Result<Text> {
    Ok(rpassword::prompt_password(prompt).context("reading the passphrase")?.into())
}

/// The passphrase that an option gave, or else one that is typed twice. Where nobody can type,
/// `refusal` is the error.
fn given_or_new(given: Option<Given>, refusal: &str) -> Result<Text> {
    let typed = || {
        ensure!(std::io::stderr().is_terminal(), "{refusal}");
        let passphrase = ask("New passphrase: ")?;
        ensure!(passphrase == ask("The same again: ")?, "the passphrases differ");
        Ok(passphrase)
    };
    if let Some(file) = given.as_ref().and_then(|given| given.cut_from.as_ref()) {
        bail!("{file}: this has several lines, and a new passphrase is one line alone");
    }
    let passphrase = given.map_or_else(typed, |given| Ok(given.text))?;
    ensure!(
        !passphrase.contains(['\r', '\n']),
        "the new passphrase has a line end in it, which no file or prompt could give again"
    );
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

/// `open_key`, for a key whose passphrase another file will get. If it has none, that one is new.
pub fn open_key_to_copy(path: &Path, args: &Passphrase, settings: Settings) -> Result<KeyFile> {
    let opened = open_key_file(path)?;
    if hbsig::files::identify(opened.head()).is_some_and(hbsig::files::Kind::is_encrypted) {
        return unlock(&opened, path, args, settings);
    }
    let new = given(args)?.map(|given| given_or_new(Some(given), "")).transpose()?;
    let settings = new.iter().fold(settings, |settings, new| settings.passphrase(new.as_bytes()));
    Ok(KeyFile::from_opened(&opened, &settings)?)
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
    let Given { text, cut_from } = match given(args)? {
        Some(given) => given,
        None => match open(&settings) {
            Err(error) if matches!(error.cause(), hbsig::Error::PassphraseNeeded) => {
                let name = name.filter(|_| std::io::stderr().is_terminal());
                let name = name.with_context(|| format!("{error}: {OPTIONS}"))?;
                Given { text: ask(&format!("Passphrase of {name}: "))?, cut_from: None }
            }
            other => return Ok(other?),
        },
    };
    // Systems differ in how they write accents, and a variable may have kept its file's line end.
    let line = text.trim_end_matches(['\r', '\n']);
    let forms =
        [text.to_string(), line.into(), line.nfc().collect(), line.nfd().collect()].map(Text::new);
    let mut wrong = None;
    for (_, form) in forms.iter().enumerate().filter(|(i, form)| !forms[..*i].contains(form)) {
        match open(&settings.clone().passphrase(form.as_bytes())) {
            Err(error) if matches!(error.cause(), hbsig::Error::WrongPassphrase) => {
                wrong = Some(error)
            }
            other => return Ok(other?),
        }
    }
    let hint = match cut_from {
        Some(file) => format!("only the first line of {file} is used"),
        None if !text.is_ascii() => {
            "its accents may have been in another encoding than UTF-8".into()
        }
        None => "if it was set from a variable, a line end may be part of it".into(),
    };
    bail!("{}; {hint}", wrong.expect("there was a first form"))
}

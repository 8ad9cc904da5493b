//! Passphrases: from a file, the environment or a prompt.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hbsig::{KeyFile, Opened, Settings};
use zeroize::Zeroizing;

use crate::args::{NewKey, Passphrase};
use crate::input::{open_key_file, read_small};
use crate::output::show;
use crate::paths::is_standard;

const OPTIONS: &str = "give --passphrase-file or --passphrase-env, or run on a terminal";

fn given(args: &Passphrase) -> Result<Option<Zeroizing<String>>> {
    if let Some(path) = &args.passphrase_file {
        let text = hbsig::decode_text(&read_small(path)?);
        let line = text.split(['\r', '\n']).next().unwrap_or_default();
        ensure!(!line.is_empty(), "{}: the first line, the passphrase, is empty", show(path));
        ensure!(!line.contains(char::REPLACEMENT_CHARACTER), "{}: not UTF-8 text", show(path));
        return Ok(Some(line.to_owned().into()));
    }
    let Some(name) = &args.passphrase_env else { return Ok(None) };
    // The name is not repeated: it may be a passphrase that was put there by mistake.
    let value = std::env::var(name).ok();
    Ok(Some(value.context("the variable of --passphrase-env is not set, or is not UTF-8")?.into()))
}

fn ask(prompt: &str) -> Result<Zeroizing<String>> {
    Ok(rpassword::prompt_password(prompt).context("reading the passphrase")?.into())
}

/// Adds the passphrase of a key that is about to be written, if it is to have one.
pub fn for_new_key(args: &NewKey, settings: Settings) -> Result<Settings> {
    let passphrase = match given(&args.passphrase)? {
        Some(passphrase) => passphrase,
        None if !args.encrypt => return Ok(settings),
        None if !std::io::stderr().is_terminal() => {
            bail!("--encrypt needs a passphrase: {OPTIONS}")
        }
        None => {
            let passphrase = ask("New passphrase: ")?;
            ensure!(passphrase == ask("The same again: ")?, "the passphrases differ");
            passphrase
        }
    };
    ensure!(!passphrase.is_empty(), "the passphrase is empty");
    Ok(settings.passphrase(passphrase.as_bytes()))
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
    let passphrase = match given(args)? {
        Some(passphrase) => passphrase,
        None => match KeyFile::from_opened(opened, &settings) {
            Err(error) if matches!(error.cause(), hbsig::Error::PassphraseNeeded) => {
                ensure!(
                    std::io::stderr().is_terminal() && !is_standard(path),
                    "{error}: {OPTIONS}"
                );
                ask(&format!("Passphrase of {}: ", show(path)))?
            }
            other => return Ok(other?),
        },
    };
    Ok(KeyFile::from_opened(opened, &settings.passphrase(passphrase.as_bytes()))?)
}

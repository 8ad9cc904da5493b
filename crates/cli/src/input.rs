//! The files and options that commands read.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hbsig::files::Opened;
use zeroize::Zeroizing;

use crate::output::show;
use crate::paths::{duplicate, is_standard, is_standard_input};

/// Standard input can be read once.
pub fn check_standard_once<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let count = paths.into_iter().filter(|path| is_standard_input(path)).count();
    ensure!(count <= 1, "only one input can be -, standard input");
    Ok(())
}

/// A file, or standard input.
pub fn open(path: &Path) -> Result<File> {
    let file = if is_standard_input(path) { duplicate(io::stdin()) } else { File::open(path) };
    let file = file.with_context(|| show(path))?;
    ensure!(
        !file.metadata().is_ok_and(|metadata| metadata.is_dir()),
        "{}: is a folder",
        show(path)
    );
    Ok(file)
}

/// A file that should hold a key. If standard input is one, its state is found by its real path.
pub fn open_key_file(path: &Path) -> Result<Opened> {
    let file = open(path)?;
    let is_redirected =
        is_standard(path) && file.metadata().is_ok_and(|metadata| metadata.is_file());
    Ok(Opened::read(file, if is_redirected { Path::new("/dev/stdin") } else { path })?)
}

/// A file that can be read twice. A pipe is copied to a private file that has no name.
pub fn open_seekable(path: &Path) -> Result<File> {
    let mut source = open(path)?;
    if source.metadata().is_ok_and(|metadata| metadata.is_file()) {
        return Ok(source);
    }
    let mut spool = || {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut source, &mut copy)?;
        io::Seek::rewind(&mut copy).map(|()| copy)
    };
    spool().with_context(|| format!("{}: copying it to a temporary file", show(path)))
}

/// The first `limit` bytes of a file, and one more if it is longer.
pub fn read_start(path: &Path, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(limit + 2));
    open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes).with_context(|| show(path))?;
    Ok(bytes)
}

/// A seed, raw key or passphrase file.
pub fn read_small(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    const LIMIT: usize = 16 << 10;
    let bytes = read_start(path, LIMIT)?;
    ensure!(bytes.len() <= LIMIT, "{}: too long: the limit is 16 KiB", show(path));
    Ok(bytes)
}

/// The value of the environment variable that `option` names. The name is not repeated in an error:
/// it may be a secret that was put there by mistake.
pub fn read_variable(name: &OsStr, option: &str) -> Result<Zeroizing<String>> {
    let value = std::env::var(name).ok().map(Zeroizing::new);
    value.with_context(|| format!("the variable of {option} is not set, or is not UTF-8"))
}

/// Hex in either case, with any white space or colons. A fault is not quoted, since it may be a secret.
pub fn decode_hex(text: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let text = hbsig::files::decode_text(text);
    let groups =
        text.trim().trim_start_matches("0x").split(|c: char| c.is_whitespace() || c == ':');
    let digits = Zeroizing::new(Vec::from_iter(groups).concat());
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(&*digits, &mut bytes).is_ok().then_some(bytes)
}

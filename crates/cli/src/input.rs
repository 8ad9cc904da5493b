//! The files and options that commands read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use hbsig::{Options, PreHash, Set};
use zeroize::Zeroizing;

use crate::args::Framing;
use crate::output::show;

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// For the library calls that take a path.
pub fn real(path: &Path) -> &Path {
    if is_standard(path) { Path::new("/dev/stdin") } else { path }
}

/// Standard input can be read once.
pub fn check_standard_once<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let count = paths.into_iter().filter(|path| is_standard(path)).count();
    ensure!(count <= 1, "only one input can be -, standard input");
    Ok(())
}

/// A file, or standard input, to be read once.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_standard(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).with_context(|| show(path))?;
    ensure!(
        !file.metadata().is_ok_and(|metadata| metadata.is_dir()),
        "{}: is a folder",
        show(path)
    );
    Ok(Box::new(file))
}

/// A file that can be read twice. A pipe is copied to a private file that has no name.
pub fn open_seekable(path: &Path) -> Result<File> {
    if !is_standard(path) && path.metadata().is_ok_and(|metadata| metadata.is_file()) {
        return File::open(path).with_context(|| show(path));
    }
    let mut source = open(path)?;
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

/// Hex in either case, with any white space. A fault is not quoted, since it may be a secret.
pub fn decode_hex(text: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let digits =
        Zeroizing::new(hbsig::decode_text(text).split_whitespace().collect::<Vec<_>>().concat());
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(&*digits, &mut bytes).is_ok().then_some(bytes)
}

/// The entry whose name is `wanted`, but for case and punctuation.
pub fn choose<T: Copy>(
    what: &str,
    wanted: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    let fold =
        |name: &str| name.to_ascii_lowercase().replace("sha2-", "sha").replace(['-', '_', '/'], "");
    all.iter().copied().find(|&entry| fold(name(entry)) == fold(wanted)).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|&entry| name(entry)).collect();
        anyhow!("unknown {what} {wanted:?}; choose from {}", names.join(", "))
    })
}

/// The context and pre-hash of a command, checked against the key.
pub struct Frame {
    context: Option<Vec<u8>>,
    pub prehash: Option<PreHash>,
}

impl Frame {
    pub fn new(args: &Framing, set: &Set, key: &Path) -> Result<Self> {
        let from_hex =
            args.context_hex.as_ref().map(hex::decode).transpose().context("--context-hex")?;
        let prehash = |name: &String| choose("pre-hash", name, PreHash::ALL, PreHash::name);
        let frame = Self {
            context: from_hex.or(args.context.clone().map(String::into_bytes)),
            prehash: args.prehash.as_ref().map(prehash).transpose()?,
        };
        frame
            .options()
            .check(set.takes_context())
            .with_context(|| format!("{} ({set})", show(key)))?;
        Ok(frame)
    }

    pub fn options(&self) -> Options<'_> {
        let options = self.prehash.map_or(Options::new(), |hash| Options::new().prehashed(hash));
        self.context.as_ref().map_or(options, |context| options.context(context))
    }
}

//! `hash`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hbsig::workers::{in_order, threads_for_files};
use hbsig::{HashFunction, PreHash, Settings, Stream};

use crate::args::Hash;
use crate::input::open;
use crate::list::{self, ListFile};
use crate::machine::compute;
use crate::output::{print, show};
use crate::paths::is_standard_input;
use crate::progress::{self, Task};
use crate::report::{Report, Style};
use crate::status::Status;

pub fn run(args: &Hash, settings: Settings) -> Result<Status> {
    let hash: Option<HashFunction> = args.alg.as_deref().map(str::parse).transpose()?;
    let compute = compute(args.machine.threads);
    if let Some(path) = &args.check {
        let mut report = Report::new(if args.quiet { Style::Quiet } else { Style::Lines })?;
        let list = ListFile::parse(path, &list::read(path)?, hash)?;
        list.check(None, &settings.compute(compute), &mut report)?;
        return report.finish();
    }

    let hash = hash.unwrap_or(PreHash::Sha256.into());
    let line_of = |path: &PathBuf| {
        let digest = hash.digest(Stream::new(open(path)?)).with_context(|| show(path))?;
        Ok(line(&digest, path))
    };
    // Two readers at once would each get a part of standard input.
    let is_shared = args.files.iter().filter(|path| is_standard_input(path)).count() > 1;
    let threads = if is_shared { 1 } else { threads_for_files(compute, args.files.len()) };
    let (mut status, mut advance) =
        (Status::Done, progress::steps(Task::Hashing, args.files.len()));
    in_order(threads, &args.files, line_of, |line: Result<String>| {
        advance();
        match line {
            Ok(line) => print(line)?,
            Err(error) => status = Status::of(Err(error)),
        }
        anyhow::Ok(())
    })?;
    Ok(status)
}

/// As in GNU coreutils, a line whose name has escapes starts with a backslash. Control characters
/// and bytes that are not UTF-8 are escaped too, so that they cannot steer a terminal.
fn line(digest: &[u8], path: &Path) -> String {
    let mut name = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            if c == '\\' || c.is_control() { name.extend(c.escape_default()) } else { name.push(c) }
        }
        name += &chunk.invalid().escape_ascii().to_string();
    }
    format!("{}{}  {name}\n", if name.contains('\\') { "\\" } else { "" }, hex::encode(digest))
}

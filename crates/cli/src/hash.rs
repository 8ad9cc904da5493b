//! `hash`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hbs_core::internal::{in_order, on_pool};
use hbsig::{FileReader, HashFunction, PreHash, Settings};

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
    let is_terminal = std::io::stdout().is_terminal();
    let line_of = |path: &PathBuf| {
        let digest = hash.digest(FileReader::new(open(path)?)).with_context(|| show(path))?;
        Ok(line(&digest, path, is_terminal))
    };
    // Two readers at once would each get a part of standard input.
    let is_shared = args.files.iter().filter(|path| is_standard_input(path)).count() > 1;
    let most = if is_shared { 1 } else { args.files.len() };
    let (mut status, mut advance) =
        (Status::Done, progress::steps(Task::Hashing, args.files.len()));
    in_order(
        |worker| on_pool(compute, most, worker),
        &args.files,
        line_of,
        |line: Result<Vec<u8>>| {
            advance();
            match line {
                Ok(line) => print(line)?,
                Err(error) => status = Status::of(Err(error)),
            }
            anyhow::Ok(())
        },
    )?;
    Ok(status)
}

/// As in GNU coreutils, a line whose name has escapes starts with a backslash. For a terminal, other
/// control characters and bytes that are not UTF-8 are escaped too, which coreutils could not read.
fn line(digest: &[u8], path: &Path, is_terminal: bool) -> Vec<u8> {
    let mut name = Vec::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            let is_escaped = "\\\n\r".contains(c) || is_terminal && c.is_control();
            name.extend(if is_escaped { c.escape_default().to_string() } else { c.into() }.bytes());
        }
        name.extend(if is_terminal {
            chunk.invalid().escape_ascii().collect()
        } else {
            chunk.invalid().to_vec()
        });
    }
    let start = if name.contains(&b'\\') { "\\" } else { "" };
    [format!("{start}{}  ", hex::encode(digest)).as_bytes(), &name, b"\n"].concat()
}

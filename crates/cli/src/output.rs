//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use hbsig::files::{HIDDEN, is_key_as_path};

use crate::progress;

/// One line on standard error. If that is closed, there is nowhere to complain.
pub fn note(line: impl Display) {
    let _ = progress::around(|| writeln!(io::stderr(), "hbsig: {line}"));
}

/// Writes to standard output. A reader that has seen enough and left is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout();
    match progress::around(|| out.write_all(bytes.as_ref()).and_then(|()| out.flush())) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("standard output"),
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format!("{value:#}\n"))
}

/// A file name that is safe on a terminal and in a log: as it is, or else quoted with escapes, or
/// not at all if it is a key.
pub fn show(path: &Path) -> String {
    if is_key_as_path(path) { HIDDEN.into() } else { show_plainly(path) }
}

/// `show`, for what is known to be no secret, such as a name in a list.
pub fn show_plainly(path: &Path) -> String {
    let quoted = format!("{path:?}");
    let is_plain = |text: &&str| *text == &quoted[1..quoted.len() - 1] && text.trim() == *text;
    path.to_str().filter(is_plain).map_or(quoted.clone(), From::from)
}

/// Prints rows in aligned columns.
pub fn print_table(rows: &[Vec<String>]) -> Result<()> {
    let width = |i: usize| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    print(rows.iter().map(line).collect::<String>())
}

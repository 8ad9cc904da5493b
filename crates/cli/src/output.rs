//! Standard output, standard error, and the progress bar.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use hbsig::conceal::quote_path;
use hbsig::{SchemeError, Settings};
use indicatif::{ProgressBar, ProgressStyle};

/// One line on standard error. If that is closed, there is nowhere to complain.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "hbsig: {line}");
}

/// Writes to standard output. A reader that has seen enough and left is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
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
    let quoted = quote_path(path);
    path.to_str()
        .filter(|plain| *plain == &quoted[1..quoted.len() - 1])
        .map_or(quoted.clone(), From::from)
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

/// The hash maps within a progress bar, a JSON object or a signal handler would panic without random bytes.
pub fn check_randomness() -> Result<()> {
    Ok(getrandom::u32().map(drop).map_err(|_| SchemeError::Randomness)?)
}

/// Adds a progress bar, which draws only if standard error is a terminal.
pub fn with_progress(settings: Settings) -> Settings {
    if check_randomness().is_err() {
        return settings;
    }
    let style = ProgressStyle::with_template("building the key {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.expect("a valid template"));
    settings.progress(move |done, total| {
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
        if done >= total {
            bar.finish_and_clear();
            bar.reset();
        }
    })
}

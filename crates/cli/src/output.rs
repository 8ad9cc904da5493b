//! Standard output, standard error and the files that commands write.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hbsig::disk::{Access, Draft};
use hbsig::{SchemeError, Settings};
use indicatif::{ProgressBar, ProgressStyle};

use crate::input::is_standard;

/// One line on standard error. If that is closed, there is nowhere to complain.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "hbsig: {line}");
}

/// Writes to standard output. A reader that has seen enough and left is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    match write_out(bytes.as_ref()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("standard output"),
    }
}

fn write_out(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush())
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format!("{value:#}\n"))
}

/// A file name that is safe on a terminal: as it is, or else quoted with escapes.
pub fn show(path: &Path) -> String {
    let quoted = format!("{path:?}");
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

/// The hash maps within a progress bar or a JSON object would panic without random bytes.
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

/// A place for binary output that is known to be writable before an index is spent on it.
pub enum Sink {
    Standard,
    /// A device or pipe, which must not be replaced.
    Special(std::fs::File),
    File(Draft),
}

impl Sink {
    pub fn open(path: &Path) -> Result<Self> {
        if is_standard(path) {
            ensure!(
                !io::stdout().is_terminal(),
                "binary output would garble the terminal; use --out"
            );
            return Ok(Self::Standard);
        }
        match path.metadata() {
            Ok(metadata) if !metadata.is_file() => {
                let file = std::fs::File::options().write(true).open(path);
                Ok(Self::Special(file.with_context(|| show(path))?))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error).context(show(path)),
            _ => Ok(Self::File(Draft::new(
                &path.canonicalize().unwrap_or(path.into()),
                Access::Public,
            )?)),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), hbsig::Error> {
        match self {
            Self::Standard => Ok(write_out(bytes)?),
            Self::Special(file) => Ok(file.write_all(bytes)?),
            Self::File(draft) => draft.write(bytes),
        }
    }

    /// Writes the last bytes, and gives a file its name.
    pub fn finish(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes).context("writing the output")?;
        if let Self::File(draft) = self {
            draft.replace()?;
        }
        Ok(())
    }
}

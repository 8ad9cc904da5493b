//! `log.jsonl` of a named journal: one line of JSON for each signature. It is for people.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;

use crate::disk::{Locked, private, step, sync_folder};
use crate::error::{About, Error};
use crate::fingerprint::Fingerprint;

pub(super) const NAME: &str = "log.jsonl";

/// What is logged of a signature.
#[derive(Serialize)]
pub(crate) struct Line<'a> {
    /// A stateless key has none.
    pub index: Option<u64>,
    pub file: Option<&'a str>,
    /// The function that made `digest`.
    pub hash: &'a str,
    pub digest: String,
}

#[derive(Serialize)]
struct Written<'a> {
    key: String,
    #[serde(flatten)]
    line: Line<'a>,
    time: String,
    version: u32,
}

/// The log, open and locked.
pub(crate) struct Log(Locked, PathBuf);

impl Log {
    /// The log may have been moved away, and is then begun again.
    pub fn lock(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(NAME);
        let open = || File::options().read(true).append(true).open(&path);
        let file = open().or_else(|_| match private::create_file(&path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => open(),
        });
        let file = file.about(&path)?;
        if !file.metadata().about(&path)?.is_file() {
            return Err(Error::refused("a journal's log must be an ordinary file")).about(&path);
        }
        Ok(Self(Locked::new(file, true).about(&path)?, path))
    }

    /// Adds a line durably.
    pub fn append(self, key: Fingerprint, line: Line<'_>) -> Result<(), Error> {
        let time = humantime::format_rfc3339_seconds(SystemTime::now().max(UNIX_EPOCH)).to_string();
        let written = Written { key: key.to_string(), line, time, version: 2 };
        let line = serde_json::to_string(&written).expect("text and numbers") + "\n";
        let append = |mut file: &File| {
            let mut last = *b"\n";
            match file.metadata()?.len() {
                0 => sync_folder(crate::disk::folder(&self.1))?,
                _ => file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last))?,
            }
            // A line that a crash left unfinished must not swallow this one.
            let line = if last == *b"\n" { line } else { format!("\n{line}") };
            step(|| file.write_all(line.as_bytes()))?;
            step(|| file.sync_data())
        };
        append(&self.0).about(&self.1)
    }
}

//! `log.jsonl`: one line of JSON for each signature.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::disk::{self, step};
use crate::error::Error;
use crate::fingerprint::Fingerprint;

const VERSION: u32 = 1;
/// More than the line of any name that is logged.
const MAX_LINE: u64 = 1 << 16;
/// A name is cut to this many characters, each of which JSON writes in at most six bytes.
const MAX_NAME: usize = 8192;

/// What is logged of a signature.
pub(crate) struct Entry<'a> {
    pub key: Fingerprint,
    /// A stateless key has none.
    pub index: Option<u64>,
    pub file: Option<&'a str>,
}

#[derive(Serialize)]
struct Written {
    key: String,
    index: Option<u64>,
    file: Option<String>,
    time: String,
    version: u32,
}

#[derive(Deserialize)]
struct Parsed {
    key: String,
    index: Option<u64>,
    #[serde(default)]
    version: u32,
}

/// The log, open and locked.
pub(super) struct Log(File);

impl Log {
    pub fn lock(path: &Path) -> Result<Self, Error> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(Error::refused("a journal's log must be an ordinary file"));
        }
        disk::lock(&file, true)?;
        Ok(Self(file))
    }

    /// A digest of the last bytes before `offset`, which tells a log from one that replaced it.
    pub fn mark(&mut self, offset: u64) -> Result<[u8; 32], Error> {
        let (start, mut bytes) = (offset.saturating_sub(512), Vec::new());
        self.0.seek(SeekFrom::Start(start))?;
        (&self.0).take(offset - start).read_to_end(&mut bytes)?;
        Ok(Sha256::digest(bytes).into())
    }

    /// Shows `seen` each key and index from `offset` on, and returns where the log ends. A line
    /// that a crash left unfinished is cut off: its signature was never released.
    pub fn replay(
        &mut self,
        mut offset: u64,
        seen: &mut dyn FnMut(Fingerprint, u64) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        self.0.seek(SeekFrom::Start(offset))?;
        let (mut reader, mut line) = (BufReader::new(&self.0), Vec::new());
        loop {
            line.clear();
            if (&mut reader).take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(offset);
            }
            let (is_last, is_ended) = (reader.fill_buf()?.is_empty(), line.ends_with(b"\n"));
            match parse(&line) {
                Ok(found) => found.map_or(Ok(()), |(key, index)| seen(key, index))?,
                Err(_) if is_last && is_torn(&line) => {
                    return Ok(step(|| self.0.set_len(offset)).map(|()| offset)?);
                }
                Err(why) => {
                    return Err(Error::State(format!(
                        "the line at byte {offset} of the journal {why}; nothing is signed until \
                         it is mended"
                    )));
                }
            }
            offset += line.len() as u64;
            if is_last && !is_ended {
                return Ok(step(|| (&self.0).write_all(b"\n")).map(|()| offset + 1)?);
            }
        }
    }

    /// Adds a line durably, and returns where the log then ends.
    pub fn append(&mut self, entry: &Entry<'_>) -> Result<u64, Error> {
        let written = Written {
            key: entry.key.to_string(),
            index: entry.index,
            file: entry.file.map(|name| name.chars().take(MAX_NAME).collect()),
            time: humantime::format_rfc3339_seconds(SystemTime::now().max(UNIX_EPOCH)).to_string(),
            version: VERSION,
        };
        let line = serde_json::to_string(&written).expect("text and numbers") + "\n";
        let start = self.0.seek(SeekFrom::End(0))?;
        step(|| self.0.write_all(line.as_bytes()))?;
        step(|| self.0.sync_data())?;
        Ok(start + line.len() as u64)
    }
}

/// The key and the index of a line, if it has them.
fn parse(line: &[u8]) -> Result<Option<(Fingerprint, u64)>, &'static str> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let parsed: Parsed = serde_json::from_slice(line).map_err(|_| "is not an entry")?;
    if parsed.version > VERSION {
        return Err("is from a later hbsig");
    }
    let key = parsed.key.parse().map_err(|_| "has no fingerprint as its key")?;
    Ok(parsed.index.map(|index| (key, index)))
}

/// Whether a line is the start of an entry, or one with the zeros that a power cut can leave.
fn is_torn(line: &[u8]) -> bool {
    let starts_as_entry = line.iter().zip(br#"{"key":""#).all(|(&a, &b)| a == b || a == 0);
    starts_as_entry && (line.contains(&0) || !line.ends_with(b"\n"))
}

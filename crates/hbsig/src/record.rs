//! The record of a key's indices, which its state and its journal both hold.
//!
//! Either file has two copies of it, in different disk blocks, so that a torn write spoils one at
//! most. It is changed in place under a lock on the file itself: a rename would part it from its
//! hard links, and leave two states.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::disk::{Draft, Locked, Role, step};
use crate::error::{About, Error};
use crate::mac::{Authenticator, TAG_BYTES};

pub(crate) const MAGIC: &[u8] = b"HBSIG STATE\0";
const VERSION: u8 = 2;
const COPY_BYTES: usize = 4096;
pub(crate) const FILE_BYTES: usize = 2 * COPY_BYTES;
/// A copy of version 1 has the magic, the version, three integers and the tag.
const COPY_BYTES_1: usize = MAGIC.len() + 1 + 3 * 8 + TAG_BYTES;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    /// It signs only after a claim.
    #[default]
    Unclaimed,
    /// The journal that it names has it too.
    Paired,
    /// It is on its way to the journal that it names. The journal that it leaves keeps this record.
    Moving,
    /// It is of version 1, and is paired at its first use.
    #[serde(skip)]
    Version1,
}

/// The indices `first..next` are spent, and `next..end` are not.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub status: Status,
    /// A random number, drawn whenever a state and a journal are paired.
    pub pairing: u64,
    /// How often it has changed.
    pub changes: u64,
    pub set: String,
    /// Which key file it belongs to.
    pub owner: u64,
    /// How many splits lie between the new key and this part of it.
    pub splits: u64,
    pub first: u64,
    pub next: u64,
    pub end: u64,
    /// The named journal, or none for the default one.
    pub journal: Option<PathBuf>,
}

impl Record {
    /// What tells the parts of one key apart. Indices are split off from the top, so a part is
    /// greater than the one that it came from.
    pub fn part(&self) -> (u64, u64) {
        (self.first, self.splits)
    }

    /// Gives up every index outside `next..end`.
    pub fn narrow(&mut self, next: u64, end: u64) {
        self.end = self.end.min(end).max(self.first);
        self.next = self.next.max(next).min(self.end);
    }

    /// The record that follows this one.
    pub fn changed(self) -> Self {
        Self { changes: self.changes + 1, ..self }
    }

    /// Whether version 1 marked it as refused, which wiped its numbers.
    pub fn is_wiped(&self) -> bool {
        self.first == u64::MAX
    }

    fn encode(&self, seal: &Seal) -> Result<Vec<u8>, Error> {
        let json = serde_json::to_vec(self).ok().filter(|json| json.len() < 4000);
        let cause = "the path of a journal must be UTF-8, and have under 3,500 bytes";
        let mut copy = [MAGIC, &[VERSION], &json.ok_or_else(|| Error::refused(cause))?].concat();
        copy.resize(COPY_BYTES - TAG_BYTES, b' ');
        copy.extend(seal.of(&copy).finalize().into_bytes());
        Ok(copy)
    }

    fn decode(copy: &[u8], seal: &Seal) -> Option<Self> {
        let (&version, _) = copy.strip_prefix(MAGIC)?.split_first()?;
        let copy = copy.get(..if version == 1 { COPY_BYTES_1 } else { COPY_BYTES })?;
        let (body, tag) = copy.split_at(copy.len() - TAG_BYTES);
        seal.of(body).verify_slice(tag).ok()?;
        let fields = &body[MAGIC.len() + 1..];
        let record = match version {
            1 => {
                let [first, next, end] =
                    [0, 1, 2].map(|i| u64::from_be_bytes(fields.as_chunks().0[i]));
                Self { status: Status::Version1, first, next, end, ..Self::default() }
            }
            VERSION => serde_json::from_slice(fields).ok()?,
            _ => return None,
        };
        [record.first, record.next, record.end].is_sorted().then_some(record)
    }
}

/// What authenticates the records of one file.
#[derive(Clone)]
pub(crate) struct Seal {
    pub mac: Authenticator,
    /// It follows the body into the MAC.
    pub identity: Vec<u8>,
}

impl Seal {
    fn of(&self, body: &[u8]) -> Hmac<Sha256> {
        self.mac.of(body).chain_update(&self.identity)
    }

    /// A new file that holds `record`, under a temporary name.
    pub fn draft(&self, path: &Path, record: &Record) -> Result<Draft, Error> {
        Draft::with(path, Role::Secret, &record.encode(self)?.repeat(2))
    }

    /// Opens and locks a file, if it exists.
    pub fn open(self, path: &Path, write: bool) -> Result<Option<RecordFile>, Error> {
        let file = match File::options().read(true).write(write).open(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            other => other.and_then(|file| Locked::new(file, write)).about(path)?,
        };
        let mut bytes = Vec::with_capacity(FILE_BYTES + 1);
        (&*file).take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).about(path)?;
        let is_whole = [FILE_BYTES, COPY_BYTES + COPY_BYTES_1].contains(&bytes.len());
        let copy = |at| is_whole.then(|| Record::decode(&bytes[at..], &self))?;
        let copies = [0, COPY_BYTES].map(copy);
        Ok(Some(RecordFile { file, path: path.into(), seal: self, copies, len: bytes.len() }))
    }
}

/// A state, or an entry of a journal, that is open and locked.
pub(crate) struct RecordFile {
    file: Locked,
    pub path: PathBuf,
    seal: Seal,
    /// A copy that is spoilt is none.
    pub copies: [Option<Record>; 2],
    len: usize,
}

impl RecordFile {
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.copies.iter().flatten()
    }

    pub fn newest(&self) -> Option<&Record> {
        self.records().max_by_key(|record| record.changes)
    }

    /// Writes one copy.
    pub fn put(&mut self, copy: usize, record: &Record) -> Result<(), Error> {
        let (mut file, bytes) = (&*self.file, record.encode(&self.seal)?);
        if self.len != FILE_BYTES {
            step(|| file.set_len(FILE_BYTES as u64)).about(&self.path)?;
            self.len = FILE_BYTES;
        }
        file.seek(SeekFrom::Start((copy * COPY_BYTES) as u64)).about(&self.path)?;
        step(|| file.write_all(&bytes)).about(&self.path)?;
        self.copies[copy] = Some(record.clone());
        Ok(())
    }

    pub fn sync(&self) -> Result<(), Error> {
        step(|| self.file.sync_data()).about(&self.path)
    }

    /// Writes a record durably over the older copy. Successive records take turns.
    pub fn advance(&mut self, record: &Record) -> Result<(), Error> {
        self.put((record.changes % 2) as usize, record)?;
        self.sync()
    }

    /// Writes a record durably over both copies, whatever the file held.
    pub fn reset(&mut self, record: &Record) -> Result<(), Error> {
        let spoilt_first = if self.copies[1].is_none() { [1, 0] } else { [0, 1] };
        spoilt_first
            .into_iter()
            .try_for_each(|copy| self.put(copy, record).and_then(|()| self.sync()))
    }
}

/// Whether `contents` are a state or an entry of a journal, even one whose first copy is torn.
pub(crate) fn is_state(contents: &[u8]) -> bool {
    [0, COPY_BYTES].iter().any(|&at| contents.get(at..).is_some_and(|copy| copy.starts_with(MAGIC)))
}

//! The state in a file.
//!
//! The file holds two copies of one record, and is changed in place under a lock on the file
//! itself. Replacing it by a rename would part it from its hard links, and leave two states.
//! One copy is synced before the other is touched, and an index leaves only after both are. So a
//! torn write spoils one copy at most, and either copy alone is at least as far on as any index
//! that has left.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hbs_core::Error as SchemeError;
use hbs_core::state::Store;
use hmac::Mac;

use super::unused::{Origin, Unused};
use crate::disk::{self, Draft, Role, step};
use crate::error::{About, Error};
use crate::mac::{Authenticator, TAG_BYTES};

const MAGIC: &[u8] = b"HBSIG STATE\0";
const VERSION: u8 = 1;
/// The magic, the version, three integers and the tag.
const RECORD: usize = MAGIC.len() + 1 + 3 * 8 + TAG_BYTES;
/// The copies are in different disk blocks.
const COPIES: [usize; 2] = [0, 4096];
const FILE_BYTES: usize = COPIES[1] + RECORD;

const ADVICE: &str = "The key cannot sign without it, and an older copy would repeat signatures. \
                      Put back the very file that last signed, or make a new key";

/// How much of a key file's share of indices is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// Indices that have signed, or were reserved and lost.
    pub used: u64,
    /// Indices that can still sign.
    pub remaining: u64,
    /// The first of those.
    pub next: u64,
}

/// The indices `first..next` are spent, and `next..end` are not.
#[derive(Clone, Copy, PartialEq)]
struct Record {
    first: u64,
    next: u64,
    end: u64,
}

/// The record of a state that has gone backward. To a reader that knows nothing of this, it is the
/// state of a key with no indices.
const RETIRED: Record = Record { first: u64::MAX, next: u64::MAX, end: u64::MAX };

/// A state file that is open and locked.
struct Locked {
    file: File,
    record: Record,
    /// The order in which to write the copies. A spoilt one goes first, so that a good one stands.
    order: [usize; 2],
}

/// A state file, safe between threads and processes on a file system whose locks and syncs work.
#[derive(Clone)]
pub struct FileStore {
    path: PathBuf,
    mac: Authenticator,
}

impl FileStore {
    /// Writes a new state file. `secret`, such as the bytes of the secret key, authenticates it.
    pub fn create(path: impl AsRef<Path>, secret: &[u8], unused: Unused) -> Result<Self, Error> {
        let (store, mut named) = (Self::open(path, secret), None);
        let draft = store.draft(&unused.public_key, unused.range());
        let created = draft.and_then(|draft| draft.create_into(&mut named));
        match (created, named.map(disk::Unfinished::keep)) {
            (Ok(()), _) => Ok(store),
            (Err(cause), None) => Err(unused.put_back(cause)),
            (Err(cause), Some(())) => Err(unused.lose(cause)),
        }
    }

    /// The file of a new state with the indices of `range`, under a temporary name.
    pub(crate) fn draft(&self, public_key: &[u8], range: Range<u64>) -> Result<Draft, Error> {
        let record = Record { first: range.start, next: range.start, end: range.end };
        let record = self.encode(public_key, record);
        let contents = [&record[..], &[0; COPIES[1] - RECORD], &record].concat();
        Draft::with(&self.path, Role::Secret, &contents)
    }

    /// The store in an existing file, which is read and checked anew by every call.
    pub fn open(path: impl AsRef<Path>, secret: &[u8]) -> Self {
        Self { path: path.as_ref().into(), mac: Authenticator::new(MAGIC, &[secret]) }
    }

    /// Reads the state.
    pub fn usage(&self, public_key: &[u8]) -> Result<Usage, Error> {
        let Record { first, next, end } = self.lock(public_key, false).about(&self.path)?.record;
        Ok(Usage { used: next - first, remaining: end - next, next })
    }

    /// The indices that `split_off` would take now.
    pub(crate) fn last_unused(&self, public_key: &[u8], count: u64) -> Result<Range<u64>, Error> {
        self.lock(public_key, true).and_then(|state| last(state.record, count)).about(&self.path)
    }

    /// Takes out the last `count` unused indices, durably.
    pub fn split_off(&self, public_key: &[u8], count: u64) -> Result<Unused, Error> {
        let state = self.lock(public_key, true).about(&self.path)?;
        let (before, range) = (state.record, last(state.record, count).about(&self.path)?);
        let Err(cause) = self.write(&state, public_key, Record { end: range.start, ..before })
        else {
            return Ok(Unused::new(public_key.to_vec(), range, Some(Box::new(self.clone()))));
        };
        // The lock is still held, so nobody has seen whatever part of the change was written.
        let restored = self.read(state.file, public_key).and_then(|state| {
            _ = self.write(&state, public_key, before);
            Ok(self.read(state.file, public_key)?.record == before)
        });
        Err(if restored.unwrap_or(false) { cause } else { cause.losing(count) })
    }

    /// Lets `change` edit the record under the lock, and stores it if it differs.
    fn change<T>(
        &self,
        public_key: &[u8],
        change: impl FnOnce(&mut Record) -> T,
    ) -> Result<T, Error> {
        let state = self.lock(public_key, true).about(&self.path)?;
        let mut record = state.record;
        let result = change(&mut record);
        if record != state.record {
            self.write(&state, public_key, record)?;
        }
        Ok(result)
    }

    fn write(&self, state: &Locked, public_key: &[u8], record: Record) -> Result<(), Error> {
        let (mut file, record) = (&state.file, self.encode(public_key, record));
        for at in state.order {
            file.seek(SeekFrom::Start(at as u64)).about(&self.path)?;
            step(|| file.write_all(&record)).about(&self.path)?;
            step(|| file.sync_data()).about(&self.path)?;
        }
        Ok(())
    }

    fn lock(&self, public_key: &[u8], write: bool) -> Result<Locked, Error> {
        let file = match File::options().read(true).write(write).open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(unusable("missing")),
            other => other?,
        };
        disk::lock(&file, write)?;
        self.read(file, public_key)
    }

    fn read(&self, mut file: File, public_key: &[u8]) -> Result<Locked, Error> {
        let mut bytes = Vec::with_capacity(FILE_BYTES + 1);
        file.rewind()?;
        (&file).take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let copies = if bytes.len() == FILE_BYTES {
            COPIES.map(|at| self.decode(public_key, &bytes[at..][..RECORD]))
        } else {
            [None; 2]
        };
        let (record, order) = match copies {
            _ if copies.contains(&Some(RETIRED)) => return Err(SchemeError::RolledBack.into()),
            [Some(a), Some(b)] => {
                let end = a.end.min(b.end);
                let next = a.next.max(b.next).min(end);
                (Record { first: a.first.min(next), next, end }, COPIES)
            }
            [None, Some(record)] => (record, COPIES),
            [Some(record), None] => (record, [COPIES[1], COPIES[0]]),
            [None, None] => {
                return Err(unusable(match bytes.strip_prefix(MAGIC) {
                    Some([version, ..]) if *version > VERSION => "damaged, or from a later hbsig",
                    _ if bytes.len() == FILE_BYTES => "damaged, or another key file's",
                    _ => "damaged",
                }));
            }
        };
        Ok(Locked { file, record, order })
    }

    fn encode(&self, public_key: &[u8], Record { first, next, end }: Record) -> Vec<u8> {
        let numbers = [first, next, end].map(u64::to_be_bytes);
        let body = [MAGIC, &[VERSION], numbers.as_flattened()].concat();
        [&body[..], &self.mac.of(&body).chain_update(public_key).finalize().into_bytes()].concat()
    }

    fn decode(&self, public_key: &[u8], record: &[u8]) -> Option<Record> {
        let (body, tag) = record.split_at(RECORD - TAG_BYTES);
        self.mac.of(body).chain_update(public_key).verify_slice(tag).ok()?;
        let numbers = body.strip_prefix(MAGIC)?.strip_prefix(&[VERSION])?.as_chunks().0;
        let [first, next, end] = [0, 1, 2].map(|i| u64::from_be_bytes(numbers[i]));
        (first <= next && next <= end).then_some(Record { first, next, end })
    }
}

fn unusable(what: &str) -> Error {
    Error::State(format!("the signing state is {what}. {ADVICE}"))
}

/// The last `count` unused indices.
fn last(record: Record, count: u64) -> Result<Range<u64>, Error> {
    let remaining = record.end - record.next;
    if count == 0 || count > remaining {
        return Err(Error::refused(format!("cannot move {count} indices: {remaining} are unused")));
    }
    Ok(record.end - count..record.end)
}

/// Whether `contents` are a state, even one whose first copy is torn.
pub(crate) fn is_state(contents: &[u8]) -> bool {
    COPIES.iter().any(|&at| contents.get(at..).is_some_and(|copy| copy.starts_with(MAGIC)))
}

impl Store for FileStore {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, SchemeError> {
        let reserved = self.change(public_key, |record| {
            let start = record.next;
            record.next += count.min(record.end - start);
            start..record.next
        });
        reserved.map_err(Error::of_store)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, SchemeError> {
        Ok(self.usage(public_key).map_err(Error::of_store)?.remaining)
    }

    fn retire(&mut self, public_key: &[u8]) -> Result<(), SchemeError> {
        match self.change(public_key, |record| *record = RETIRED).map_err(Error::of_store) {
            Err(SchemeError::RolledBack) => Ok(()),
            other => other,
        }
    }

    fn take_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, SchemeError> {
        let answer = self.change(public_key, |record| {
            let is_latest = record.next == unused.end && record.first <= unused.start;
            if is_latest {
                record.next = unused.start.min(unused.end);
            } else if record.next < unused.end {
                return Err(SchemeError::RolledBack);
            }
            Ok(is_latest)
        });
        answer.map_err(Error::of_store)?
    }
}

impl Origin for FileStore {
    fn put_back(&self, public_key: &[u8], range: Range<u64>) -> bool {
        // If more has been split off since, a state of one range cannot hold these again.
        let rejoin = |record: &mut Record| {
            let adjoins = record.end == range.start;
            if adjoins {
                record.end = range.end;
            }
            adjoins
        };
        self.change(public_key, rejoin).unwrap_or(false)
    }

    fn retire(&self, public_key: &[u8]) {
        _ = Store::retire(&mut self.clone(), public_key);
    }
}

impl std::fmt::Debug for FileStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FileStore").field("path", &self.path).finish_non_exhaustive()
    }
}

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

use hmac::Mac;

use super::{Store, Unused};
use crate::Error;
use crate::disk::{Access, Draft, step};
use crate::error::About;
use crate::mac::{Authenticator, TAG_BYTES};

pub(crate) const MAGIC: &[u8] = b"HBSIG STATE\0";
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
#[derive(Clone, Copy)]
struct Record {
    first: u64,
    next: u64,
    end: u64,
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
        let store = Self::open(path, secret);
        let Range { start, end } = unused.range;
        let record = store.encode(&unused.public_key, Record { first: start, next: start, end });
        let contents = [&record[..], &[0; COPIES[1] - RECORD], &record].concat();
        Draft::with(&store.path, Access::Private, &contents)?.create()?;
        Ok(store)
    }

    /// The store in an existing file, which is read and checked anew by every call.
    pub fn open(path: impl AsRef<Path>, secret: &[u8]) -> Self {
        Self { path: path.as_ref().into(), mac: Authenticator::new(MAGIC, &[secret]) }
    }

    /// Reads the state.
    pub fn usage(&self, public_key: &[u8]) -> Result<Usage, Error> {
        let (_, Record { first, next, end }, _) = self.lock(public_key, false).about(&self.path)?;
        Ok(Usage { used: next - first, remaining: end - next, next })
    }

    /// Takes out the last `count` unused indices, durably.
    pub fn split_off(&self, public_key: &[u8], count: u64) -> Result<Unused, Error> {
        self.change(public_key, |record| {
            let remaining = record.end - record.next;
            if count == 0 || count > remaining {
                let cause = format!("cannot move {count} indices: {remaining} are unused");
                return Err(Error::refused(cause));
            }
            record.end -= count;
            Ok(Unused::new(public_key.to_vec(), record.end..record.end + count))
        })
    }

    fn change<T>(
        &self,
        public_key: &[u8],
        change: impl FnOnce(&mut Record) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut file, mut record, order) = self.lock(public_key, true).about(&self.path)?;
        let result = change(&mut record).about(&self.path)?;
        let record = self.encode(public_key, record);
        for at in order {
            file.seek(SeekFrom::Start(at as u64)).about(&self.path)?;
            step(|| file.write_all(&record)).about(&self.path)?;
            step(|| file.sync_data()).about(&self.path)?;
        }
        Ok(result)
    }

    /// The locked file, its record, and the order in which to write the copies.
    fn lock(&self, public_key: &[u8], write: bool) -> Result<(File, Record, [usize; 2]), Error> {
        let state = |what: &str| Error::State(format!("the signing state is {what}. {ADVICE}"));
        let file = match File::options().read(true).write(write).open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(state("missing")),
            other => other?,
        };
        if write { file.lock() } else { file.lock_shared() }?;
        let mut bytes = Vec::with_capacity(FILE_BYTES + 1);
        (&file).take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let copies = if bytes.len() == FILE_BYTES {
            COPIES.map(|at| self.decode(public_key, &bytes[at..][..RECORD]))
        } else {
            [None; 2]
        };
        // A spoilt copy is written first, so that a good one always stands.
        match copies {
            [Some(a), Some(b)] => {
                let end = a.end.min(b.end);
                let next = a.next.max(b.next).min(end);
                Ok((file, Record { first: a.first.min(next), next, end }, COPIES))
            }
            [None, Some(record)] => Ok((file, record, COPIES)),
            [Some(record), None] => Ok((file, record, [COPIES[1], COPIES[0]])),
            [None, None] => Err(match bytes.strip_prefix(MAGIC) {
                Some([version, ..]) if *version > VERSION => {
                    state("damaged, or from a later hbsig")
                }
                _ if bytes.len() == FILE_BYTES => state("damaged, or another key file's"),
                _ => state("damaged"),
            }),
        }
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

impl Store for FileStore {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, hbs_core::Error> {
        let reserved = self.change(public_key, |record| {
            let start = record.next;
            record.next += count.min(record.end - start);
            Ok(start..record.next)
        });
        reserved.map_err(Error::of_store)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, hbs_core::Error> {
        Ok(self.usage(public_key).map_err(Error::of_store)?.remaining)
    }
}

impl std::fmt::Debug for FileStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FileStore").field("path", &self.path).finish_non_exhaustive()
    }
}

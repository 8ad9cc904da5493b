//! The state in a file, which gives indices only while its journal agrees with it.
//!
//! A change goes to one copy in the state, then to the journal, and then to the other copy. So
//! whenever it is cut short, one of the two copies is the journal's record; and a state of which
//! neither is, has been put back or overtaken by a copy. The journal's write is what counts, and
//! is made under its lock, so that of any number of copies only one gets an index.

mod pairing;
mod refusal;

use std::ops::Range;
use std::path::{Path, PathBuf};

use hbs_core::Error as SchemeError;
use hbs_core::state::Store;
use hmac::Mac;

use self::refusal::Refusal;
use super::unused::{Origin, Unused};
use crate::error::{About, Error, ErrorKind};
use crate::fingerprint::Fingerprint;
use crate::journal::{self, SeedId};
use crate::mac::Authenticator;
use crate::record::{MAGIC, Record, RecordFile, Seal, Status};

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
    /// Whether the key is refused until it is claimed. The numbers are then only the state's word.
    pub needs_claim: bool,
}

impl Usage {
    fn of(&Record { first, next, end, .. }: &Record, needs_claim: bool) -> Self {
        Self { used: next - first, remaining: end - next, next, needs_claim }
    }
}

/// What a key by name can tell its store.
#[derive(Clone)]
pub(crate) struct KeyFacts {
    pub seed: SeedId,
    /// Two keys of one seed must have the same.
    pub set: String,
    pub capacity: u64,
    /// What a journal of version 1 knew the key by.
    pub fingerprint: Option<Fingerprint>,
}

/// A state file with its journal, safe between threads and processes on a file system whose locks
/// and syncs work. [`KeyFile`](crate::KeyFile) has one; make your own for a typed key.
#[derive(Clone)]
pub struct FileStore {
    path: PathBuf,
    mac: Authenticator,
    /// The journal that the caller names.
    named: Option<PathBuf>,
    pub(crate) facts: Option<KeyFacts>,
    /// The pairing that the last reservation was made under, and where that ended.
    reserved: Option<(u64, u64)>,
}

/// A state and the journal's entry that agrees with it, both locked.
struct Agreed {
    state: RecordFile,
    /// A state of version 1 has none yet.
    entry: Option<RecordFile>,
    /// What both hold.
    shared: Record,
    /// The same, less whatever a change that was cut short was about to give out.
    record: Record,
}

impl FileStore {
    /// Writes a new state file, and pairs it with the journal of its source, or else the default
    /// one. `secret`, such as the bytes of the secret key, authenticates both.
    pub fn create(path: impl AsRef<Path>, secret: &[u8], unused: Unused) -> Result<Self, Error> {
        let (store, mut files) = (Self::open(path, secret), Vec::new());
        let mut state = None;
        let created =
            store.draft(&unused, &mut files).and_then(|draft| draft.create_into(&mut state));
        let was_named =
            state.map(|state| crate::disk::Unfinished::keep_all(files.drain(..).chain([state])));
        drop(files);
        match (created, was_named) {
            (Ok(()), _) => Ok(store),
            (Err(cause), None) => Err(unused.put_back(cause)),
            (Err(cause), Some(())) => Err(unused.lose(cause)),
        }
    }

    /// The store in an existing file, which is read and checked anew by every call.
    pub fn open(path: impl AsRef<Path>, secret: &[u8]) -> Self {
        let mac = Authenticator::new(MAGIC, &[secret]);
        Self { path: path.as_ref().into(), mac, named: None, facts: None, reserved: None }
    }

    /// As [`Settings::journal`](crate::Settings::journal), but nothing is logged.
    #[must_use]
    pub fn journal(self, folder: impl Into<PathBuf>) -> Self {
        Self { named: Some(folder.into()), ..self }
    }

    /// Reads the state. This changes nothing, and works for a key that needs a claim too.
    pub fn usage(&self, public_key: &[u8]) -> Result<Usage, Error> {
        let state = self.read(public_key, false)?;
        let own = state.newest().cloned().map(|record| cautious(record, &state));
        match self.agree(state, public_key, false) {
            Ok(agreed) => Ok(Usage::of(&agreed.record, false)),
            Err(error) if matches!(error.kind(), ErrorKind::State | ErrorKind::RolledBack) => {
                own.filter(|own| !own.is_wiped()).map(|own| Usage::of(&own, true)).ok_or(error)
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn journal_folder(&self, public_key: &[u8]) -> Result<PathBuf, Error> {
        let state = self.read(public_key, false)?;
        journal::folder(state.newest().and_then(|record| record.journal.as_deref()))
    }

    /// Fails where a reservation would. Otherwise gives the usage, and the named journal.
    pub(crate) fn check(&self, public_key: &[u8]) -> Result<(Usage, Option<PathBuf>), Error> {
        let Agreed { record, .. } = self.lock(public_key)?;
        Ok((Usage::of(&record, false), record.journal))
    }

    /// The indices that `split_off` would take now.
    pub(crate) fn last_unused(&self, public_key: &[u8], count: u64) -> Result<Range<u64>, Error> {
        last(&self.lock(public_key)?.record, count).about(&self.path)
    }

    /// Takes out the last `count` unused indices, durably.
    pub fn split_off(&self, public_key: &[u8], count: u64) -> Result<Unused, Error> {
        let mut agreed = self.lock(public_key)?;
        let before = agreed.record.clone();
        let range = last(&before, count).about(&self.path)?;
        let Err(cause) = agreed.commit(Record { end: range.start, ..before.clone() }) else {
            let unused = Unused::new(public_key.to_vec(), range, Some(Box::new(self.clone())));
            return Ok(Unused { splits: before.splits + 1, journal: before.journal, ..unused });
        };
        // The locks are still held, so nobody has seen whatever part of the change was written.
        _ = agreed.commit(before.clone());
        drop(agreed);
        let is_kept = self.lock(public_key).is_ok_and(|now| now.record.end == before.end);
        Err(if is_kept { cause } else { cause.losing(count) })
    }

    /// Lets `change` edit the record under the locks, and stores it if it differs.
    fn change<T>(
        &self,
        public_key: &[u8],
        change: impl FnOnce(&mut Record) -> T,
    ) -> Result<T, Error> {
        let mut agreed = self.lock(public_key)?;
        let mut record = agreed.record.clone();
        let result = change(&mut record);
        if record != agreed.record {
            agreed.commit(record)?;
        }
        Ok(result)
    }

    /// The state and its entry, ready for a change. A pairing that needs no claim is made first.
    fn lock(&self, public_key: &[u8]) -> Result<Agreed, Error> {
        let agreed = self.agree(self.read(public_key, true)?, public_key, true)?;
        let Record { status, ref journal, first, end, .. } = agreed.shared;
        let is_settled = match status {
            Status::Paired => journal.is_some() || self.named.is_none(),
            // It has given everything to a spare, which a journal could not tell from it.
            Status::Version1 => first == end,
            _ => false,
        };
        if is_settled {
            return Ok(agreed);
        }
        let Agreed { mut state, entry, shared, .. } = agreed;
        drop(entry);
        self.pair(&mut state, public_key, shared, None).about(&self.path)?;
        drop(state);
        self.agree(self.read(public_key, true)?, public_key, true)
    }

    /// The state, of which at least one copy is whole.
    fn read(&self, public_key: &[u8], write: bool) -> Result<RecordFile, Error> {
        match self.seal(public_key).open(&self.path, write)? {
            Some(state) if state.newest().is_some() => Ok(state),
            Some(_) => Err(Refusal::DamagedState).about(&self.path),
            None => Err(Refusal::NoState).about(&self.path),
        }
    }

    /// Finds the copy of the state that its journal holds too.
    fn agree(&self, state: RecordFile, public_key: &[u8], write: bool) -> Result<Agreed, Error> {
        if state.records().any(Record::is_wiped) {
            return Err(Refusal::Marked).about(&self.path);
        }
        let mut copies = Vec::from_iter(state.records().cloned());
        copies.sort_by_key(|copy| std::cmp::Reverse(copy.changes));
        copies.dedup();
        let mut refusal = None;
        for shared in copies {
            match self.entry_of(&shared, &state, public_key, write) {
                Ok((entry, journal)) => {
                    let record = cautious(Record { journal, ..shared.clone() }, &state);
                    return Ok(Agreed { state, entry, shared, record });
                }
                Err(error) => refusal = Some(error),
            }
        }
        Err(refusal.expect("a state has a whole copy")).about(&self.path)
    }

    /// The entry that holds `copy`, and where the named journal is now.
    fn entry_of(
        &self,
        copy: &Record,
        state: &RecordFile,
        public_key: &[u8],
        write: bool,
    ) -> Result<(Option<RecordFile>, Option<PathBuf>), Error> {
        let mut named = match copy.status {
            Status::Version1 => return Ok((None, None)),
            Status::Unclaimed => return Err(Refusal::Unclaimed.into()),
            Status::Moving => None,
            Status::Paired => copy.journal.clone(),
        };
        let (facts, mut folder) = (self.facts(public_key), journal::folder(named.as_deref())?);
        let open = |folder: &Path| facts.seed.open(folder, &pairing::name(copy), write);
        let mut entry = open(&folder)?;
        if let Some(given) = self.named.as_ref().filter(|_| named.is_some())
            && let given = given.canonicalize().unwrap_or_else(|_| given.clone())
            && given != folder
        {
            // A journal can be moved, but not doubled.
            if entry.is_some() {
                return Err(Refusal::NotItsJournal { folder, given }.into());
            }
            entry = open(&given)?;
            if entry.is_some() {
                (named, folder) = (Some(given.clone()), given);
            }
        }
        let Some(entry) = entry else { return Err(Refusal::NoEntry(folder).into()) };
        // Only a change that was cut short can have torn a copy, and the state shows such a change.
        let may_be_torn = state.copies[0] != state.copies[1];
        let Some(held) = entry.newest().filter(|_| may_be_torn || entry.records().count() == 2)
        else {
            return Err(Refusal::DamagedEntry(folder).into());
        };
        let refusal = if held.set != facts.set {
            Refusal::OtherSet(held.set.clone())
        } else if held == copy {
            return Ok((Some(entry), named.or(copy.journal.clone())));
        } else if held.pairing != copy.pairing {
            Refusal::TakenOver(folder)
        } else if held.changes < copy.changes {
            Refusal::OldJournal(folder)
        } else {
            Refusal::OldState { folder, next: held.next }
        };
        Err(refusal.into())
    }

    fn seal(&self, public_key: &[u8]) -> Seal {
        Seal { mac: self.mac.clone(), identity: public_key.to_vec() }
    }

    /// Where no key has told them, the secret stands for the seed.
    fn facts(&self, public_key: &[u8]) -> KeyFacts {
        self.facts.clone().unwrap_or_else(|| KeyFacts {
            seed: SeedId::new(&[self.mac.of(public_key).finalize().as_bytes()]),
            set: String::new(),
            capacity: u64::MAX,
            fingerprint: None,
        })
    }
}

impl Agreed {
    /// Makes `record` the one that both hold, with one sync of each file.
    fn commit(&mut self, record: Record) -> Result<(), Error> {
        let entry = self.entry.as_mut().expect("a state with indices has been paired");
        let record = record.changed();
        if self.state.copies[0] != self.state.copies[1] {
            // A signer may have died before its own sync.
            entry.sync()?;
        }
        write_around(&mut self.state, &self.shared, &record, || entry.advance(&record))?;
        (self.shared, self.record) = (record.clone(), record);
        Ok(())
    }
}

/// Replaces `old` in the state, and has `in_journal` do the same between the two copies.
///
/// The second copy is not synced. It is the first that the next change writes, so the other stands
/// meanwhile.
fn write_around(
    state: &mut RecordFile,
    old: &Record,
    new: &Record,
    in_journal: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    let stale = state.copies.iter().position(|copy| copy.as_ref() != Some(old));
    let first = stale.unwrap_or((new.changes % 2) as usize);
    state.put(first, new)?;
    state.sync()?;
    in_journal()?;
    state.put(1 - first, new)
}

/// `record`, with only the indices that both copies of the state call unused.
fn cautious(mut record: Record, state: &RecordFile) -> Record {
    for copy in state.records().filter(|copy| !copy.is_wiped()) {
        record.narrow(copy.next, copy.end);
    }
    record
}

/// The last `count` unused indices.
fn last(record: &Record, count: u64) -> Result<Range<u64>, Error> {
    let remaining = record.end - record.next;
    if count == 0 || count > remaining {
        return Err(Error::refused(format!("cannot move {count} indices: {remaining} are unused")));
    }
    Ok(record.end - count..record.end)
}

impl Store for FileStore {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, SchemeError> {
        let reserved = self.change(public_key, |record| {
            let start = record.next;
            record.next += count.min(record.end - start);
            (record.pairing, start..record.next)
        });
        let (pairing, range) = reserved.map_err(Error::of_store)?;
        self.reserved =
            self.reserved.filter(|&(_, end)| end > range.end).or(Some((pairing, range.end)));
        Ok(range)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, SchemeError> {
        Ok(self.check(public_key).map_err(Error::of_store)?.0.remaining)
    }

    /// A signer saw both files go back. The journal alone moves on, so no copy agrees with it.
    fn retire(&mut self, public_key: &[u8]) -> Result<(), SchemeError> {
        let reached = self.reserved.map_or(0, |(_, end)| end);
        self.disown(public_key, |record| record.narrow(reached, u64::MAX)).map_err(Error::of_store)
    }

    fn take_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, SchemeError> {
        let answer = self.change(public_key, |record| {
            // A claim since then may have set `next` for reasons of its own.
            let is_latest = self.reserved == Some((record.pairing, record.next))
                && record.next == unused.end
                && record.first <= unused.start;
            if is_latest {
                record.next = unused.start.min(unused.end);
            } else if record.next < unused.end {
                return Err(SchemeError::RolledBack);
            }
            Ok(is_latest)
        });
        let is_taken = answer.map_err(Error::of_store)??;
        self.reserved.take_if(|_| is_taken);
        Ok(is_taken)
    }
}

impl FileStore {
    /// Tells the journal alone what the state should have known, so that the key needs a claim.
    fn disown(&self, public_key: &[u8], learn: impl FnOnce(&mut Record)) -> Result<(), Error> {
        match self.lock(public_key) {
            Ok(Agreed { entry: Some(mut entry), mut record, .. }) => {
                learn(&mut record);
                entry.advance(&record.changed())
            }
            Err(error) if error.kind() != ErrorKind::RolledBack => Err(error),
            _ => Ok(()),
        }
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

    fn retire(&self, public_key: &[u8], given: &[Range<u64>]) {
        _ = self.disown(public_key, |record| {
            let first = record.first;
            given
                .iter()
                .filter(|range| range.end > first)
                .for_each(|range| record.narrow(0, range.start));
        });
    }
}

impl std::fmt::Debug for FileStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FileStore").field("path", &self.path).finish_non_exhaustive()
    }
}

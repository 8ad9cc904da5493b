//! Giving a state its journal: when it is new, when it moves to a named one, and by a claim.
//!
//! Every journal that can be found is asked. The default one keeps a record of where each key has
//! gone, so on one machine that is all of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hbs_core::internal::from_system;
use hmac::Mac;

use super::refusal::Refusal;
use super::{FileStore, KeyFacts, Usage, cautious, write_around};
use crate::conceal::quote_path;
use crate::disk::{Draft, Unfinished};
use crate::error::{About, Error};
use crate::journal::{self, version_1};
use crate::record::{Record, RecordFile, Status};
use crate::store::Unused;

/// The name of the entry for the part of a key that `record` is about.
pub(super) fn name(record: &Record) -> String {
    format!("{}-{}", record.first, record.splits)
}

/// An entry of the key's seed, as it was when the journals were searched.
struct Found {
    folder: PathBuf,
    part: Option<(u64, u64)>,
    /// It is none if the entry is damaged.
    record: Option<Record>,
}

impl FileStore {
    /// The file of a new state, under a temporary name. Its entry, unless it needs a claim, is made
    /// now and added to `files`.
    pub(crate) fn draft(
        &self,
        unused: &Unused,
        files: &mut Vec<Unfinished>,
    ) -> Result<Draft, Error> {
        let (facts, range) = (self.facts(&unused.public_key), unused.range());
        let mut record = Record {
            set: facts.set.clone(),
            owner: self.owner(),
            splits: unused.splits,
            first: unused.first,
            next: range.start,
            end: range.end,
            journal: unused.journal.clone().or(self.named.clone()),
            ..Record::default()
        };
        if unused.needs_claim {
            search(&facts, [record.journal.as_deref()])?;
        }
        if !unused.needs_claim || record.journal.is_some() {
            record.journal = journal::make(record.journal.as_deref())?;
        }
        if !unused.needs_claim {
            (record.status, record.pairing) = (Status::Paired, random()?);
            let folder = journal::folder(record.journal.as_deref())?;
            files.push(facts.seed.create(&folder, &name(&record), &record)?);
        }
        self.seal(&unused.public_key).draft(&self.path, &record)
    }

    /// As [`KeyFile::claim`](crate::KeyFile::claim).
    pub fn claim(&self, public_key: &[u8], from: u64) -> Result<Usage, Error> {
        let facts = self.facts(public_key);
        let entries = || search(&facts, [self.named.as_deref()]);
        let records = || Ok::<_, Error>(entries()?.into_iter().filter_map(|found| found.record));
        if !self.path.try_exists().about(&self.path)? {
            // Only a journal can say which part of the key this file had.
            let own = records()?.find(|record| record.owner == self.owner());
            let cause = "the signing state is missing, and no journal here knows which indices \
                         this key file had. Put back any copy of its state and claim again, or go \
                         on with a spare";
            let own = own.ok_or_else(|| Error::State(cause.into())).about(&self.path)?;
            let record = Record { status: Status::Unclaimed, ..own };
            self.seal(public_key).draft(&self.path, &record)?.create()?.keep();
        }
        let mut state = self.read(public_key, true)?;
        let mut known = state.newest().expect("it has a whole copy").clone();
        if known.is_wiped() {
            let ends = records()?.map(|record| record.end).filter(|&end| end <= from);
            let first = ends.max().unwrap_or(0);
            known = Record { first, next: first, end: facts.capacity, ..known };
        }
        let record = self.pair(&mut state, public_key, known, Some(from)).about(&self.path)?;
        Ok(Usage::of(&record, false))
    }

    /// Pairs the state, which holds `known`. A claim goes on from an index, past all that journals
    /// know. With no claim, they must know nothing that the state does not.
    pub(super) fn pair(
        &self,
        state: &mut RecordFile,
        public_key: &[u8],
        mut known: Record,
        claim: Option<u64>,
    ) -> Result<Record, Error> {
        let (facts, name) = (self.facts(public_key), name(&known));
        let found = search(&facts, [self.named.as_deref(), known.journal.as_deref()])?;
        let own = found.iter().filter(|found| found.part == Some(known.part()));
        // The locks are taken in order, so that two claims cannot wait for each other.
        let mut entries = Vec::new();
        for folder in BTreeSet::from_iter(own.map(|found| &found.folder)) {
            entries.extend(facts.seed.open(folder, &name, true)?.map(|entry| (folder, entry)));
        }

        let stated = cautious(known.clone(), state);
        let (mut record, mut last) = (stated.clone(), state.newest().expect("it is whole").clone());
        for (folder, entry) in &entries {
            if claim.is_none() && entry.newest() != Some(&known) {
                return Err(Refusal::TakenOver(folder.into()).into());
            }
            if let Some(held) = entry.newest() {
                record.narrow(held.next, held.end);
                last = std::cmp::max_by_key(last, held.clone(), |record| record.changes);
            }
        }
        // Away from the machine that has its named journal, a claim takes the default one.
        let named = match known.status {
            Status::Moving if claim.is_none() => known.journal.clone(),
            _ => self.named.clone().or(last.journal.filter(|folder| folder.is_dir())),
        };
        let folder = journal::folder(named.as_deref())?;
        keep_to_its_part(&mut record, &found, &facts)?;
        if let Some((key, folder)) = facts.fingerprint.zip(named.as_ref()) {
            let (seen, is_damaged) = version_1::seen(folder, key)?;
            if is_damaged && claim.is_none() {
                return Err(Refusal::DamagedEntry(folder.into()).into());
            }
            let highest = seen.range(record.first..record.end).next_back();
            record.narrow(highest.map_or(0, |index| index + 1), u64::MAX);
        }
        match claim {
            None if record != stated => {
                return Err(Refusal::OldState { folder, next: record.next }.into());
            }
            None if known.status == Status::Moving && !folder.is_dir() => {
                return Err(Refusal::NoEntry(folder).into());
            }
            Some(from) if from.max(record.next) >= record.end => {
                return Err(Error::refused(format!(
                    "this key file has no unused index from {from} on: its own end before {}. Go \
                     on with a spare or a new key",
                    record.end
                )));
            }
            _ => record.narrow(claim.unwrap_or(0), u64::MAX),
        }

        let journal = journal::make(named.as_deref())?;
        let folder = journal::folder(journal.as_deref())?.canonicalize().about(&folder)?;
        let (set, owner) = (facts.set.clone(), self.owner());
        record = Record { set, owner, journal, changes: last.changes, ..record };
        let leaving = Record { status: Status::Moving, pairing: random()?, ..record }.changed();
        for (_, entry) in &mut entries {
            match (claim, known.status) {
                (Some(_), _) => entry.reset(&leaving)?,
                // The state records the move too, so that it can be finished after a crash.
                (None, Status::Paired) => {
                    write_around(state, &known, &leaving, || entry.advance(&leaving))?;
                    known = leaving.clone();
                }
                (None, _) => {}
            }
        }
        let record =
            Record { status: Status::Paired, pairing: random()?, ..leaving.clone() }.changed();
        write_around(state, &known, &record, || {
            match entries.iter_mut().find(|(place, _)| **place == folder) {
                Some((_, entry)) => entry.reset(&record),
                None => facts.seed.create(&folder, &name, &record).map(Unfinished::keep),
            }
        })?;
        state.sync()?;
        if record.journal.is_some() {
            // This fails if the default journal has an entry already, or if there is no home.
            let default = journal::make(None).and(journal::folder(None));
            _ = default
                .and_then(|folder| facts.seed.create(&folder, &name, &leaving))
                .map(Unfinished::keep);
        }
        Ok(record)
    }

    fn owner(&self) -> u64 {
        u64::from_be_bytes(self.mac.of(b"owner").finalize().into_bytes().as_chunks().0[0])
    }
}

/// The entries of a seed in the default journal, in these named ones, and in all that they lead to.
/// A seed that is known under another set is refused.
fn search<const K: usize>(
    facts: &KeyFacts,
    named: [Option<&Path>; K],
) -> Result<Vec<Found>, Error> {
    let mut folders = Vec::from_iter(named.into_iter().flatten().map(PathBuf::from));
    folders.extend(journal::folder(None));
    let (mut searched, mut found) = (BTreeSet::new(), Vec::new());
    while let Some(folder) = folders.pop() {
        let Some(folder) = folder.canonicalize().ok().filter(|real| searched.insert(real.clone()))
        else {
            continue;
        };
        for name in facts.seed.names(&folder)? {
            let entry = facts.seed.open(&folder, &name, false)?;
            let record = entry.and_then(|entry| entry.newest().cloned());
            if let Some(other) = record.as_ref().filter(|record| record.set != facts.set) {
                return Err(Refusal::OtherSet(other.set.clone()).into());
            }
            folders.extend(record.as_ref().and_then(|record| record.journal.clone()));
            let numbers = name.split_once('-');
            let part =
                numbers.and_then(|(first, splits)| first.parse().ok().zip(splits.parse().ok()));
            found.push(Found { folder: folder.clone(), part, record });
        }
    }
    Ok(found)
}

/// Takes from `record` what is known to have been split off, and refuses what another part holds.
fn keep_to_its_part(record: &mut Record, found: &[Found], facts: &KeyFacts) -> Result<(), Error> {
    for Found { folder, part, record: other } in found {
        match (*part, other) {
            (Some(part @ (first, _)), _) if part > record.part() => record.narrow(0, first),
            (Some(part), Some(other @ Record { status: Status::Paired, .. }))
                if part < record.part() && other.end > record.first =>
            {
                return Err(Error::State(format!(
                    "another key file of this seed holds these indices, as {} says; it may be from \
                     before the split. Sign with that one, or claim its newer state first",
                    quote_path(&facts.seed.entry(folder, &name(other)))
                )));
            }
            _ => {}
        }
    }
    Ok(())
}

/// It has 53 bits, which any reader of JSON keeps.
fn random() -> Result<u64, Error> {
    let mut bytes = [0; 8];
    from_system(&mut bytes)?;
    Ok(u64::from_be_bytes(bytes) >> 11)
}

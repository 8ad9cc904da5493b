//! A named journal as the witness of a store that is not a file.
//!
//! For each deposit it keeps the span from the first index that it saw to the last, and a store
//! that offers one within that again has gone backward.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use hbs_core::Error as SchemeError;

use super::{KeyFacts, Store};
use crate::error::{About, Error, WAY_ON};
use crate::journal::{Log, version_1};
use crate::record::{Record, RecordFile};

/// What one journal knows of the indices that other stores gave to one key.
pub(crate) struct Witness {
    folder: PathBuf,
    facts: KeyFacts,
    seen_by_version_1: BTreeSet<u64>,
}

impl Witness {
    pub fn new(folder: PathBuf, facts: KeyFacts) -> Result<Self, Error> {
        let seen = facts.fingerprint.map(|key| version_1::seen(&folder, key)).transpose()?;
        Ok(Self { seen_by_version_1: seen.unwrap_or_default().0, folder, facts })
    }

    fn entry(&self, deposit: u64) -> Result<Option<(RecordFile, Record)>, Error> {
        let Some(entry) = self.facts.seed.open(&self.folder, &name(deposit), true)? else {
            return Ok(None);
        };
        let damaged = || Error::State(format!("this entry is damaged; delete it. {WAY_ON}"));
        let span = entry.newest().cloned().ok_or_else(damaged).about(&entry.path)?;
        Ok(Some((entry, span)))
    }

    /// The end of what it has seen within `range` of a deposit, if it has seen any of that.
    pub fn reached(&self, deposit: u64, range: Range<u64>) -> Result<Option<u64>, Error> {
        let span = self.entry(deposit)?.map(|(_, span)| span.first..span.next);
        let span = span.filter(|span| span.start.max(range.start) < span.end.min(range.end));
        let old = self.seen_by_version_1.range(range).next_back().map(|index| index + 1);
        Ok(span.map(|span| span.end).max(old))
    }

    fn record(&self, deposit: u64, range: Range<u64>) -> Result<(), Error> {
        if self.reached(deposit, range.clone())?.is_some() {
            return Err(SchemeError::RolledBack.into());
        }
        let (set, next, end) =
            (self.facts.set.clone(), range.end, self.facts.capacity.max(range.end));
        match self.entry(deposit)? {
            // Indices below the span are of another store, which numbers its deposits too.
            Some((_, span)) if next <= span.first => Ok(()),
            Some((mut entry, span)) => entry.advance(&Record { next, end, ..span }.changed()),
            None => {
                let span = Record { set, first: range.start, next, end, ..Record::default() };
                self.facts.seed.create(&self.folder, &name(deposit), &span).map(|file| file.keep())
            }
        }
    }

    /// Forgets indices that were reserved last, and have signed nothing.
    fn forget(&self, deposit: u64, unused: &Range<u64>) -> Result<(), Error> {
        match self.entry(deposit)? {
            Some((mut entry, span)) if span.next == unused.end && !unused.is_empty() => {
                entry.advance(&Record { next: unused.start.max(span.first), ..span }.changed())
            }
            _ => Ok(()),
        }
    }
}

fn name(deposit: u64) -> String {
    format!("deposit-{deposit}")
}

/// A store with its witness. The lock of the log has signers tell the witness in order.
pub(crate) struct Watched<S>(pub S, pub Witness);

impl<S: Store> Store for Watched<S> {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, SchemeError> {
        let _turn = Log::lock(&self.1.folder).map_err(Error::of_store)?;
        let range = self.0.reserve(public_key, count)?;
        if !range.is_empty() {
            self.1.record(self.0.deposit_number(), range.clone()).map_err(Error::of_store)?;
        }
        Ok(range)
    }

    fn take_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, SchemeError> {
        let _turn = Log::lock(&self.1.folder).map_err(Error::of_store)?;
        self.1.forget(self.0.deposit_number(), &unused).map_err(Error::of_store)?;
        self.0.take_back(public_key, unused)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, SchemeError> {
        self.0.remaining(public_key)
    }

    fn retire(&mut self, public_key: &[u8]) -> Result<(), SchemeError> {
        self.0.retire(public_key)
    }

    fn deposit_number(&self) -> u64 {
        self.0.deposit_number()
    }
}

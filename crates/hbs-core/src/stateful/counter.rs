//! From a store's ranges to single indices.

use alloc::vec::Vec;
use core::ops::{DerefMut, Range};

use super::process::Process;
use super::store::Store;
use crate::error::Error;

/// The right to sign once. It cannot be cloned, and only a `Counter` makes one.
#[derive(Debug)]
pub struct Index(u64);

impl Index {
    /// The number of the one-time key.
    pub fn get(&self) -> u64 {
        self.0
    }
}

/// Hands out the indices of one key, each once.
pub struct Counter<S> {
    store: S,
    public_key: Vec<u8>,
    capacity: u64,
    /// How many indices to reserve at a time.
    pub block: u64,
    /// The indices that are durably reserved and not yet handed out. Within one deposit, the store
    /// has no business with any index below their end.
    held: Range<u64>,
    /// The [`Store::deposit_number`] that `held` came from.
    deposit: u64,
    /// Indices that were handed out and have come back.
    unspent: Vec<Index>,
    holder: Process,
    rolled_back: bool,
    /// Whether the store has been told of that. Telling it again would undo a later claim.
    recorded: bool,
}

impl<S: Store> Counter<S> {
    /// The key has the indices below `capacity`.
    pub fn new(store: S, public_key: &[u8], capacity: u64) -> Self {
        Self {
            store,
            public_key: public_key.to_vec(),
            capacity,
            block: 1,
            held: 0..0,
            deposit: 0,
            unspent: Vec::new(),
            holder: Process::current(),
            rolled_back: false,
            recorded: false,
        }
    }

    /// The next index.
    pub fn take(&mut self) -> Result<Index, Error> {
        self.check()?;
        if let Some(index) = self.unspent.pop() {
            return Ok(index);
        }
        if self.held.is_empty() {
            self.reserve()?;
        }
        self.held.next().map(Index).ok_or(Error::Exhausted)
    }

    fn reserve(&mut self) -> Result<(), Error> {
        let reserved = self.store.reserve(&self.public_key, self.block.max(1));
        let range = self.check_answer(reserved)?;
        if range.is_empty() || range.start >= self.capacity {
            return Err(Error::Exhausted);
        }
        let deposit = self.store.deposit_number();
        if (deposit, range.start) < (self.deposit, self.held.end) {
            return Err(self.retire());
        }
        self.held = range.start..range.end.min(self.capacity);
        (self.deposit, self.holder) = (deposit, Process::current());
        Ok(())
    }

    /// Takes back an index that has signed nothing.
    pub fn give_back(&mut self, index: Index) {
        self.unspent.push(index);
    }

    /// What the store has left, and what is reserved here.
    pub fn remaining(&mut self) -> Result<u64, Error> {
        self.check()?;
        let stored = self.store.remaining(&self.public_key);
        Ok(self.check_answer(stored)?.saturating_add(self.reserved()).min(self.capacity))
    }

    /// Offers the store the indices that are reserved here, and returns how many it did not take.
    /// Those are lost, as all of them may be after an error.
    pub fn release(&mut self) -> Result<u64, Error> {
        self.check()?;
        let reserved = self.reserved();
        let mut unused = core::mem::take(&mut self.held);
        self.unspent.sort_unstable_by_key(Index::get);
        while self.unspent.pop_if(|index| index.0 + 1 == unused.start).is_some() {
            unused.start -= 1;
        }
        self.unspent.clear();
        if unused.end == 0 {
            return Ok(reserved);
        }
        let offered = unused.end - unused.start;
        let taken = self.store.take_back(&self.public_key, unused);
        Ok(if self.check_answer(taken)? { reserved - offered } else { reserved })
    }

    /// Refuses from now on, and has the store do so too, because the state has gone backward.
    fn retire(&mut self) -> Error {
        self.rolled_back = true;
        // The rollback matters more than a failure to record it, and each later call tries again.
        self.recorded = self.recorded || self.store.retire(&self.public_key).is_ok();
        Error::RolledBack
    }

    /// Passes on an answer of the store, and remembers it if it tells of a rollback.
    fn check_answer<T>(&mut self, answer: Result<T, Error>) -> Result<T, Error> {
        if matches!(answer, Err(Error::RolledBack)) { Err(self.retire()) } else { answer }
    }

    fn reserved(&self) -> u64 {
        self.held.end - self.held.start + self.unspent.len() as u64
    }

    fn check(&mut self) -> Result<(), Error> {
        if self.rolled_back {
            return Err(self.retire());
        }
        if self.reserved() > 0 { self.holder.check() } else { Ok(()) }
    }
}

/// A mutex, or where there are no threads to share with, a cell.
pub struct Lock<T>(
    #[cfg(feature = "std")] std::sync::Mutex<T>,
    #[cfg(not(feature = "std"))] core::cell::RefCell<T>,
);

impl<T> Lock<T> {
    /// Guards `value`.
    pub fn new(value: T) -> Self {
        Self(value.into())
    }

    /// Waits for the value. A panic under the lock may have left it half changed, so every later
    /// call is an error.
    pub fn lock(&self) -> Result<impl DerefMut<Target = T>, Error> {
        #[cfg(feature = "std")]
        let guard = self.0.lock();
        #[cfg(not(feature = "std"))]
        let guard = self.0.try_borrow_mut();
        guard.map_err(|_| Error::Store("the signer was interrupted; load the key again".into()))
    }
}

//! From a store's ranges to single indices.

use alloc::vec::Vec;
use core::ops::{DerefMut, Range};

use super::Store;
use crate::Error;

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
    /// Durably reserved, and not yet handed out. Its end never goes down.
    held: Range<u64>,
    unspent: Vec<Index>,
}

impl<S: Store> Counter<S> {
    /// The key has the indices below `capacity`.
    pub fn new(store: S, public_key: &[u8], capacity: u64) -> Self {
        let public_key = public_key.to_vec();
        Self { store, public_key, capacity, block: 1, held: 0..0, unspent: Vec::new() }
    }

    /// The next index.
    pub fn take(&mut self) -> Result<Index, Error> {
        if let Some(index) = self.unspent.pop() {
            return Ok(index);
        }
        if self.held.is_empty() {
            let range = self.store.reserve(&self.public_key, self.block.max(1))?;
            if range.is_empty() || range.start >= self.capacity {
                return Err(Error::Exhausted);
            }
            if range.start < self.held.end {
                let cause = "the signing state has gone backward, as after restoring a backup; \
                             stop using this key";
                return Err(Error::Store(cause.into()));
            }
            self.held = range.start..range.end.min(self.capacity);
        }
        self.held.next().map(Index).ok_or(Error::Exhausted)
    }

    /// Takes back an index that has signed nothing.
    pub fn give_back(&mut self, index: Index) {
        self.unspent.push(index);
    }

    /// What the store has left, and what is reserved here.
    pub fn remaining(&mut self) -> Result<u64, Error> {
        let here = self.held.end - self.held.start + self.unspent.len() as u64;
        Ok(self.store.remaining(&self.public_key)?.saturating_add(here).min(self.capacity))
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

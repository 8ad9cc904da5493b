//! A signer that counts, so that no key signs beyond its capacity.
//!
//! A count never enters a signature, and one that is lost only wastes a little of the budget.

use alloc::vec::Vec;
use core::fmt;

use hbs_core::internal::{Counter, Lock};
use hbs_core::state::Store;
use hbs_core::{Error, Message, Options};

use crate::hashes::Domain;
use crate::key::SecretKey;
use crate::params::STRENGTH;

pub fn check_budget(key: &SecretKey, budget: u64) -> Result<(), Error> {
    key.limits.check_strength(|| budget <= key.params().capacity(STRENGTH))
}

/// A key that stops at its budget, with [`Error::Exhausted`].
///
/// The store hands out the counts from 0 up to the budget, and knows the key by its
/// [`store_id`](SecretKey::store_id). A message that cannot be read takes no count.
pub struct BudgetedSigner<S> {
    key: SecretKey,
    counter: Lock<Counter<S>>,
}

impl<S: Store> BudgetedSigner<S> {
    /// The budget is the capacity at 256 bits.
    pub fn new(key: SecretKey, store: S) -> Self {
        let counter = Counter::new(store, &key.store_id(), key.params().capacity(STRENGTH));
        Self { key, counter: Lock::new(counter) }
    }

    /// A budget above the capacity at 256 bits is [`Error::Insecure`], unless the key's limits
    /// allow that.
    pub fn with_budget(key: SecretKey, store: S, budget: u64) -> Result<Self, Error> {
        check_budget(&key, budget)?;
        Ok(Self { counter: Lock::new(Counter::new(store, &key.store_id(), budget)), key })
    }

    /// Reserves `count` signatures with each call of the store. Those still unused when the signer
    /// is dropped, or the process dies, are lost.
    #[must_use]
    pub fn reserve_blocks(self, count: u64) -> Self {
        if let Ok(mut counter) = self.counter.lock() {
            counter.block = count;
        }
        self
    }

    /// How many more signatures the store allows.
    pub fn remaining(&self) -> Result<u64, Error> {
        self.counter.lock()?.remaining()
    }

    /// Signs a message of any size, once the store has counted it.
    pub fn sign(&self, mut message: impl Message, options: &Options<'_>) -> Result<Vec<u8>, Error> {
        Ok(self.sign_counted(&mut message, options)?.0)
    }

    /// `sign`, which also returns the count that the signature took.
    pub fn sign_counted(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
    ) -> Result<(Vec<u8>, u64), Error> {
        options.check_bare()?;
        let request = self.key.request(Domain::Message, message)?;
        self.key.make_ready()?;
        let count = self.counter.lock()?.take()?;
        match self.key.answer(&[], &request) {
            Ok(signature) => Ok((signature, count.get())),
            Err(error) => {
                self.counter.lock()?.give_back(count);
                Err(error)
            }
        }
    }

    /// Calls `then` on what hands out the counts.
    pub fn with_counter<T>(&self, then: impl FnOnce(&mut Counter<S>) -> T) -> Result<T, Error> {
        Ok(then(&mut *self.counter.lock()?))
    }
}

impl<S> fmt::Debug for BudgetedSigner<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BudgetedSigner").field("key", &self.key).finish_non_exhaustive()
    }
}

//! The memory of which one-time keys are spent.
//!
//! A stateful key that signs twice with one index lets others forge. So a signer never counts by
//! itself: it asks a [`Store`], and uses an index only after the store has made its loss durable.
//! The crate `hbsig` has stores for files and for PostgreSQL.

use alloc::boxed::Box;
use core::ops::Range;

use crate::error::Error;

/// The unused indices of one key.
pub trait Store {
    /// Takes between 1 and `count` of the lowest unused indices, or none if none are left.
    ///
    /// When this returns, no later call may return any of them again unless they are
    /// [taken back](Self::take_back), whatever happens: in this process or another, after a crash
    /// or a power cut. If in doubt, waste them. A store that belongs to another key than
    /// `public_key` returns an error.
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, Error>;

    /// How many indices are left.
    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, Error>;

    /// Records durably that the state has gone backward, so that every later call, in any process,
    /// fails with [`Error::RolledBack`] until a person has said where the key goes on.
    ///
    /// By default nothing is recorded, and only the signer that noticed stays refused.
    fn retire(&mut self, public_key: &[u8]) -> Result<(), Error> {
        _ = public_key;
        Ok(())
    }

    /// Takes back `unused`, the end of the last range that `reserve` gave this caller, and says
    /// whether it did. It must not if any index has been reserved since. The range may be empty.
    ///
    /// A store that finds itself behind the end of the range returns [`Error::RolledBack`]. By
    /// default nothing is taken back.
    fn take_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, Error> {
        _ = (public_key, unused);
        Ok(false)
    }

    /// For a store that can be topped up: which deposit the last reservation came from, counted
    /// in the order in which they are used.
    ///
    /// A signer takes an index below one that it has had for a rollback, unless this has gone up.
    fn deposit_number(&self) -> u64 {
        0
    }
}

impl<S: Store + ?Sized> Store for Box<S> {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, Error> {
        (**self).reserve(public_key, count)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, Error> {
        (**self).remaining(public_key)
    }

    fn retire(&mut self, public_key: &[u8]) -> Result<(), Error> {
        (**self).retire(public_key)
    }

    fn take_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, Error> {
        (**self).take_back(public_key, unused)
    }

    fn deposit_number(&self) -> u64 {
        (**self).deposit_number()
    }
}

/// Calls that make it easy to use an index twice.
pub mod hazmat {
    use super::{Error, Range, Store};
    use crate::stateful::process::Process;

    /// A store that forgets. It suits tests, benchmarks, and keys that never outlive the process.
    ///
    /// Once it has handed out an index, it refuses in a forked child.
    #[derive(Debug)]
    pub struct MemoryStore {
        unused: Range<u64>,
        holder: Option<Process>,
    }

    impl MemoryStore {
        /// Hands out `unused`. **You** promise that none of them has signed, or ever will
        /// elsewhere.
        pub fn new(unused: Range<u64>) -> Self {
            Self { unused: unused.start..unused.end.max(unused.start), holder: None }
        }
    }

    impl Store for MemoryStore {
        fn reserve(&mut self, _: &[u8], count: u64) -> Result<Range<u64>, Error> {
            self.holder.get_or_insert_with(Process::current).check()?;
            let start = self.unused.start;
            self.unused.start += count.min(self.unused.end - start);
            Ok(start..self.unused.start)
        }

        fn remaining(&mut self, _: &[u8]) -> Result<u64, Error> {
            Ok(self.unused.end - self.unused.start)
        }
    }
}

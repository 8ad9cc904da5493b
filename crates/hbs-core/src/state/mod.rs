//! The memory of which one-time keys are spent.
//!
//! A stateful key that signs twice with one index lets others forge. So a signer never counts by
//! itself: it asks a [`Store`], and uses an index only after the store has made its loss durable.
//! The crate `hbsig` has stores for files and for PostgreSQL.

pub(crate) mod counter;

use alloc::boxed::Box;
use core::ops::Range;

use crate::Error;

/// The unused indices of one key.
pub trait Store {
    /// Takes between 1 and `count` of the lowest unused indices, or none if none are left.
    ///
    /// When this returns, no later call may return any of them again, whatever happens: in this
    /// process or another, after a crash or a power cut. If in doubt, waste them. A store that
    /// belongs to another key than `public_key` returns an error.
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, Error>;

    /// How many indices are left.
    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, Error>;
}

impl<S: Store + ?Sized> Store for Box<S> {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, Error> {
        (**self).reserve(public_key, count)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, Error> {
        (**self).remaining(public_key)
    }
}

/// Calls that make it easy to use an index twice.
pub mod hazmat {
    use super::{Error, Range, Store};

    /// A store that forgets. It suits tests, benchmarks, and keys that never outlive the process.
    #[derive(Debug)]
    pub struct MemoryStore(Range<u64>);

    impl MemoryStore {
        /// Hands out `unused`. **You** promise that none of them has signed, or ever will
        /// elsewhere.
        pub fn new(unused: Range<u64>) -> Self {
            Self(unused.start..unused.end.max(unused.start))
        }
    }

    impl Store for MemoryStore {
        fn reserve(&mut self, _: &[u8], count: u64) -> Result<Range<u64>, Error> {
            let start = self.0.start;
            self.0.start += count.min(self.0.end - start);
            Ok(start..self.0.start)
        }

        fn remaining(&mut self, _: &[u8]) -> Result<u64, Error> {
            Ok(self.0.end - self.0.start)
        }
    }
}

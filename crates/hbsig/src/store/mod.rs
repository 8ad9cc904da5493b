//! Where stateful keys keep their unused indices.
//!
//! An index that signs twice lets others forge. These stores survive crashes, power cuts and
//! rivals in other processes. **No store survives going back in time:** a restored backup or
//! snapshot, a copied state file, or fail-over to a replica that lags. To have a spare, move
//! indices to it with [`KeyFile::split`](crate::KeyFile::split).

pub(crate) mod file;
#[cfg(feature = "postgres")]
mod postgres;

use std::ops::Range;

pub use file::{FileStore, Usage};
pub use hbs_core::state::Store;

#[cfg(feature = "postgres")]
pub use self::postgres::PostgresStore;
#[cfg(feature = "postgres")]
pub use ::postgres as client;

/// Indices of one key that no store holds. It cannot be cloned, and making a store consumes it.
///
/// It comes from [`SecretKey::take_indices`](crate::SecretKey::take_indices) or
/// [`KeyFile::take_indices`](crate::KeyFile::take_indices).
#[derive(Debug)]
#[must_use = "indices that are not put in a store are lost"]
pub struct Unused {
    public_key: Vec<u8>,
    range: Range<u64>,
}

impl Unused {
    pub(crate) fn new(public_key: Vec<u8>, range: Range<u64>) -> Self {
        Self { public_key, range: range.start..range.end.max(range.start) }
    }

    /// The indices.
    pub fn range(&self) -> Range<u64> {
        self.range.clone()
    }
}

/// Calls that make it easy to use an index twice.
pub mod hazmat {
    pub use hbs_core::state::hazmat::MemoryStore;

    use super::{Range, Unused};

    /// Declares `range` unused, for a typed key with this `VerifyingKey::as_bytes`. **You** promise
    /// that none of it has signed, or is in any other store.
    pub fn assume_unused(public_key: &[u8], range: Range<u64>) -> Unused {
        Unused::new(public_key.to_vec(), range)
    }
}

//! Where stateful keys keep their unused indices.
//!
//! An index that signs twice lets others forge. These stores survive crashes, power cuts and other
//! processes that sign at the same time. **No store survives going back in time:** a restored
//! backup or snapshot, a copied state file, or fail-over to a replica that lags. A
//! [journal](crate::Settings::journal) that is kept elsewhere catches those. To have a spare, move
//! indices to it with [`KeyFile::split`](crate::KeyFile::split).

pub(crate) mod file;
#[cfg(feature = "postgres")]
mod postgres;
mod unused;

pub use file::{FileStore, Usage};
pub use hbs_core::state::Store;
pub(crate) use unused::Origin;
pub use unused::Unused;

#[cfg(feature = "postgres")]
pub use self::postgres::PostgresStore;
#[cfg(feature = "postgres")]
pub use ::postgres as client;

/// Calls that make it easy to use an index twice.
pub mod hazmat {
    use std::ops::Range;

    pub use hbs_core::state::hazmat::MemoryStore;

    use super::unused::Unused;

    /// Declares `range` unused, for a typed key with this `VerifyingKey::as_bytes`. **You** promise
    /// that none of it has signed, or is in any other store.
    pub fn assume_unused(public_key: &[u8], range: Range<u64>) -> Unused {
        Unused::new(public_key.to_vec(), range, None)
    }
}

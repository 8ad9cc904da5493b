//! Where stateful keys keep their unused indices.
//!
//! An index that signs twice lets others forge. These stores survive crashes, power cuts and other
//! processes that sign at the same time. They also notice a restored backup, a copy or a promoted
//! replica, and then give no index until the key is [claimed](crate::KeyFile::claim). To have a
//! spare, move indices to it with [`KeyFile::split`](crate::KeyFile::split).

mod file;
#[cfg(feature = "postgres")]
mod postgres;
mod unused;
mod watched;

pub use file::{FileStore, Usage};
pub use hbs_core::state::Store;
pub(crate) use unused::Origin;
pub use unused::Unused;
pub(crate) use {
    file::KeyFacts,
    watched::{Watched, Witness},
};

#[cfg(feature = "postgres")]
pub use self::postgres::PostgresStore;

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

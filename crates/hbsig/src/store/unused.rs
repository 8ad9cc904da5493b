//! Indices on their way from one store to another.

use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;

use crate::error::Error;

/// Where some indices were taken from.
pub(crate) trait Origin: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Takes back indices that have reached no other store, and says whether it could.
    fn put_back(&self, public_key: &[u8], range: Range<u64>) -> bool;

    /// Refuses until it is claimed, because it still holds indices that it has `given` out before.
    #[cfg_attr(not(feature = "postgres"), allow(dead_code))]
    fn retire(&self, public_key: &[u8], given: &[Range<u64>]);
}

/// Indices of one key that no store holds. It cannot be cloned, and making a store consumes it. If
/// that fails, and the store certainly does not have them, they go back to where they came from.
///
/// It comes from [`SecretKey::take_indices`](crate::SecretKey::take_indices) or
/// [`KeyFile::take_indices`](crate::KeyFile::take_indices).
#[must_use = "indices that are not put in a store are lost"]
pub struct Unused {
    pub(crate) public_key: Vec<u8>,
    pub(super) range: Range<u64>,
    pub(super) origin: Option<Box<dyn Origin>>,
    /// Where their part of the key starts. The indices from there up to them are spent.
    pub(super) first: u64,
    /// How many splits lie between the new key and these indices.
    pub(super) splits: u64,
    /// The named journal of their source.
    pub(super) journal: Option<PathBuf>,
    /// Whether they are those of a given seed, which may have signed.
    pub(crate) needs_claim: bool,
}

impl Unused {
    pub(crate) fn new(
        public_key: Vec<u8>,
        range: Range<u64>,
        origin: Option<Box<dyn Origin>>,
    ) -> Self {
        let range = range.start..range.end.max(range.start);
        Self {
            public_key,
            first: range.start,
            range,
            origin,
            splits: 0,
            journal: None,
            needs_claim: false,
        }
    }

    /// The indices.
    pub fn range(&self) -> Range<u64> {
        self.range.clone()
    }

    pub(crate) fn within(self, usable: Range<u64>) -> Self {
        Self { range: self.range.start.max(usable.start)..self.range.end.min(usable.end), ..self }
    }

    /// Returns the indices to their origin after `cause` kept them from every other store.
    pub(crate) fn put_back(self, cause: Error) -> Error {
        match &self.origin {
            Some(origin) if !origin.put_back(&self.public_key, self.range()) => self.lose(cause),
            _ => cause,
        }
    }

    /// Gives the indices up, because after `cause` another store may have them.
    pub(crate) fn lose(self, cause: Error) -> Error {
        cause.losing(self.range.end - self.range.start)
    }
}

impl std::fmt::Debug for Unused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Unused").field("range", &self.range).finish_non_exhaustive()
    }
}

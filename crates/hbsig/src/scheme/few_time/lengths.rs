//! How many signatures a key makes, and what extension adds to each.

use hbss::Params;

/// The strength that every budget keeps.
pub(super) const BITS: u32 = 256;

/// The signature of an extendable key starts with its epoch.
pub(super) const EPOCH_BYTES: usize = 4;

/// The signatures of one key. An insecure set has no strength to keep, and is merely counted.
pub(super) fn budget(params: Params) -> u64 {
    if params.is_insecure() { 1 << 32 } else { params.capacity(BITS) }
}

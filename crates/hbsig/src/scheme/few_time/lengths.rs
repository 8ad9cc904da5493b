//! How long the signatures of a set are, and how many a key makes.

use hbss::{Params, Variant};

/// The strength that every budget keeps.
pub(super) const BITS: u32 = 256;

/// The signature of an extendable key starts with its epoch.
pub(super) const EPOCH_BYTES: usize = 4;

/// The signatures of one key. An insecure set has no strength to keep, and is merely counted.
pub(super) fn budget(params: Params) -> u64 {
    if params.is_insecure() { 1 << 32 } else { params.capacity(BITS) }
}

/// Whether a signature without an epoch can have `len` bytes.
pub(super) fn is_plain_length(params: Params, len: usize) -> bool {
    let longest = params.max_signature_bytes() as usize;
    match params.variant() {
        Variant::Multi => {
            (1..=longest).contains(&len) && len.is_multiple_of(params.hash() as usize)
        }
        _ => len == longest,
    }
}

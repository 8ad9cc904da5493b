//! A signature on its way through verification.

use crate::hash::address::Site;
use crate::system::scratch::with_scratch;

/// The longest message digest of any scheme.
pub(crate) const MAX_DIGEST: usize = 96;

/// A signature of the right length, whose message has been hashed.
///
/// Verification works on a batch of these. Each algorithm reads its part from the front of every
/// signature, and leaves the rest to the next.
#[derive(Clone, Copy)]
pub struct Parsed<'s> {
    /// The output of H_msg. A batch of XMSS^MT keeps the root that it has reached here.
    pub(crate) digest: [u8; MAX_DIGEST],
    /// The key pair that made the next part.
    pub(crate) site: Site,
    /// The parts that have not been read.
    pub(crate) rest: &'s [u8],
    /// The verdict, which `Verify::verify_internal` gives.
    pub(crate) valid: bool,
    /// How many levels of HSS have led to their roots.
    pub(crate) levels: usize,
}

impl<'s> Parsed<'s> {
    /// The verdict starts as failure.
    pub(crate) fn new(digest: [u8; MAX_DIGEST], site: Site, rest: &'s [u8]) -> Self {
        Self { digest, site, rest, valid: false, levels: 0 }
    }

    /// One part of a signature, by the key pair at `site`.
    pub(super) fn of_part(site: Site, part: &'s [u8]) -> Self {
        Self::new([0; MAX_DIGEST], site, part)
    }

    /// Takes the next `len` bytes.
    pub(crate) fn take(&mut self, len: usize) -> &'s [u8] {
        let part;
        (part, self.rest) = self.rest.split_at(len);
        part
    }
}

/// Calls `then` on `batch` and a row of its digests, which have `n` bytes.
pub(crate) fn with_digests<'s>(
    n: usize,
    batch: &mut [Parsed<'s>],
    then: &mut dyn FnMut(&mut [Parsed<'s>], &mut [u8]),
) {
    with_scratch(batch.len() * n, &mut |values| {
        for (value, parsed) in values.chunks_exact_mut(n).zip(&*batch) {
            value.copy_from_slice(&parsed.digest[..n]);
        }
        then(batch, values);
    });
}

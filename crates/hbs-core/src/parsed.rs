//! A signature on its way through verification.

use crate::address::Site;

/// The longest message digest of any scheme.
pub(crate) const MAX_DIGEST: usize = 96;

/// A signature of the right length, whose message has been hashed.
///
/// Verification works on a batch of these. Each algorithm reads its part from the front of every
/// signature, and leaves the rest to the next.
#[derive(Clone, Copy)]
pub struct Parsed<'s> {
    /// The output of H_msg.
    pub(crate) digest: [u8; MAX_DIGEST],
    /// The key pair that made the next part.
    pub(crate) site: Site,
    /// The parts that have not been read.
    pub(crate) rest: &'s [u8],
    /// The verdict, which is false until the root has been reached and compared.
    pub(crate) valid: bool,
}

impl<'s> Parsed<'s> {
    /// Takes the next `len` bytes.
    pub(crate) fn take(&mut self, len: usize) -> &'s [u8] {
        let part;
        (part, self.rest) = self.rest.split_at(len);
        part
    }
}

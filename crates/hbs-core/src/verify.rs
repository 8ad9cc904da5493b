//! Verification, of one signature or of many side by side.

use crate::address::Site;
use crate::{Compute, Error, Message, Options};

/// The longest message digest of any scheme.
pub(crate) const MAX_DIGEST: usize = 96;

/// A signature whose message has been hashed.
#[derive(Clone, Copy)]
pub struct Claim<'s> {
    /// What the bottom of the scheme signs.
    pub(crate) digest: [u8; MAX_DIGEST],
    /// The one-time key of the bottom layer.
    pub(crate) site: Site,
    /// The signature, from after its randomiser on.
    pub(crate) signature: &'s [u8],
    pub(crate) valid: bool,
}

/// The two halves of verification: the first reads the message, and the second fills lanes.
pub trait Verify: Sync {
    /// Checks the options and the length, and hashes the message.
    fn claim<'s>(
        &self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Claim<'s>, Error>;

    /// Decides each claim.
    fn decide(&self, compute: Compute, public_key: &[u8], claims: &mut [Claim<'_>]);
}

impl dyn Verify {
    /// Verifies one signature.
    pub fn verify(
        &self,
        (compute, public_key): (Compute, &[u8]),
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        let mut claims = [self.claim(public_key, message, signature, options)?];
        self.decide(compute, public_key, &mut claims);
        claims[0].valid.then_some(()).ok_or(Error::InvalidSignature)
    }

    /// Decides the claims that could be made, and answers for all in order.
    #[cfg(feature = "alloc")]
    pub fn decide_batch<'s, E: From<Error>>(
        &self,
        (compute, public_key): (Compute, &[u8]),
        attempts: impl Iterator<Item = Result<Claim<'s>, E>>,
    ) -> alloc::vec::Vec<Result<(), E>> {
        let mut claims = alloc::vec::Vec::new();
        let mut answers: alloc::vec::Vec<_> =
            attempts.map(|attempt| attempt.map(|claim| claims.push(claim))).collect();
        self.decide(compute, public_key, &mut claims);
        for (answer, claim) in answers.iter_mut().filter(|answer| answer.is_ok()).zip(claims) {
            *answer = claim.valid.then_some(()).ok_or(Error::InvalidSignature.into());
        }
        answers
    }
}

//! Verification under any scheme, of one signature or of many side by side.

use super::parsed::Parsed;
use super::plain::SignatureSource;
use crate::error::Error;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::system::compute::Compute;

/// What a plain verifier is asked about.
pub struct Signed<'a> {
    /// The raw key.
    pub public_key: &'a [u8],
    /// The message, which is read once.
    pub message: &'a mut dyn Message,
    /// The signature.
    pub signature: &'a mut dyn SignatureSource,
    /// The context and the pre-hash.
    pub options: &'a Options<'a>,
}

/// The plain verifier of one construction, for sets of the shape `S`.
pub type VerifyPlainly<S> = fn(&S, Signed<'_>) -> Result<(), Error>;

/// A scheme verifies in two halves: the first reads a message, and the second fills lanes.
pub trait Verify: Sync {
    /// Checks the options and the length of the signature, and hashes the message.
    fn parse<'s>(
        &self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Parsed<'s>, Error>;

    /// Whether a public key of the right length is one of this set.
    fn owns(&self, _public_key: &[u8]) -> bool {
        true
    }

    /// Gives each signature its verdict.
    fn verify_internal(&self, compute: Compute, public_key: &[u8], signatures: &mut [Parsed<'_>]);
}

/// Takes the name of a one-time key, in parts, and what that key wrote into a signature.
pub type OneTime<'a> = &'a mut dyn FnMut(&[&[u8]], &[u8]);

/// A public key with its scheme.
#[derive(Clone, Copy)]
pub struct Verifier<'a> {
    /// The scheme and its parameters.
    pub scheme: &'a dyn Verify,
    /// The kernels to use.
    pub compute: Compute,
    /// The raw key, which must have the length that the scheme gives.
    pub public_key: &'a [u8],
}

impl Verifier<'_> {
    /// Reads one message and its signature, for `verify_batch`.
    #[inline]
    pub fn parse<'s>(
        &self,
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Parsed<'s>, Error> {
        self.scheme.parse(self.public_key, message, signature, options)
    }

    /// Verifies one signature.
    #[inline]
    pub fn verify(
        &self,
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        let mut one = [self.parse(message, signature, options)?];
        self.scheme.verify_internal(self.compute, self.public_key, &mut one);
        one[0].valid.then_some(()).ok_or(Error::InvalidSignature)
    }

    /// Verifies the signatures that could be parsed, and answers for all in order.
    #[cfg(feature = "alloc")]
    pub fn verify_batch<'s, E: From<Error>>(
        &self,
        attempts: impl Iterator<Item = Result<Parsed<'s>, E>>,
    ) -> alloc::vec::Vec<Result<(), E>> {
        let mut batch = alloc::vec::Vec::new();
        let mut answers: alloc::vec::Vec<_> =
            attempts.map(|attempt| attempt.map(|parsed| batch.push(parsed))).collect();
        self.scheme.verify_internal(self.compute, self.public_key, &mut batch);
        for (answer, parsed) in answers.iter_mut().filter(|answer| answer.is_ok()).zip(batch) {
            *answer = parsed.valid.then_some(()).ok_or(Error::InvalidSignature.into());
        }
        answers
    }
}

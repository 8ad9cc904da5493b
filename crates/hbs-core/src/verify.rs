//! Verification, of one signature or of many side by side.

use core::fmt;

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

pub trait Sealed {}

/// A SPHINCS+ or XMSS set: [`Sphincs`](crate::sphincs::Sphincs), [`Xmss`](crate::xmss::Xmss) or
/// [`XmssMt`](crate::xmss::XmssMt).
pub trait ParameterSet: Sealed + 'static {
    /// The size of a seed.
    const SEED_BYTES: usize;
    /// The size of a public key.
    const PUBLIC_KEY_BYTES: usize;
    /// The size of a signature.
    const SIGNATURE_BYTES: usize;

    #[doc(hidden)]
    type Nodes<const K: usize>: Nodes;
    #[doc(hidden)]
    const VERIFIER: &'static dyn Verify;
}

/// Some hash values in a row.
pub trait Nodes: Copy + Eq + Send + Sync + Unpin + 'static {
    const ZERO: Self;
    fn bytes(&self) -> &[u8];
    fn bytes_mut(&mut self) -> &mut [u8];
}

impl<const N: usize, const K: usize> Nodes for [[u8; N]; K] {
    const ZERO: Self = [[0; N]; K];

    fn bytes(&self) -> &[u8] {
        self.as_flattened()
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        self.as_flattened_mut()
    }
}

/// A public key of the set `P`. It needs no allocator.
pub struct VerifyingKey<P: ParameterSet> {
    bytes: P::Nodes<2>,
    compute: Compute,
}

impl<P: ParameterSet> VerifyingKey<P> {
    /// Reads `PK.seed ‖ PK.root` of a SPHINCS+ set, or `root ‖ PUB_SEED` of an XMSS set.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("public key", P::PUBLIC_KEY_BYTES, bytes.len())?;
        let mut key = Self { bytes: Nodes::ZERO, compute: Compute::new() };
        key.bytes.bytes_mut().copy_from_slice(bytes);
        Ok(key)
    }

    /// What `from_bytes` reads.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.bytes()
    }

    /// The same key on other kernels.
    #[must_use]
    pub fn with_compute(self, compute: Compute) -> Self {
        Self { compute, ..self }
    }

    /// Verifies a signature of a message of any size.
    ///
    /// A signature of the wrong length is [`Error::InvalidSignature`], like any other bad one.
    pub fn verify_with(
        &self,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        P::VERIFIER.verify((self.compute, self.as_bytes()), &mut message, signature, options)
    }

    /// Verifies pairs of message and signature, and answers for each in order. This is faster than
    /// one at a time, because the parts that are serial in one signature run side by side.
    #[cfg(feature = "alloc")]
    pub fn verify_batch<'s, M: Message>(
        &self,
        signed: impl IntoIterator<Item = (M, &'s [u8])>,
        options: &Options<'_>,
    ) -> alloc::vec::Vec<Result<(), Error>> {
        let claims = signed.into_iter().map(|(mut message, signature)| {
            P::VERIFIER.claim(self.as_bytes(), &mut message, signature, options)
        });
        P::VERIFIER.decide_batch((self.compute, self.as_bytes()), claims)
    }
}

#[cfg(feature = "alloc")]
impl<P: ParameterSet> signature::Verifier<crate::Signature<P>> for VerifyingKey<P> {
    fn verify(&self, message: &[u8], signature: &crate::Signature<P>) -> signature::Result<()> {
        Ok(self.verify_with(message, signature.as_ref(), &Options::new())?)
    }
}

impl<P: ParameterSet> TryFrom<&[u8]> for VerifyingKey<P> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl<P: ParameterSet> AsRef<[u8]> for VerifyingKey<P> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<P: ParameterSet> Clone for VerifyingKey<P> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<P: ParameterSet> PartialEq for VerifyingKey<P> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl<P: ParameterSet> Eq for VerifyingKey<P> {}

impl<P: ParameterSet> fmt::Debug for VerifyingKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKey({:02x?})", self.as_bytes())
    }
}

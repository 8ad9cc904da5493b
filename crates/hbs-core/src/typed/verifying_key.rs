//! The typed public key.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::set::Nodes;
use super::set::ParameterSet;
use crate::error::Error;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::parts::plain::SignatureSource;
use crate::parts::verify::{Signed, Verifier};
use crate::system::compute::Compute;

/// A public key of the set `P`. It needs no allocator.
pub struct VerifyingKey<P: ParameterSet> {
    bytes: P::Nodes<2>,
    compute: Compute,
}

impl<P: ParameterSet> VerifyingKey<P> {
    /// Reads `PK.seed ‖ PK.root` of a SPHINCS+ set, `root ‖ PUB_SEED` of an XMSS set, or the HSS
    /// public key of RFC 8554, which starts with the number of levels. Where that is one, a key or a
    /// signature may also be *bare*, without its first four bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut key = Self { bytes: Nodes::ZERO, compute: Compute::new() };
        P::read_key(bytes, &mut key.bytes.bytes_mut()[..P::PUBLIC_KEY_BYTES])?;
        Ok(key)
    }

    /// What `from_bytes` reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes.bytes()[..P::PUBLIC_KEY_BYTES]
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
        // A microcontroller has no lanes to fill, and no room for the code that fills them.
        if cfg!(all(target_os = "none", target_pointer_width = "32")) {
            return self.verify_pieces(message, signature, options);
        }
        self.verifier().verify(&mut message, signature, options)
    }

    /// `verify_with` for a signature that need not be in memory. It is asked for a value at a time.
    ///
    /// This is the plain verifier, which has the least code and stack, and no vector instructions.
    ///
    /// ```
    /// use hbs_core::{Options, SignaturePieces, sphincs::SigningKey};
    ///
    /// let key = SigningKey::<hbs_standard::slh_dsa::Sha2_128f>::generate()?;
    /// let flash = key.sign_with(b"image", &Options::new())?;
    /// let signature = SignaturePieces::new(flash.as_bytes().len(), |offset, buffer| {
    ///     buffer.copy_from_slice(&flash.as_bytes()[offset..][..buffer.len()]);
    ///     true
    /// });
    /// key.verifying_key().verify_pieces(b"image", signature, &Options::new())?;
    /// # Ok::<(), hbs_core::Error>(())
    /// ```
    #[inline]
    pub fn verify_pieces(
        &self,
        mut message: impl Message,
        mut signature: impl SignatureSource,
        options: &Options<'_>,
    ) -> Result<(), Error> {
        let (message, signature) = (&mut message, &mut signature);
        P::verify_plainly(Signed { public_key: self.as_bytes(), message, signature, options })
    }

    /// Verifies pairs of message and signature, and answers for each in order. This is faster than
    /// one at a time, because the parts that are serial in one signature run side by side.
    #[cfg(feature = "alloc")]
    pub fn verify_batch<'s, M: Message>(
        &self,
        signed: impl IntoIterator<Item = (M, &'s [u8])>,
        options: &Options<'_>,
    ) -> alloc::vec::Vec<Result<(), Error>> {
        let verifier = self.verifier();
        verifier.verify_batch(
            signed
                .into_iter()
                .map(|(mut message, signature)| verifier.parse(&mut message, signature, options)),
        )
    }

    fn verifier(&self) -> Verifier<'_> {
        Verifier { scheme: P::VERIFIER, compute: self.compute, public_key: self.as_bytes() }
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

impl<P: ParameterSet> Hash for VerifyingKey<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl<P: ParameterSet> fmt::Debug for VerifyingKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKey({:02x?})", self.as_bytes())
    }
}

//! The verifying traits of the crate `signature`.

use signature::{MultipartVerifier, Result, Verifier};

use super::set::ParameterSet;
#[cfg(feature = "alloc")]
use super::signature::Signature;
use super::verifying_key::VerifyingKey;
use crate::error::Error;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::message::source::Parts;

/// A typed public key of any scheme.
pub trait VerifyBytes {
    /// Verifies with the default options.
    fn verify_bytes(
        &self,
        message: impl Message,
        signature: &[u8],
    ) -> core::result::Result<(), Error>;
}

impl<P: ParameterSet> VerifyBytes for VerifyingKey<P> {
    fn verify_bytes(
        &self,
        message: impl Message,
        signature: &[u8],
    ) -> core::result::Result<(), Error> {
        self.verify_with(message, signature, &Options::new())
    }
}

/// A public key whose [`Verifier`] traits take any bytes as a signature, and so need no allocator.
///
/// The key itself takes only its own `Signature` type, which is on the heap.
///
/// ```
/// use hbs_core::signature::Verifier;
/// use hbs_core::{SliceVerifier, VerifyingKey};
/// use hbs_standard::slh_dsa::Sha2_128s;
///
/// fn boot<S>(key: &impl Verifier<S>, image: &[u8], signature: &S) -> bool {
///     key.verify(image, signature).is_ok()
/// }
///
/// let key = SliceVerifier(VerifyingKey::<Sha2_128s>::from_bytes(&[7; 32])?);
/// let in_flash: &[u8] = &[0; 7856];
/// assert!(!boot(&key, b"image", &in_flash));
/// # Ok::<(), hbs_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SliceVerifier<K>(pub K);

impl<K: VerifyBytes, S: AsRef<[u8]>> Verifier<S> for SliceVerifier<K> {
    fn verify(&self, message: &[u8], signature: &S) -> Result<()> {
        Ok(self.0.verify_bytes(message, signature.as_ref())?)
    }
}

impl<K: VerifyBytes, S: AsRef<[u8]>> MultipartVerifier<S> for SliceVerifier<K> {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &S) -> Result<()> {
        Ok(self.0.verify_bytes(Parts(parts), signature.as_ref())?)
    }
}

#[cfg(feature = "alloc")]
impl<P: ParameterSet> Verifier<Signature<P>> for VerifyingKey<P> {
    fn verify(&self, message: &[u8], signature: &Signature<P>) -> Result<()> {
        Ok(self.verify_bytes(message, signature.as_ref())?)
    }
}

#[cfg(feature = "alloc")]
impl<P: ParameterSet> MultipartVerifier<Signature<P>> for VerifyingKey<P> {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature<P>) -> Result<()> {
        Ok(self.verify_bytes(Parts(parts), signature.as_ref())?)
    }
}

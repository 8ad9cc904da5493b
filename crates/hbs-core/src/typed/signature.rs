//! Signatures that own their bytes.

use alloc::{boxed::Box, vec};
use core::hash::{Hash, Hasher};
use core::{fmt, marker::PhantomData};

use super::set::ParameterSet;
use super::set::SignatureLengths;
use crate::error::Error;

/// The bytes of a signature of the set `P`, of a length that it can have. They have no header.
pub struct Signature<P>(Box<[u8]>, PhantomData<fn() -> P>);

impl<P: ParameterSet> Signature<P> {
    /// The signature that `sign` writes into a buffer of the right size.
    pub(crate) fn write(sign: impl FnOnce(&mut [u8]) -> Result<(), Error>) -> Result<Self, Error> {
        let mut bytes = vec![0; P::SIGNATURE_BYTES].into_boxed_slice();
        sign(&mut bytes)?;
        Ok(Self(bytes, PhantomData))
    }
}

impl<P> Signature<P> {
    /// Takes what a signer of `P` has just made.
    #[doc(hidden)]
    pub fn of_signer(bytes: alloc::vec::Vec<u8>) -> Self {
        Self(bytes.into(), PhantomData)
    }

    /// The bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl<P: SignatureLengths> TryFrom<&[u8]> for Signature<P> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        let fits = P::is_possible_length(bytes.len());
        fits.then(|| Self(bytes.into(), PhantomData)).ok_or(Error::InvalidSignature)
    }
}

impl<P> From<Signature<P>> for Box<[u8]> {
    fn from(signature: Signature<P>) -> Self {
        signature.0
    }
}

impl<P: SignatureLengths> signature::SignatureEncoding for Signature<P> {
    type Repr = Box<[u8]>;
}

impl<P> AsRef<[u8]> for Signature<P> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<P> Clone for Signature<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<P> PartialEq for Signature<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P> Eq for Signature<P> {}

impl<P> Hash for Signature<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<P> fmt::Debug for Signature<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signature({} bytes)", self.0.len())
    }
}

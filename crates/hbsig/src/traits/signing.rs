//! The traits of the crate `signature`. They sign and verify with the default [`Options`].

use std::fmt;

use hbs_core::Options;
use hbs_core::internal::{Parts, Prehashed};
use hbs_core::signature::digest::{FixedOutput, const_oid::AssociatedOid};
use hbs_core::signature::{
    self, DigestSigner, DigestVerifier, Keypair, MultipartSigner, MultipartVerifier,
    SignatureEncoding, Verifier,
};

use crate::public::PublicKey;
use crate::signer::Signer;

/// The bytes of a signature of any set, for code that is generic over the `signature` traits.
///
/// It does not know its set, so bytes of a wrong length are found only when they are verified.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature(Vec<u8>);

impl Signature {
    /// The bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Signature {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<&[u8]> for Signature {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl From<Signature> for Vec<u8> {
    fn from(signature: Signature) -> Self {
        signature.0
    }
}

impl SignatureEncoding for Signature {
    type Repr = Vec<u8>;
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signature({} bytes)", self.0.len())
    }
}

/// Prefer `try_sign`: the trait's `sign` panics when a stateful key is spent or its store fails.
/// The source of the error is an [`Error`](crate::Error).
impl signature::Signer<Signature> for Signer {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature> {
        Ok(Signature(self.sign(message, &Options::new())?))
    }
}

impl MultipartSigner<Signature> for Signer {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> signature::Result<Signature> {
        Ok(Signature(self.sign(Parts(parts), &Options::new())?))
    }
}

/// This panics if the key is an HBSS table too large for memory, where [`Signer::public_key`]
/// gives an error.
impl Keypair for Signer {
    type VerifyingKey = PublicKey;

    fn verifying_key(&self) -> PublicKey {
        self.public_key().expect("the public key fits in memory")
    }
}

impl Verifier<Signature> for PublicKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> signature::Result<()> {
        Ok(self.verify(message, &signature.0, &Options::new())?)
    }
}

impl MultipartVerifier<Signature> for PublicKey {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature) -> signature::Result<()> {
        Ok(self.verify(Parts(parts), &signature.0, &Options::new())?)
    }
}

/// HashSLH-DSA with no context. It is an error if `D` is not a [`PreHash`](crate::PreHash), or the
/// set takes none.
impl<D: Default + FixedOutput + AssociatedOid> DigestSigner<D, Signature> for Signer {
    fn try_sign_digest<F>(&self, update: F) -> signature::Result<Signature>
    where
        F: Fn(&mut D) -> signature::Result<()>,
    {
        let Prehashed { digest, options } = Prehashed::new(update)?;
        Ok(Signature(self.sign(&digest[..], &options)?))
    }
}

impl<D: Default + FixedOutput + AssociatedOid> DigestVerifier<D, Signature> for PublicKey {
    fn verify_digest<F>(&self, update: F, signature: &Signature) -> signature::Result<()>
    where
        F: Fn(&mut D) -> signature::Result<()>,
    {
        let Prehashed { digest, options } = Prehashed::new(update)?;
        Ok(self.verify(&digest[..], &signature.0, &options)?)
    }
}

//! The trait of the crate `signature` that only SPHINCS+ verifies by.

use digest::FixedOutput;
use digest::const_oid::AssociatedOid;
use signature::{DigestVerifier, Result};

use super::set::SphincsSet;
use crate::message::prehashed::Prehashed;
#[cfg(feature = "alloc")]
use crate::typed::signature::Signature;
use crate::typed::verifying::SliceVerifier;
use crate::typed::verifying_key::VerifyingKey;

/// HashSLH-DSA with no context.
impl<P: SphincsSet, D, S: AsRef<[u8]>> DigestVerifier<D, S> for SliceVerifier<VerifyingKey<P>>
where
    D: Default + FixedOutput + AssociatedOid,
{
    fn verify_digest<F: Fn(&mut D) -> Result<()>>(&self, update: F, signature: &S) -> Result<()> {
        let Prehashed { digest, options } = Prehashed::new(update)?;
        Ok(self.0.verify_with(&digest[..], signature.as_ref(), &options)?)
    }
}

/// HashSLH-DSA with no context.
#[cfg(feature = "alloc")]
impl<P: SphincsSet, D> DigestVerifier<D, Signature<P>> for VerifyingKey<P>
where
    D: Default + FixedOutput + AssociatedOid,
{
    fn verify_digest<F: Fn(&mut D) -> Result<()>>(
        &self,
        update: F,
        signature: &Signature<P>,
    ) -> Result<()> {
        SliceVerifier(self.clone()).verify_digest(update, signature)
    }
}

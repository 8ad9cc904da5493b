//! The signing traits of the crate `signature`. All hedge, with the caller's randomness or else the
//! operating system's.

use digest::FixedOutput;
use digest::const_oid::AssociatedOid;
use rand_core::TryCryptoRng;
#[cfg(feature = "getrandom")]
use signature::{DigestSigner, MultipartSigner, Signer};
use signature::{RandomizedDigestSigner, RandomizedMultipartSigner, RandomizedSigner, Result};

use super::key::SigningKey;
use super::set::SphincsSet;
use crate::message::options::Options;
use crate::message::prehashed::Prehashed;
use crate::message::source::Message;
use crate::message::source::Parts;
use crate::system::random;
use crate::typed::signature::Signature;

fn sign_with_rng<P: SphincsSet, R: TryCryptoRng + ?Sized>(
    key: &SigningKey<P>,
    rng: &mut R,
    message: impl Message,
    options: Options<'_>,
) -> Result<Signature<P>> {
    let sign = |opt_rand: &[u8]| key.sign_with(message, &options.randomness(opt_rand));
    Ok(random::with_seed(P::SCHEME.n(), |bytes| random::from_rng(rng, bytes), sign)?)
}

/// Hedged, with the operating system's randomness.
#[cfg(feature = "getrandom")]
impl<P: SphincsSet> Signer<Signature<P>> for SigningKey<P> {
    fn try_sign(&self, message: &[u8]) -> Result<Signature<P>> {
        Ok(self.sign_with(message, &Options::new())?)
    }
}

impl<P: SphincsSet> RandomizedSigner<Signature<P>> for SigningKey<P> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> Result<Signature<P>> {
        sign_with_rng(self, rng, message, Options::new())
    }
}

#[cfg(feature = "getrandom")]
impl<P: SphincsSet> MultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> Result<Signature<P>> {
        Ok(self.sign_with(Parts(parts), &Options::new())?)
    }
}

impl<P: SphincsSet> RandomizedMultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        parts: &[&[u8]],
    ) -> Result<Signature<P>> {
        sign_with_rng(self, rng, Parts(parts), Options::new())
    }
}

/// HashSLH-DSA with no context. It is an error if `D` is not a [`PreHash`](crate::PreHash), or the
/// set takes none.
#[cfg(feature = "getrandom")]
impl<P: SphincsSet, D> DigestSigner<D, Signature<P>> for SigningKey<P>
where
    D: Default + FixedOutput + AssociatedOid,
{
    fn try_sign_digest<F: Fn(&mut D) -> Result<()>>(&self, update: F) -> Result<Signature<P>> {
        let Prehashed { digest, options } = Prehashed::new(update)?;
        Ok(self.sign_with(&digest[..], &options)?)
    }
}

/// HashSLH-DSA with no context. It is an error if `D` is not a [`PreHash`](crate::PreHash), or the
/// set takes none.
impl<P: SphincsSet, D> RandomizedDigestSigner<D, Signature<P>> for SigningKey<P>
where
    D: Default + FixedOutput + AssociatedOid,
{
    fn try_sign_digest_with_rng<R: TryCryptoRng + ?Sized, F: Fn(&mut D) -> Result<()>>(
        &self,
        rng: &mut R,
        update: F,
    ) -> Result<Signature<P>> {
        let Prehashed { digest, options } = Prehashed::new(update)?;
        sign_with_rng(self, rng, &digest[..], options)
    }
}

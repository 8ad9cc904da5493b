//! The typed secret keys.

use core::{fmt, marker::PhantomData};

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use super::set::StatefulSet;
use super::settings::Settings;
use super::signer::{Secret, Signer};
use super::store::Store;
use crate::error::Error;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::message::source::Parts;
use crate::system::random;
use crate::typed::signature::Signature;
use crate::typed::verifying_key::VerifyingKey;

/// The seeds of a key of the set `P`, without their state. It cannot sign until
/// [`into_signer`](Self::into_signer) gives it a store.
pub struct SecretKey<P>(Secret, PhantomData<fn() -> P>);

impl<P: StatefulSet> SecretKey<P> {
    /// A new key from the operating system's random source. This builds the top tree.
    #[cfg(feature = "getrandom")]
    pub fn generate(settings: Settings) -> Result<Self, Error> {
        random::with_seed(P::SEED_BYTES, random::from_system, |seed| {
            Self::from_seed(seed, settings)
        })
    }

    /// A new key from `rng`.
    pub fn from_rng<R>(rng: &mut R, settings: Settings) -> Result<Self, Error>
    where
        R: TryCryptoRng + ?Sized,
    {
        let fill = |seed: &mut [u8]| random::from_rng(rng, seed);
        random::with_seed(P::SEED_BYTES, fill, |seed| Self::from_seed(seed, settings))
    }

    /// The key of `SK_SEED ‖ SK_PRF ‖ PUB_SEED` in XMSS, or of `SEED ‖ I` in LMS and HSS. A seed does
    /// not say which indices have signed, and must never serve two sets.
    pub fn from_seed(seed: &[u8], settings: Settings) -> Result<Self, Error> {
        Ok(Self(Secret::derive(P::STATEFUL, seed, settings, &mut |_| {})?, PhantomData))
    }

    /// Reads a seed, and then its root. The first signature builds the trees and checks the root.
    pub fn from_bytes(bytes: &[u8], settings: Settings) -> Result<Self, Error> {
        Ok(Self(Secret::load(P::STATEFUL, bytes, settings)?, PhantomData))
    }

    /// The secret bytes that `from_bytes` reads.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey<P> {
        VerifyingKey::from_bytes(&self.0.public_key()).expect("a key of this set")
    }

    /// Joins the key with the store that holds its unused indices. No other store may hold any of
    /// them.
    pub fn into_signer<S: Store>(self, store: S) -> SigningKey<P, S> {
        SigningKey(self.0.into_signer(store), PhantomData)
    }
}

/// A key of the set `P` with its store. Each index is durable before it signs.
///
/// It is not `Clone`. With the feature `std`, threads can share one.
pub struct SigningKey<P, S>(Signer<S>, PhantomData<fn() -> P>);

impl<P: StatefulSet, S: Store> SigningKey<P, S> {
    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey<P> {
        VerifyingKey::from_bytes(self.0.public_key()).expect("a key of this set")
    }

    /// Reserves the next index and builds the trees that it needs, on threads if they are allowed.
    /// Otherwise the next signature builds them, on its own thread.
    pub fn prepare(&mut self) -> Result<(), Error> {
        self.0.prepare()
    }

    /// How many more signatures it can make.
    pub fn remaining(&self) -> Result<u64, Error> {
        self.0.remaining()
    }

    /// Signs a message of any size into `signature`, which has `P::SIGNATURE_BYTES` bytes.
    ///
    /// If the message cannot be read, its index is kept for the next call.
    pub fn sign_into(
        &self,
        mut message: impl Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.0.sign(&mut message, options, signature)
    }

    /// Signs a message of any size.
    pub fn sign_with(
        &self,
        message: impl Message,
        options: &Options<'_>,
    ) -> Result<Signature<P>, Error> {
        Signature::write(|signature| self.sign_into(message, options, signature))
    }
}

/// Prefer `try_sign`: `sign` panics when the key is spent or its store fails.
impl<P: StatefulSet, S: Store> signature::Signer<Signature<P>> for SigningKey<P, S> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<P>> {
        Ok(self.sign_with(message, &Options::new())?)
    }
}

/// Prefer `try_multipart_sign`: `multipart_sign` panics when the key is spent or its store fails.
impl<P: StatefulSet, S: Store> signature::MultipartSigner<Signature<P>> for SigningKey<P, S> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> signature::Result<Signature<P>> {
        Ok(self.sign_with(Parts(parts), &Options::new())?)
    }
}

impl<P: StatefulSet, S: Store> signature::Keypair for SigningKey<P, S> {
    type VerifyingKey = VerifyingKey<P>;

    fn verifying_key(&self) -> VerifyingKey<P> {
        self.verifying_key()
    }
}

impl<P> ZeroizeOnDrop for SecretKey<P> {}
impl<P, S> ZeroizeOnDrop for SigningKey<P, S> {}

impl<P: StatefulSet> fmt::Debug for SecretKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("public", &self.verifying_key()).finish_non_exhaustive()
    }
}

impl<P: StatefulSet, S: Store> fmt::Debug for SigningKey<P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.verifying_key()).finish_non_exhaustive()
    }
}

#[cfg(feature = "pkcs8")]
impl<P: StatefulSet + crate::typed::info::NamedSet, S> pkcs8::spki::DynSignatureAlgorithmIdentifier
    for SigningKey<P, S>
{
    fn signature_algorithm_identifier(
        &self,
    ) -> pkcs8::spki::Result<pkcs8::spki::AlgorithmIdentifierOwned> {
        crate::typed::pkcs8::written_owned::<P>()
    }
}

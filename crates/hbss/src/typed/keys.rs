//! The typed keys, as far as they need no allocator.

use core::hash::{Hash, Hasher};
use core::{fmt, marker::PhantomData};

use hbs_core::internal::VerifyBytes;
use hbs_core::rand_core::TryCryptoRng;
use hbs_core::{Compute, Error, Message, Options};
use zeroize::ZeroizeOnDrop;

use crate::key::SecretKey;
use crate::verify::PublicKey;
use crate::{Limits, ReadAt, Set};

/// A secret key of the set `P`. It is wiped on drop.
///
/// It signs without any state, as in the paper, so **nothing stops it at its
/// [capacity](crate::Params::capacity)** unless it is [`budgeted`](Self::budgeted). A key of a chain
/// or tree variant builds its cache when it is made.
pub struct SigningKey<P>(pub(super) SecretKey, PhantomData<fn() -> P>);

impl<P: Set> SigningKey<P> {
    /// A new key from the operating system's random source, within the default [`Limits`].
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self, Error> {
        SecretKey::generate(P::PARAMS, Limits::new(), Compute::new()).map(Self::prepared)
    }

    /// A new key from `rng`, within the default [`Limits`].
    pub fn from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        SecretKey::from_rng(P::PARAMS, rng, Limits::new(), Compute::new()).map(Self::prepared)
    }

    /// The key of `SK.seed ‖ SK.prf ‖ PK.seed`, within the default [`Limits`].
    pub fn from_seed(seed: &[u8]) -> Result<Self, Error> {
        Self::from_seed_with(seed, Limits::new(), Compute::new())
    }

    /// `from_seed` within other limits, and on chosen kernels and threads.
    pub fn from_seed_with(seed: &[u8], limits: Limits, compute: Compute) -> Result<Self, Error> {
        SecretKey::from_seed(P::PARAMS, seed, limits, compute).map(Self::prepared)
    }

    fn prepared(key: SecretKey) -> Self {
        // If the system refuses the memory, the first call that needs the cache reports it.
        #[cfg(feature = "alloc")]
        let _ = key.try_prepare(&mut |_, _| {});
        Self(key, PhantomData)
    }

    /// The secret bytes that `from_seed` reads.
    pub fn seed(&self) -> &[u8] {
        self.0.seed()
    }

    /// The key without its type, which can stream a table and be extended.
    pub fn into_dynamic(self) -> SecretKey {
        self.0
    }

    /// Signs into a buffer, as [`SecretKey::sign_into`] does.
    pub fn sign_into(
        &self,
        message: impl Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<usize, Error> {
        self.0.sign_into(message, options, buffer)
    }
}

impl<P> ZeroizeOnDrop for SigningKey<P> {}

impl<P> fmt::Debug for SigningKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A public key of the set `P`, whose bytes lie in `B`. Over a slice it needs no allocator.
pub struct VerifyingKey<P, B>(PublicKey<B>, PhantomData<fn() -> P>);

impl<P: Set, B: ReadAt> VerifyingKey<P, B> {
    /// Takes PK.seed followed by a table or a root.
    pub fn from_bytes(bytes: B) -> Result<Self, Error> {
        PublicKey::new(P::PARAMS, bytes).map(|key| Self(key, PhantomData))
    }

    /// What `from_bytes` was given.
    pub fn bytes(&self) -> &B {
        self.0.bytes()
    }

    /// The same key on other kernels.
    #[must_use]
    pub fn with_compute(self, compute: Compute) -> Self {
        Self(self.0.with_compute(compute), PhantomData)
    }

    /// The key without its type, which can start a chain and be monitored.
    pub fn into_dynamic(self) -> PublicKey<B> {
        self.0
    }

    /// Verifies a signature, as [`PublicKey::verify`] does.
    pub fn verify_with(
        &self,
        message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        self.0.verify(message, signature, options)
    }
}

impl<P, B: Clone> Clone for VerifyingKey<P, B> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<P, B> fmt::Debug for VerifyingKey<P, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<P: Set, B: ReadAt> VerifyBytes for VerifyingKey<P, B> {
    fn verify_bytes(&self, message: impl Message, signature: &[u8]) -> Result<(), Error> {
        self.verify_with(message, signature, &Options::new())
    }
}

/// Keys in memory are equal if their bytes are.
impl<P, B: ReadAt + AsRef<[u8]>> PartialEq for VerifyingKey<P, B> {
    fn eq(&self, other: &Self) -> bool {
        self.0.bytes().as_ref() == other.0.bytes().as_ref()
    }
}

impl<P, B: ReadAt + AsRef<[u8]>> Eq for VerifyingKey<P, B> {}

impl<P, B: ReadAt + AsRef<[u8]>> Hash for VerifyingKey<P, B> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.bytes().as_ref().hash(state);
    }
}

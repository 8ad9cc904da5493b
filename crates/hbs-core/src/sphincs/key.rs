//! The typed secret key.

use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::scheme::KeyInUse;
use super::set::SphincsSet;
use crate::error::Error;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::system::compute::Compute;
use crate::system::random;
use crate::typed::set::Nodes;
#[cfg(feature = "alloc")]
use crate::typed::signature::Signature;
use crate::typed::verifying_key::VerifyingKey;

/// A secret key of the set `P`. It has no state, and can sign 2^64 messages unless its set has a
/// lower limit.
///
/// Signing into a buffer needs no allocator. With one, a key whose trees are over 12 high keeps the
/// top of the highest, so that signing need not build it again. The key is wiped on drop.
pub struct SigningKey<P: SphincsSet> {
    bytes: P::Nodes<4>,
    compute: Compute,
    #[cfg(feature = "alloc")]
    kept: alloc::vec::Vec<u8>,
}

impl<P: SphincsSet> SigningKey<P> {
    fn blank(compute: Compute) -> Self {
        Self {
            bytes: Nodes::ZERO,
            compute,
            #[cfg(feature = "alloc")]
            kept: alloc::vec::Vec::new(),
        }
    }

    /// A new key from the operating system's random source.
    #[cfg(feature = "getrandom")]
    pub fn generate() -> Result<Self, Error> {
        random::with_seed(P::SEED_BYTES, random::from_system, Self::from_seed)
    }

    /// A new key from `rng`.
    pub fn from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        random::with_seed(P::SEED_BYTES, |seed| random::from_rng(rng, seed), Self::from_seed)
    }

    /// The key of `SK.seed ‖ SK.prf ‖ PK.seed`.
    pub fn from_seed(seed: &[u8]) -> Result<Self, Error> {
        Self::from_seed_on(seed, Compute::new())
    }

    /// `from_seed`, on chosen kernels and threads, which the key goes on using.
    pub fn from_seed_on(seed: &[u8], compute: Compute) -> Result<Self, Error> {
        let mut key = Self::blank(compute);
        let bytes = key.bytes.bytes_mut();
        #[cfg(feature = "alloc")]
        {
            key.kept = P::SCHEME.keygen_keeping(compute, seed, 0, &mut |_| {}, bytes)?;
        }
        #[cfg(not(feature = "alloc"))]
        P::SCHEME.keygen_internal(compute, seed, bytes)?;
        Ok(key)
    }

    /// Reads `SK.seed ‖ SK.prf ‖ PK.seed ‖ PK.root`. Checking the root costs as much as making a
    /// key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let key = Self::from_seed(P::SCHEME.seed_of(bytes)?)?;
        P::SCHEME.check_root(bytes, key.as_bytes()).map(|()| key)
    }

    /// The secret bytes that `from_bytes` reads.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.bytes()
    }

    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey<P> {
        let public_key = &self.as_bytes()[P::PUBLIC_KEY_BYTES..];
        VerifyingKey::from_bytes(public_key).expect("half a key").with_compute(self.compute)
    }

    /// The same key on other kernels or threads.
    #[must_use]
    pub fn with_compute(mut self, compute: Compute) -> Self {
        self.compute = compute;
        self
    }

    /// Builds and keeps as many upper layers of the hypertree as fit in `budget` bytes. Signing
    /// then skips those layers' trees, and gives the same bytes.
    ///
    /// One layer of a 128s set takes 16 KiB and the time of making a key; two take 8 MiB and 513
    /// times as long. If the system refuses the memory, the key keeps what it had.
    #[cfg(feature = "alloc")]
    pub fn cache_upper_layers(&mut self, budget: usize) {
        if let Ok(kept) = P::SCHEME.upper_layers(self.in_use(), budget, &mut |_| {}) {
            self.kept = kept;
        }
    }

    fn in_use(&self) -> KeyInUse<'_> {
        #[cfg(feature = "alloc")]
        let kept = &self.kept[..];
        #[cfg(not(feature = "alloc"))]
        let kept = &[];
        KeyInUse { secret_key: self.as_bytes(), compute: self.compute, kept }
    }

    /// Signs a message of any size into `signature`, which has `P::SIGNATURE_BYTES` bytes and is
    /// left alone on failure.
    ///
    /// Without the feature `getrandom`, `options` must give randomness or be deterministic.
    pub fn sign_into(
        &self,
        mut message: impl Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        P::SCHEME.sign_internal(self.in_use(), &mut message, options, &mut |_| {}, signature)
    }

    /// Signs a message of any size.
    #[cfg(feature = "alloc")]
    pub fn sign_with(
        &self,
        message: impl Message,
        options: &Options<'_>,
    ) -> Result<Signature<P>, Error> {
        Signature::write(|signature| self.sign_into(message, options, signature))
    }
}

impl<P: SphincsSet> signature::Keypair for SigningKey<P> {
    type VerifyingKey = VerifyingKey<P>;

    fn verifying_key(&self) -> VerifyingKey<P> {
        self.verifying_key()
    }
}

impl<P: SphincsSet> TryFrom<&[u8]> for SigningKey<P> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl<P: SphincsSet> Clone for SigningKey<P> {
    fn clone(&self) -> Self {
        Self {
            #[cfg(feature = "alloc")]
            kept: self.kept.clone(),
            ..*self
        }
    }
}

impl<P: SphincsSet> Drop for SigningKey<P> {
    fn drop(&mut self) {
        self.bytes.bytes_mut().zeroize();
    }
}

impl<P: SphincsSet> ZeroizeOnDrop for SigningKey<P> {}

impl<P: SphincsSet> fmt::Debug for SigningKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.verifying_key()).finish_non_exhaustive()
    }
}

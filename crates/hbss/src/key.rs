//! The secret key, and the plain signer that counts nothing.

use core::fmt;

use hbs_core::internal::{from_rng, with_seed};
use hbs_core::rand_core::TryCryptoRng;
use hbs_core::{Compute, Error, Message, Options};
use hbs_lanes::declassify;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::hashes::{Domain, Instance, Secrets};
use crate::params::MAX_N;
use crate::positions::{Positions, Request};
use crate::{Limits, Params, Variant, paths};

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};

#[cfg(feature = "alloc")]
use crate::cache::Cache;
#[cfg(feature = "alloc")]
use crate::checkpoints;

/// A secret key. It is wiped on drop.
///
/// It signs without any state, as in the paper, so **nothing stops it at its
/// [capacity](Params::capacity)**. A [`BudgetedSigner`](crate::dynamic::BudgetedSigner) does.
pub struct SecretKey {
    pub(crate) instance: Instance,
    /// `SK.seed ‖ SK.prf ‖ PK.seed` is the first 3n bytes.
    /// They are on the heap where there is one, so that moving the key leaves no copy.
    #[cfg(feature = "alloc")]
    seed: Zeroizing<Vec<u8>>,
    #[cfg(not(feature = "alloc"))]
    seed: Zeroizing<[u8; 3 * MAX_N]>,
    #[cfg(feature = "alloc")]
    pub(crate) limits: Limits,
    #[cfg(feature = "alloc")]
    pub(crate) cache: Cache,
}

impl SecretKey {
    /// A new key from the operating system's random source. Nothing is built yet.
    #[cfg(feature = "getrandom")]
    pub fn generate(params: Params, limits: Limits, compute: Compute) -> Result<Self, Error> {
        let load = |seed: &[u8]| Self::from_seed(params, seed, limits, compute);
        with_seed(3 * params.n(), hbs_core::internal::from_system, load)
    }

    /// A new key from `rng`. Nothing is built yet.
    pub fn from_rng<R: TryCryptoRng + ?Sized>(
        params: Params,
        rng: &mut R,
        limits: Limits,
        compute: Compute,
    ) -> Result<Self, Error> {
        let load = |seed: &[u8]| Self::from_seed(params, seed, limits, compute);
        with_seed(3 * params.n(), |seed| from_rng(rng, seed), load)
    }

    /// The key of `SK.seed ‖ SK.prf ‖ PK.seed`, if the set is within `limits`. Nothing is built yet.
    pub fn from_seed(
        params: Params,
        seed: &[u8],
        limits: Limits,
        compute: Compute,
    ) -> Result<Self, Error> {
        let n = params.n();
        Error::check_length("seed", 3 * n, seed.len())?;
        limits.check(params)?;
        if cfg!(not(feature = "alloc")) && params.cache_bytes() > 0 {
            return Err(Error::Unsupported("a signer without an allocator"));
        }
        let mut key = Self {
            instance: Instance::new(params, compute, &seed[2 * n..]),
            #[cfg(feature = "alloc")]
            seed: Zeroizing::new(vec![0; 3 * MAX_N]),
            #[cfg(not(feature = "alloc"))]
            seed: Zeroizing::new([0; 3 * MAX_N]),
            #[cfg(feature = "alloc")]
            limits,
            #[cfg(feature = "alloc")]
            cache: Cache::default(),
        };
        key.seed[..3 * n].copy_from_slice(seed);
        Ok(key)
    }

    /// The set of this key.
    pub fn params(&self) -> Params {
        self.instance.params
    }

    /// The secret bytes that `from_seed` reads.
    pub fn seed(&self) -> &[u8] {
        &self.seed[..3 * self.params().n()]
    }

    /// What a [`Store`](crate::state::Store) is given as this key's public key, which may be huge
    /// or not built yet: the [identity](Params::identity) of the set, and then PK.seed.
    #[cfg(feature = "alloc")]
    pub fn store_id(&self) -> Vec<u8> {
        [&self.params().identity(), self.instance.public_seed()].concat()
    }

    /// Signs a message of any size.
    ///
    /// A chain or tree variant that was not [prepared](Self::try_prepare) first builds its cache, on
    /// this thread alone.
    #[cfg(feature = "alloc")]
    pub fn sign(&self, mut message: impl Message, options: &Options<'_>) -> Result<Vec<u8>, Error> {
        options.check_bare()?;
        self.answer(&[], &self.request(Domain::Message, &mut message)?)
    }

    /// Signs into the start of `buffer`, and returns the length of the signature. `buffer` has
    /// [`Params::max_signature_bytes`] bytes, and is left alone on failure.
    pub fn sign_into(
        &self,
        mut message: impl Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<usize, Error> {
        let longest = self.params().max_signature_bytes() as usize;
        Error::check_length("signature buffer", longest, buffer.len())?;
        options.check_bare()?;
        self.reveal(&self.request(Domain::Message, &mut message)?, buffer)
    }

    pub(crate) fn secrets(&self) -> Secrets<'_> {
        Secrets { instance: &self.instance, seed: &self.seed[..self.params().n()] }
    }

    /// Builds the cache on this thread, if the next signature needs it and it is not there yet.
    #[cfg(feature = "alloc")]
    pub(crate) fn make_ready(&self) -> Result<(), Error> {
        if self.cache.file_to_read().is_none() {
            self.cache.on_demand(self.secrets())?;
        }
        Ok(())
    }

    /// The half of signing that reads the message, and that reveals nothing.
    pub(crate) fn request(
        &self,
        domain: Domain,
        message: &mut dyn Message,
    ) -> Result<Request, Error> {
        let n = self.params().n();
        Request::new(&self.instance, &self.seed[n..2 * n], domain, message)
    }

    /// `header`, and then the signature.
    #[cfg(feature = "alloc")]
    pub(crate) fn answer(&self, header: &[u8], request: &Request) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; header.len() + self.params().max_signature_bytes() as usize];
        bytes[..header.len()].copy_from_slice(header);
        let len = self.reveal(request, &mut bytes[header.len()..])?;
        bytes.truncate(header.len() + len);
        Ok(bytes)
    }

    /// The one place where secrets leave a key. Returns the length of the signature.
    fn reveal(&self, request: &Request, buffer: &mut [u8]) -> Result<usize, Error> {
        #[cfg(feature = "alloc")]
        self.make_ready()?;
        let (key, params, n) = (self.secrets(), self.params(), self.params().n());
        let positions = &mut Positions::new(&self.instance, &request.digest);
        let len = match params.variant() {
            Variant::Multi => n * (1 + paths::merged_values(params, positions.make_distinct())),
            _ => buffer.len(),
        };
        let (r, body) = buffer[..len].split_at_mut(n);
        r.copy_from_slice(&request.r[..n]);
        match params.variant() {
            #[cfg(feature = "alloc")]
            Variant::Chain => checkpoints::open(key, self.cache.on_demand(key)?, positions, body),
            #[cfg(feature = "alloc")]
            Variant::Merkle | Variant::Multi => self.cache.open_tree(key, positions, body)?,
            _ => key.derive(positions, body),
        }
        declassify(body);
        Ok(len)
    }
}

impl ZeroizeOnDrop for SecretKey {}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("params", &self.params()).finish_non_exhaustive()
    }
}

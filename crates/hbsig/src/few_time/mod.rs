//! HBSS among the other schemes: its keys, its signers, and its two files that can be too large to
//! load, the table and the chain.

pub(crate) mod chain;
mod signer;
pub(crate) mod table;

use std::borrow::Cow;
use std::sync::Arc;

use hbs_core::internal::Info;
use hbs_core::{Compute, Message, Options, Standing};
use hbss::Params;
use hbss::dynamic::{self, Chain};
use zeroize::Zeroizing;

pub(crate) use self::signer::Signer;
use self::table::KeyBytes;
use crate::set::Scheme;
use crate::{Error, Set, Settings};

/// The strength that every budget keeps.
const BITS: u32 = 256;

pub(crate) fn set(params: Params) -> Set {
    let (strength, warning) = match params.is_insecure() {
        true => (0, "this set is too small to be secure, and is for tests only"),
        false => (BITS, ""),
    };
    let info = Info::new("", "HBSS", Standing::Repaired, strength, warning);
    Set::new(Cow::Owned(params.to_string()), info, Scheme::Hbss(params))
}

/// The signatures of one key. An insecure set has no strength to keep, and is merely counted.
pub(crate) fn budget(params: Params) -> u64 {
    if params.is_insecure() { 1 << 32 } else { params.capacity(BITS) }
}

/// A public key, alone or with the successors that it has certified.
#[derive(Clone)]
pub(crate) struct Public {
    pub params: Params,
    pub bytes: KeyBytes,
    pub chain: Option<Arc<Chain<KeyBytes>>>,
}

impl Public {
    pub fn new(params: Params, bytes: KeyBytes) -> Result<Self, Error> {
        let public = Self { params, bytes, chain: None };
        public.anchor(Compute::new())?;
        Ok(public)
    }

    pub fn anchor(
        &self,
        compute: Compute,
    ) -> Result<dynamic::PublicKey<KeyBytes>, hbs_core::Error> {
        Ok(dynamic::PublicKey::new(self.params, self.bytes.clone())?.with_compute(compute))
    }

    pub fn verify(
        &self,
        compute: Compute,
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), hbs_core::Error> {
        match &self.chain {
            Some(chain) => chain.verify(message, signature, options),
            None => self.anchor(compute)?.verify(message, signature, options),
        }
    }
}

/// A secret key. Its bytes are the seed, followed in a tree variant by the root.
pub(crate) struct Secret {
    pub key: Box<dynamic::SecretKey>,
    pub bytes: Zeroizing<Vec<u8>>,
    pub extendable: bool,
}

impl Secret {
    pub fn derive(params: Params, seed: &[u8], settings: &Settings) -> Result<Self, Error> {
        let mut secret = Self::with_seed(params, seed, seed, settings)?;
        secret.extendable = settings.extendable;
        if secret.extendable && budget(params) < 2 {
            return Err(Error::refused("this set makes one signature, too few to extend"));
        }
        if !params.variant().has_table() {
            secret.key.prepare(&mut settings.reporter());
            secret.bytes = [seed, &secret.key.public_key()?[seed.len() / 3..]].concat().into();
        }
        Ok(secret)
    }

    pub fn load(params: Params, bytes: &[u8], settings: &Settings) -> Result<Self, Error> {
        let seed = params.seed_bytes() as usize;
        let root = if params.variant().has_table() { 0 } else { seed / 3 };
        hbs_core::Error::check_length("secret key", seed + root, bytes.len())?;
        Self::with_seed(params, &bytes[..seed], bytes, settings)
    }

    fn with_seed(
        params: Params,
        seed: &[u8],
        bytes: &[u8],
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (limits, compute) = (settings.limits, settings.chosen_compute());
        let key = dynamic::SecretKey::from_seed(params, seed, limits, compute)?.into();
        Ok(Self { key, bytes: bytes.to_vec().into(), extendable: false })
    }

    /// The raw public key. A table is built, in memory.
    pub fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(match self.key.params().variant().has_table() {
            true => self.key.public_key()?,
            false => self.bytes[self.bytes.len() / 2..].to_vec(),
        })
    }

    /// How many counts its store hands out. Each of 2^32 epochs spends one signature on its link.
    pub fn counts(&self) -> u64 {
        let budget = budget(self.key.params());
        if self.extendable { (budget - 1).saturating_mul(1 << 32) } else { budget }
    }
}

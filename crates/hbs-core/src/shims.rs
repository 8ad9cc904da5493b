//! Older shapes of hidden calls, which the crate `hbsig` still uses. Each only forwards.
#![allow(missing_docs)]

use crate::info::{Identifiers, Info};
use crate::parsed::Parsed;
use crate::sphincs::scheme::{Scheme, Signer};
use crate::verify::{Verifier, Verify};
use crate::{Compute, Error, Message, Options, Standing};

pub mod layers {
    pub use crate::constructions::messages;
}

impl Info {
    pub const fn new(
        name: &'static str,
        family: &'static str,
        standing: Standing,
        strength: u32,
        warning: &'static str,
    ) -> Self {
        let warning = if warning.is_empty() { None } else { Some(warning) };
        Self { name, family, standing, strength, warning, identifiers: Identifiers::None }
    }
}

impl Scheme {
    pub fn derive(&self, compute: Compute, seed: &[u8], key: &mut [u8]) -> Result<(), Error> {
        self.keygen_internal(compute, seed, key)
    }

    pub fn sign(
        &self,
        (compute, secret_key, kept): (Compute, &[u8], &[u8]),
        message: &mut dyn Message,
        options: &Options<'_>,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.sign_internal(Signer { secret_key, compute, kept }, message, options, signature)
    }

    pub fn keep_upper_layers(
        &self,
        (compute, secret_key): (Compute, &[u8]),
        budget: usize,
    ) -> alloc::vec::Vec<u8> {
        self.upper_layers(Signer { secret_key, compute, kept: &[] }, budget).unwrap_or_default()
    }
}

impl dyn Verify {
    pub fn claim<'s>(
        &self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Parsed<'s>, Error> {
        self.parse(public_key, message, signature, options)
    }

    pub fn verify(
        &self,
        (compute, public_key): (Compute, &[u8]),
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        Verifier { scheme: self, compute, public_key }.verify(message, signature, options)
    }

    pub fn decide_batch<'s, E: From<Error>>(
        &self,
        (compute, public_key): (Compute, &[u8]),
        attempts: impl Iterator<Item = Result<Parsed<'s>, E>>,
    ) -> alloc::vec::Vec<Result<(), E>> {
        Verifier { scheme: self, compute, public_key }.verify_batch(attempts)
    }
}

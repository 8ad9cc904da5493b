//! The part of the typed surface that allocates, with the traits of `signature`.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use hbs_core::internal::Parts;
use hbs_core::state::Store;
use hbs_core::{Error, Message, Options, Signature, signature};

use super::keys::{SigningKey, VerifyingKey};
use crate::budget::BudgetedSigner;
use crate::{ReadAt, Set, TreeSet};

impl<P: Set> SigningKey<P> {
    /// The public key in memory. A table is built anew by each call, and must fit the key's limits.
    /// Tree variants also implement [`Keypair`](signature::Keypair), which cannot fail.
    pub fn public_key(&self) -> Result<VerifyingKey<P, Vec<u8>>, Error> {
        Ok(VerifyingKey::from_bytes(self.0.public_key()?)?.with_compute(self.0.instance.compute))
    }

    /// Signs a message of any size.
    pub fn sign_with(
        &self,
        message: impl Message,
        options: &Options<'_>,
    ) -> Result<Signature<P>, Error> {
        self.0.sign(message, options).map(Signature::of_signer)
    }

    /// A signer that counts in `store`, and stops at the capacity for 256 bits.
    pub fn budgeted<S: Store>(self, store: S) -> BudgetedKey<P, S> {
        BudgetedKey(BudgetedSigner::new(self.0, store), PhantomData)
    }
}

impl<P: Set> signature::Signer<Signature<P>> for SigningKey<P> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<P>> {
        Ok(self.sign_with(message, &Options::new())?)
    }
}

impl<P: Set> signature::MultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> signature::Result<Signature<P>> {
        Ok(self.sign_with(Parts(parts), &Options::new())?)
    }
}

impl<P: TreeSet> signature::Keypair for SigningKey<P> {
    type VerifyingKey = VerifyingKey<P, Vec<u8>>;

    fn verifying_key(&self) -> Self::VerifyingKey {
        self.public_key().expect("a root fits any limit")
    }
}

impl<P: Set, B: ReadAt> signature::Verifier<Signature<P>> for VerifyingKey<P, B> {
    fn verify(&self, message: &[u8], signature: &Signature<P>) -> signature::Result<()> {
        Ok(self.verify_with(message, signature.as_bytes(), &Options::new())?)
    }
}

impl<P: Set, B: ReadAt> signature::MultipartVerifier<Signature<P>> for VerifyingKey<P, B> {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature<P>) -> signature::Result<()> {
        Ok(self.verify_with(Parts(parts), signature.as_bytes(), &Options::new())?)
    }
}

/// A [`BudgetedSigner`] of the set `P`.
pub struct BudgetedKey<P, S>(BudgetedSigner<S>, PhantomData<fn() -> P>);

impl<P: Set, S: Store> BudgetedKey<P, S> {
    /// How many more signatures the store allows.
    pub fn remaining(&self) -> Result<u64, Error> {
        self.0.remaining()
    }

    /// Signs a message of any size, once the store has counted it.
    pub fn sign_with(
        &self,
        message: impl Message,
        options: &Options<'_>,
    ) -> Result<Signature<P>, Error> {
        self.0.sign(message, options).map(Signature::of_signer)
    }
}

impl<P: Set, S: Store> signature::Signer<Signature<P>> for BudgetedKey<P, S> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<P>> {
        Ok(self.sign_with(message, &Options::new())?)
    }
}

impl<P: Set, S: Store> signature::MultipartSigner<Signature<P>> for BudgetedKey<P, S> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> signature::Result<Signature<P>> {
        Ok(self.sign_with(Parts(parts), &Options::new())?)
    }
}

impl<P, S> fmt::Debug for BudgetedKey<P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

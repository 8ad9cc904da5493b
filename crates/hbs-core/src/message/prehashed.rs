//! From a hash with the `digest` traits to what HashSLH-DSA signs.

use digest::const_oid::AssociatedOid;
use digest::{FixedOutput, Output};

use super::options::Options;
use super::prehash::PreHash;
use crate::error::Error;

/// A digest by `D`, and the options that name its hash.
pub struct Prehashed<D: FixedOutput> {
    /// What is signed in the place of the message.
    pub digest: Output<D>,
    /// The options to sign it with.
    pub options: Options<'static>,
}

impl<D: Default + FixedOutput + AssociatedOid> Prehashed<D> {
    /// Hashes the message that `update` passes to `D`.
    pub fn new(update: impl Fn(&mut D) -> signature::Result<()>) -> signature::Result<Self> {
        let named = PreHash::ALL.iter().find(|hash| hash.der()[2..] == *D::OID.as_bytes());
        let named = named.ok_or(Error::Unsupported("a pre-hash that FIPS 205 cannot name"))?;
        let mut hash = D::default();
        update(&mut hash)?;
        Ok(Self { digest: hash.finalize_fixed(), options: Options::new().prehashed(*named) })
    }
}

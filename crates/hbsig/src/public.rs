//! Public keys of any set.

use std::path::Path;

use hbs_core::internal::Verify;
use hbs_core::{Compute, Message, Options, PreHash};

use crate::error::About;
use crate::prehash::as_key_demands;
use crate::set::Scheme;
use crate::{Error, Set, format};

/// The forms in which a public key can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The usual key file: SubjectPublicKeyInfo for a standard set, and `HBSIG PUBLIC KEY` for any
    /// other.
    Pem,
    /// The SubjectPublicKeyInfo of a standard set, in binary.
    Der,
    /// The form that Botan reads, for a standard XMSS set.
    BotanPem,
    /// The key as its scheme defines it. An XMSS key starts with its set's number.
    Raw,
}

/// A public key, which knows its set.
#[derive(Clone, Debug)]
pub struct PublicKey {
    set: Set,
    bytes: Vec<u8>,
    pub(crate) prehash: Option<PreHash>,
    compute: Compute,
}

impl PublicKey {
    /// Reads a raw key of `set`. An XMSS key may start with the number of that set.
    pub fn from_bytes(set: &Set, mut bytes: &[u8]) -> Result<Self, Error> {
        if let Scheme::Xmss(scheme) = set.scheme
            && bytes.len() == 4 + 2 * scheme.n()
        {
            let other = || Error::format(format!("the key's number is not that of {set}"));
            bytes = bytes.strip_prefix(&scheme.oid().to_be_bytes()).ok_or_else(other)?;
        }
        hbs_core::Error::check_length("public key", 2 * set.n(), bytes.len())?;
        Ok(Self { set: set.clone(), bytes: bytes.into(), prehash: None, compute: Compute::new() })
    }

    /// Reads the contents of a key file, in PEM or DER, or takes the key of an X.509 certificate.
    /// Nothing about a certificate is validated.
    pub fn decode(contents: &[u8]) -> Result<Self, Error> {
        format::decode_public(contents)
    }

    /// `decode` on a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(&format::read(path)?).about(path)
    }

    /// Writes the key.
    pub fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, Error> {
        format::encode_public(self, encoding)
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// The raw key, without the number that starts an XMSS key.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The hash that the key's HashSLH-DSA identifier names, if it has one. Such a key hashes each
    /// message first.
    pub fn prehash(&self) -> Option<PreHash> {
        self.prehash
    }

    /// The same key on other kernels.
    #[must_use]
    pub fn with_compute(self, compute: Compute) -> Self {
        Self { compute, ..self }
    }

    fn verifier(&self) -> &'static dyn Verify {
        match self.set.scheme {
            Scheme::Sphincs(scheme) => scheme,
            Scheme::Xmss(scheme) => scheme,
        }
    }

    /// Verifies a signature of a message of any size. See [`Error::is_invalid_signature`].
    pub fn verify(
        &self,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        as_key_demands(self.prehash, &mut message, options, |message, options| {
            self.verifier().verify((self.compute, &self.bytes), message, signature, options)
        })
    }

    /// Verifies pairs of message and signature side by side, and answers for each in order.
    pub fn verify_batch<'s, M: Message>(
        &self,
        signed: impl IntoIterator<Item = (M, &'s [u8])>,
        options: &Options<'_>,
    ) -> Vec<Result<(), Error>> {
        let claims = signed.into_iter().map(|(mut message, signature)| {
            as_key_demands(self.prehash, &mut message, options, |message, options| {
                self.verifier().claim(&self.bytes, message, signature, options)
            })
        });
        self.verifier().decide_batch((self.compute, &self.bytes), claims)
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        (&self.set, &self.bytes, self.prehash) == (&other.set, &other.bytes, other.prehash)
    }
}

impl Eq for PublicKey {}

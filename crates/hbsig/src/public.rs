//! Public keys of any set.

use std::path::Path;

use hbs_core::internal::Verify;
use hbs_core::{Compute, Message, Options, PreHash};

use crate::error::About;
#[cfg(feature = "hbss")]
use crate::few_time::{self, table::KeyBytes};
use crate::prehash::as_key_demands;
use crate::set::Scheme;
use crate::{Error, Set, Settings, format};

/// The forms in which a public key can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The usual key file: SubjectPublicKeyInfo for a standard set, and `HBSIG PUBLIC KEY` for any
    /// other. An HBSS table alone is binary, after a short header.
    Pem,
    /// The SubjectPublicKeyInfo of a standard set, in binary.
    Der,
    /// The form that Botan reads, for a standard XMSS set.
    BotanPem,
    /// The key as its scheme defines it. An XMSS key starts with its set's number.
    Raw,
}

#[derive(Clone)]
enum Body {
    /// A seed and a root, of SPHINCS+ or XMSS.
    Root(&'static dyn Verify, Vec<u8>),
    #[cfg(feature = "hbss")]
    Hbss(few_time::Public),
}

/// A public key, which knows its set.
#[derive(Clone)]
pub struct PublicKey {
    set: Set,
    body: Body,
    pub(crate) prehash: Option<PreHash>,
    compute: Compute,
}

impl PublicKey {
    /// Reads a raw key of `set`. An XMSS key may start with the number of that set.
    pub fn from_bytes(set: &Set, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_vec(set, bytes.to_vec())
    }

    pub(crate) fn from_vec(set: &Set, mut bytes: Vec<u8>) -> Result<Self, Error> {
        let verifier: &dyn Verify = match set.scheme {
            Scheme::Sphincs(scheme) => scheme,
            Scheme::Xmss(scheme) => {
                if bytes.len() == 4 + 2 * scheme.n()
                    && !bytes.drain(..4).eq(scheme.oid().to_be_bytes())
                {
                    return Err(Error::format(format!("the key's number is not that of {set}")));
                }
                scheme
            }
            #[cfg(feature = "hbss")]
            Scheme::Hbss(params) => {
                return Ok(Self::of_hbss(
                    set,
                    few_time::Public::new(params, KeyBytes::Memory(bytes.into()))?,
                ));
            }
        };
        hbs_core::Error::check_length("public key", 2 * set.n(), bytes.len())?;
        Ok(Self {
            set: set.clone(),
            body: Body::Root(verifier, bytes),
            prehash: None,
            compute: Compute::new(),
        })
    }

    #[cfg(feature = "hbss")]
    pub(crate) fn of_hbss(set: &Set, public: few_time::Public) -> Self {
        Self { set: set.clone(), body: Body::Hbss(public), prehash: None, compute: Compute::new() }
    }

    /// Reads the contents of a key file, in PEM or DER, or takes the key of an X.509 certificate.
    /// Nothing about a certificate is validated. A set too small to be secure is refused.
    pub fn decode(contents: &[u8]) -> Result<Self, Error> {
        format::decode_public(contents)?.under(&Settings::new())
    }

    /// `decode` on a file. The table of an HBSS set stays there, and is read by offset.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &Settings::new())
    }

    /// `open`, with the kernels and the allowance for insecure sets of `settings`.
    pub fn open_with(path: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        let key = match format::read(path)? {
            #[cfg(feature = "hbss")]
            head if head.starts_with(format::TABLE_MAGIC) => few_time::table::open(path, &head),
            contents => format::decode_public(&contents),
        };
        key.and_then(|key| key.under(settings)).about(path)
    }

    fn under(self, settings: &Settings) -> Result<Self, Error> {
        settings.check_strength(&self.set)?;
        Ok(self.with_compute(settings.chosen_compute()))
    }

    /// Verifies the chain file of an extendable HBSS key. The result takes the signatures of this
    /// key and of every successor in the chain, which start with the number of their epoch.
    #[cfg(feature = "hbss")]
    pub fn with_chain(
        mut self,
        path: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (path, set) = (path.as_ref(), &self.set);
        let Body::Hbss(public) = &mut self.body else {
            return Err(Error::refused(format!("{set} has no chain"))).about(path);
        };
        public.chain =
            Some(few_time::chain::read(public, self.compute, path, settings).about(path)?.into());
        Ok(self)
    }

    /// The key in another form. See `write` for a large table.
    pub fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.write(encoding, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// Passes the key in another form to `sink`, in pieces.
    pub fn write(
        &self,
        encoding: Encoding,
        sink: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match (&self.body, encoding) {
            #[cfg(feature = "hbss")]
            (Body::Hbss(public), Encoding::Pem | Encoding::Raw) if self.set.has_table() => {
                if encoding == Encoding::Pem {
                    sink(&few_time::table::header(&self.set))?;
                }
                few_time::table::copy(&public.bytes, sink)
            }
            _ => sink(&format::encode_public(self, encoding)?),
        }
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// The raw key, without the number that starts an XMSS key. This is empty for a table that
    /// stays in its file, which only [`write`](Self::write) gives.
    pub fn as_bytes(&self) -> &[u8] {
        match &self.body {
            Body::Root(_, bytes) => bytes,
            #[cfg(feature = "hbss")]
            Body::Hbss(public) => hbss::ReadAt::as_slice(&public.bytes).unwrap_or_default(),
        }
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

    /// Verifies a signature of a message of any size. See [`Error::is_invalid_signature`].
    pub fn verify(
        &self,
        mut message: impl Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error> {
        as_key_demands(self.prehash, &mut message, options, |message, options| match &self.body {
            Body::Root(verifier, bytes) => {
                verifier.verify((self.compute, bytes), message, signature, options)
            }
            #[cfg(feature = "hbss")]
            Body::Hbss(public) => public.verify(self.compute, message, signature, options),
        })
    }

    /// Verifies pairs of message and signature side by side, and answers for each in order.
    pub fn verify_batch<'s, M: Message>(
        &self,
        signed: impl IntoIterator<Item = (M, &'s [u8])>,
        options: &Options<'_>,
    ) -> Vec<Result<(), Error>> {
        let signed = signed.into_iter();
        match &self.body {
            Body::Root(verifier, bytes) => {
                let claims = signed.map(|(mut message, signature)| {
                    as_key_demands(self.prehash, &mut message, options, |message, options| {
                        verifier.claim(bytes, message, signature, options)
                    })
                });
                verifier.decide_batch((self.compute, bytes), claims)
            }
            // One signature fills the lanes by itself.
            #[cfg(feature = "hbss")]
            Body::Hbss(_) => {
                signed.map(|(message, bytes)| self.verify(message, bytes, options)).collect()
            }
        }
    }
}

impl std::fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let start = &self.as_bytes()[..self.as_bytes().len().min(128)];
        write!(f, "PublicKey({}, {start:02x?})", self.set)
    }
}

/// A table that stays in its file is not compared, and equals nothing.
impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        let parts = (&self.set, self.as_bytes(), self.prehash);
        !parts.1.is_empty() && parts == (&other.set, other.as_bytes(), other.prehash)
    }
}

#[cfg(all(test, feature = "slh-dsa"))]
mod tests {
    use super::*;

    /// No result shows it, since all kernels give the same bytes.
    #[test]
    fn a_key_takes_the_kernels_of_its_settings() {
        let compute = Compute::new().on(hbs_core::Cpu::PORTABLE).one_thread();
        let key = PublicKey::from_bytes(&"SLH-DSA-SHA2-128f".parse().unwrap(), &[0; 32]).unwrap();
        assert_eq!(key.under(&Settings::new().compute(compute)).unwrap().compute, compute);
    }
}

//! SPHINCS+ and SLH-DSA, over any hash.

use std::sync::Arc;

use hbs_core::internal::{Counter, Named, SphincsScheme as Scheme};
use hbs_core::{Compute, Message, Options, PreHash};
use zeroize::Zeroizing;

use super::interface::{
    Algorithm, AnyStore, Files, Indices, Public, Secret, Signed, Signing, Stored,
};
use super::root::Root;
use crate::description::{Convention, Description, Identifier, Sizes};
use crate::error::Error;
use crate::settings::Settings;

static FAMILIES: &[&[Named<&Scheme>]] = &[
    #[cfg(feature = "slh-dsa")]
    hbs_standard::slh_dsa::SETS,
    #[cfg(feature = "sphincs")]
    hbs_standard::sphincs::SETS,
    #[cfg(feature = "ascon-sign")]
    ascon_sign::SETS,
    #[cfg(feature = "k-sphincs")]
    k_sphincs::SETS,
    #[cfg(feature = "streebog-sphincs")]
    streebog_sphincs::SETS,
    #[cfg(feature = "kupyna-sphincs")]
    kupyna_sphincs::SETS,
];

pub(super) fn sets() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    FAMILIES.iter().copied().flatten().map(|&Named { ref info, scheme }| {
        let sizes = Sizes {
            seed: 3 * scheme.n(),
            public_key: 2 * scheme.n() as u64,
            signature: scheme.signature_bytes(),
        };
        let description = Description {
            takes_context: scheme.has_framing(),
            identifiers: identifiers(info.name),
            ..Description::new(info, sizes)
        };
        Arc::new(Sphincs { description, scheme }) as _
    })
}

fn identifiers(name: &str) -> Vec<Identifier> {
    use PreHash::{Sha256, Sha512, Shake128, Shake256};
    // The last arc of the RFC's identifier, its pre-hash, and the end of Open Quantum Safe's.
    const KNOWN: [(&str, u32, PreHash, &str); 12] = [
        ("SHA2-128s", 20, Sha256, "4.16"),
        ("SHA2-128f", 21, Sha256, "4.13"),
        ("SHA2-192s", 22, Sha512, "5.12"),
        ("SHA2-192f", 23, Sha512, "5.10"),
        ("SHA2-256s", 24, Sha512, "6.12"),
        ("SHA2-256f", 25, Sha512, "6.10"),
        ("SHAKE-128s", 26, Shake128, "7.16"),
        ("SHAKE-128f", 27, Shake128, "7.13"),
        ("SHAKE-192s", 28, Shake256, "8.12"),
        ("SHAKE-192f", 29, Shake256, "8.10"),
        ("SHAKE-256s", 30, Shake256, "9.12"),
        ("SHAKE-256f", 31, Shake256, "9.10"),
    ];
    let id = |oid: String, convention, prehash| Identifier {
        oid: oid.parse().expect("a valid identifier"),
        convention,
        prehash,
    };
    let nist = |arc, hash| id(format!("2.16.840.1.101.3.4.3.{arc}"), Convention::Rfc9909, hash);
    for (size, arc, hash, oqs) in KNOWN {
        if name.strip_prefix("SLH-DSA-") == Some(size) {
            return vec![nist(arc, None), nist(arc + 15, Some(hash))];
        } else if name == format!("SPHINCS-{size}-simple") {
            return vec![id(format!("1.3.9999.6.{oqs}"), Convention::OpenQuantumSafe, None)];
        }
    }
    Vec::new()
}

struct Sphincs {
    description: Description,
    scheme: &'static Scheme,
}

impl Sphincs {
    fn blank(&self, settings: &Settings) -> Box<Key> {
        let (scheme, compute) = (self.scheme, settings.chosen_compute());
        Box::new(Key { scheme, compute, bytes: vec![0; 4 * scheme.n()].into(), kept: Vec::new() })
    }
}

impl Algorithm for Sphincs {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        let mut key = self.blank(settings);
        self.scheme.derive(key.compute, seed, &mut key.bytes)?;
        Ok(key)
    }

    fn load(&self, stored: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        let mut key = self.blank(settings);
        self.scheme.import(key.compute, stored.bytes, &mut key.bytes)?;
        Ok(key)
    }

    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error> {
        Ok(Arc::new(Root { verifier: self.scheme, bytes }))
    }
}

/// A secret key, which is its own signer.
struct Key {
    scheme: &'static Scheme,
    compute: Compute,
    bytes: Zeroizing<Vec<u8>>,
    kept: Vec<u8>,
}

impl Secret for Key {
    fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.bytes[self.bytes.len() / 2..].to_vec())
    }

    fn indices(&self) -> Option<Indices> {
        None
    }

    fn into_signer(
        self: Box<Self>,
        _: Option<AnyStore>,
        _: Option<Files>,
        _: &Settings,
    ) -> Result<Box<dyn Signing>, Error> {
        Ok(self)
    }
}

impl Signing for Key {
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Signed, Error> {
        let len = self.scheme.signature_bytes();
        let key = (self.compute, &self.bytes[..], &self.kept[..]);
        self.scheme.sign(key, message, options, &mut buffer[..len])?;
        Ok(Signed { len, index: None })
    }

    fn with_counter(&self, _: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error> {
        Ok(())
    }

    fn keep_upper_layers(&mut self, budget: usize) {
        self.kept = self.scheme.keep_upper_layers((self.compute, &self.bytes), budget);
    }
}

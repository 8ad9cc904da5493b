//! SPHINCS+ and SLH-DSA, over any hash.

use std::sync::Arc;

use hbs_core::internal::{Counter, Named, SphincsScheme as Scheme, SphincsSecret};
use hbs_core::{Message, Options};

use super::interface::{
    Algorithm, AnyStore, Files, Indices, Public, Secret, Signed, Signing, Stored,
};
use super::root::Root;
use crate::cache::USUAL_LIMIT;
use crate::description::{Description, Sizes};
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
    FAMILIES.iter().copied().flatten().map(set)
}

pub(super) fn set(&Named { ref info, scheme }: &Named<&'static Scheme>) -> Arc<dyn Algorithm> {
    let sizes = Sizes {
        seed: scheme.seed_bytes(),
        public_key: scheme.public_key_bytes() as u64,
        signature: scheme.signature_bytes(),
    };
    let takes_context = scheme.has_framing();
    Arc::new(Sphincs {
        description: Description { takes_context, ..Description::new(info, sizes) },
        scheme,
    })
}

struct Sphincs {
    description: Description,
    scheme: &'static Scheme,
}

impl Algorithm for Sphincs {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        let (scheme, compute) = (self.scheme, settings.chosen_compute());
        let secret = SphincsSecret::derive(scheme, seed, compute, settings.upper_layers)?;
        Ok(Box::new(Key { scheme, secret, is_saved: false }))
    }

    fn load(&self, stored: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        let (scheme, compute, budget) =
            (self.scheme, settings.chosen_compute(), settings.upper_layers);
        let nodes = stored.cache.and_then(|cache| cache.load(USUAL_LIMIT.max(budget as u64)));
        let nodes = nodes.filter(|nodes| nodes.len() >= SphincsSecret::cache_bytes(scheme, budget));
        let is_saved = nodes.is_some();
        let secret = match nodes {
            Some(nodes) => SphincsSecret::load_with_cache(scheme, stored.bytes, compute, nodes)?,
            None => SphincsSecret::load(scheme, stored.bytes, compute, budget)?,
        };
        Ok(Box::new(Key { scheme, secret, is_saved }))
    }

    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error> {
        Ok(Arc::new(Root { scheme: self.scheme, bytes }))
    }
}

/// A secret key, which is its own signer.
struct Key {
    scheme: &'static Scheme,
    secret: SphincsSecret,
    /// Whether the nodes that it keeps came from its cache.
    is_saved: bool,
}

impl Secret for Key {
    fn as_bytes(&self) -> &[u8] {
        self.secret.as_bytes()
    }

    fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.secret.public_key().to_vec())
    }

    fn indices(&self) -> Option<Indices> {
        None
    }

    fn into_signer(
        self: Box<Self>,
        _: Option<AnyStore>,
        files: Option<Files>,
        _: &Settings,
    ) -> Result<Box<dyn Signing>, Error> {
        let nodes = self.secret.export_cache();
        if let Some(files) = files.filter(|_| !self.is_saved && !nodes.is_empty()) {
            _ = files.cache.save(&[nodes]);
        }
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
        self.secret.sign(message, options, &mut buffer[..len])?;
        Ok(Signed { len, index: None })
    }

    fn with_counter(&self, _: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error> {
        Ok(())
    }

    fn keep_upper_layers(&mut self, budget: usize) {
        // If the system refuses the memory, signing is only slower.
        _ = self.secret.keep_upper_layers(budget);
    }
}

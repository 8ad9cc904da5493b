//! XMSS and XMSS^MT, over any hash.

use std::sync::Arc;

use hbs_core::internal::{Counter, Named, XmssScheme as Scheme, XmssSecret, XmssSigner};
use hbs_core::{Message, Options};

use super::interface::{
    Algorithm, AnyStore, Files, Indices, Next, Public, Secret, Signed, Signing, Stored,
};
use super::root::Root;
use crate::cache::{CacheFile, USUAL_LIMIT};
use crate::description::{Description, Sizes};
use crate::error::Error;
use crate::settings::Settings;

static FAMILIES: &[&[&[Named<&Scheme>]]] = &[
    #[cfg(feature = "xmss")]
    hbs_standard::xmss::SETS,
    #[cfg(feature = "k-xmss")]
    k_xmss::SETS,
];

pub(super) fn sets() -> impl Iterator<Item = Arc<dyn Algorithm>> {
    FAMILIES.iter().copied().flatten().copied().flatten().map(set)
}

pub(super) fn set(&Named { ref info, scheme }: &Named<&'static Scheme>) -> Arc<dyn Algorithm> {
    let sizes = Sizes {
        seed: scheme.seed_bytes(),
        public_key: scheme.public_key_bytes() as u64,
        signature: scheme.signature_bytes(),
    };
    let description = Description {
        capacity: Some(scheme.capacity()),
        number: Some(scheme.oid()),
        ..Description::new(info, sizes)
    };
    Arc::new(Xmss { description, scheme })
}

struct Xmss {
    description: Description,
    scheme: &'static Scheme,
}

impl Algorithm for Xmss {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        let (scheme, progress) = (self.scheme, &mut settings.meter(self.scheme.tree_leaves()));
        Ok(Box::new(Key {
            scheme,
            secret: XmssSecret::derive(scheme, seed, settings.xmss, progress)?,
        }))
    }

    fn load(&self, stored: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error> {
        let scheme = self.scheme;
        Ok(Box::new(Key { scheme, secret: XmssSecret::load(scheme, stored.bytes, settings.xmss)? }))
    }

    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error> {
        Ok(Arc::new(Root { scheme: self.scheme, bytes }))
    }

    fn index_of(&self, signature: &[u8]) -> Option<u64> {
        Some(self.scheme.index_of(signature))
    }
}

struct Key {
    scheme: &'static Scheme,
    secret: XmssSecret,
}

impl Secret for Key {
    fn as_bytes(&self) -> &[u8] {
        self.secret.as_bytes()
    }

    fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.secret.public_key())
    }

    fn indices(&self) -> Option<Indices> {
        Some(Indices { store_id: self.secret.public_key(), count: self.scheme.capacity() })
    }

    fn into_signer(
        self: Box<Self>,
        store: Option<AnyStore>,
        files: Option<Files>,
        settings: &Settings,
    ) -> Result<Box<dyn Signing>, Error> {
        let Self { scheme, mut secret } = *self;
        let (cache, next) = files.map(|files| (files.cache, files.next)).unzip();
        if let Some(bytes) = cache.as_ref().and_then(|cache| cache.load(USUAL_LIMIT)) {
            secret.import_cache(&bytes)?;
        }
        let mut inner = secret.into_signer(store.expect("a key with indices gets a store"));
        let next = match next {
            Some(Next::At(index)) => Some(index),
            // With one tree, every index needs the same work.
            Some(Next::Unknown) if scheme.layers() == 1 => Some(0),
            _ => None,
        };
        if let Some(next) = next {
            let leaves = inner.leaves_to_warm_up(next)?;
            inner.warm_up(next, &mut settings.meter(leaves))?;
        }
        let signer = Signer { scheme, inner, cache };
        signer.save_cache();
        Ok(Box::new(signer))
    }
}

struct Signer {
    scheme: &'static Scheme,
    inner: XmssSigner<AnyStore>,
    cache: Option<CacheFile>,
}

impl Signer {
    fn save_cache(&self) {
        if let Some(file) = &self.cache
            && let Ok(Some(bytes)) = self.inner.export_cache()
        {
            _ = file.save(&[&bytes]);
        }
    }
}

impl Signing for Signer {
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Signed, Error> {
        let len = self.scheme.signature_bytes();
        let index = self.inner.sign(message, options, &mut buffer[..len])?;
        self.save_cache();
        Ok(Signed { len, index: Some(index) })
    }

    fn with_counter(&self, then: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error> {
        Ok(self.inner.with_counter(then)?)
    }
}

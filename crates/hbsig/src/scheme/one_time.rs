//! The secret keys and signers of the schemes with one-time keys: XMSS and LMS.

use hbs_core::internal::{Begun, Counter, StatefulSecret, StatefulSigner};
use hbs_core::{Message, Options};

use super::{AnyStore, Files, Indices, Next, Secret, Signing, Written};
use crate::cache::{CacheFile, USUAL_LIMIT};
use crate::error::Error;
use crate::journal::SeedId;
use crate::settings::Settings;

impl Secret for StatefulSecret {
    fn as_bytes(&self) -> &[u8] {
        StatefulSecret::as_bytes(self)
    }

    fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(StatefulSecret::public_key(self))
    }

    fn indices(&self) -> Option<Indices> {
        // SK_PRF of XMSS is left out, since no one-time key depends on it.
        let (scheme, bytes) = (self.scheme(), self.as_bytes());
        let public = &bytes[scheme.secret_bytes()..scheme.seed_bytes()];
        let seed = SeedId::new(&[&bytes[..scheme.n()], public]);
        Some(Indices { store_id: self.public_key(), count: scheme.capacity(), seed })
    }

    fn into_signer(
        self: Box<Self>,
        store: Option<AnyStore>,
        files: Option<Files>,
        settings: &Settings,
    ) -> Result<Box<dyn Signing>, Error> {
        let mut secret = *self;
        let (layers, signature_bytes) =
            (secret.scheme().layers(), secret.scheme().signature_bytes());
        let (cache, next) = files.map(|files| (files.cache, files.next)).unzip();
        if let Some(bytes) = cache.as_ref().and_then(|cache| cache.load(USUAL_LIMIT)) {
            secret.import_cache(&bytes)?;
        }
        let mut inner = secret.into_signer(store.expect("a key with indices gets a store"));
        let next = match next {
            Some(Next::At(index)) => Some(index),
            // With one tree, every index needs the same work.
            Some(Next::Unknown) if layers == 1 => Some(0),
            _ => None,
        };
        if let Some(next) = next {
            let leaves = inner.leaves_to_warm_up(next)?;
            inner.warm_up(next, &mut settings.meter(leaves))?;
        }
        let signer = OneTimeSigner { signature_bytes, inner, cache };
        signer.save_cache();
        Ok(Box::new(signer))
    }
}

struct OneTimeSigner {
    signature_bytes: usize,
    inner: StatefulSigner<AnyStore>,
    cache: Option<CacheFile>,
}

impl OneTimeSigner {
    fn save_cache(&self) {
        if let Some(file) = &self.cache
            && let Ok(Some(bytes)) = self.inner.export_cache()
        {
            _ = file.save(&[&bytes]);
        }
    }
}

impl Signing for OneTimeSigner {
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Written, Error> {
        let len = self.signature_bytes;
        let begun = self.inner.begin(message, options, &mut buffer[..len])?;
        self.save_cache();
        Ok(Written { len, index: Some(begun.index()), begun: Some(begun) })
    }

    fn spend(&self, batch: Vec<(Begun, &mut [u8])>) {
        self.inner.spend(batch);
    }

    fn with_counter(&self, then: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error> {
        Ok(self.inner.with_counter(then)?)
    }
}

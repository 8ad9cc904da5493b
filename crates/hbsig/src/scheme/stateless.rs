//! SPHINCS+ and SLH-DSA, over any hash.

use hbs_core::internal::{Counter, SphincsScheme as Scheme, SphincsSecret};
use hbs_core::sphincs::Parameters;
use hbs_core::{Message, Options};

use super::{AnyStore, Files, Indices, Material, Secret, Signing, Written};
use crate::cache::{CacheFile, USUAL_LIMIT};
use crate::error::Error;
use crate::set::{MOST_HASHES, SLOW_HASHES, Set};
use crate::settings::Settings;

/// Reports the leaves of the top tree, if it is tall.
fn tree_meter(scheme: &Scheme, settings: &Settings) -> impl FnMut(u64) + Send {
    settings.meter_if(scheme.has_tall_trees(), 1 << scheme.parameters().h_prime)
}

/// How the root in a secret key is known to be right.
#[derive(Clone, Copy, PartialEq)]
enum RootIs {
    /// It is not yet, and the key must not sign.
    Unchecked,
    /// The top tree was built from the seed.
    Built,
    /// The key's cache file has that root, and all the nodes that the key keeps.
    Cached,
}

/// A secret key, which is its own signer.
pub(super) struct StatelessKey {
    scheme: Scheme,
    secret: SphincsSecret,
    root: RootIs,
    settings: Settings,
}

impl StatelessKey {
    pub fn new(
        set: &Set,
        scheme: Scheme,
        from: Material<'_>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        if let Some(hashes) =
            set.slow_work().into_iter().flatten().max().filter(|&most| most > MOST_HASHES)
        {
            return Err(Error::refused(format!(
                "a key or a signature of {set} would take over 2^{} hashes, and the limit is 2^{}; \
                 give it lower trees",
                hashes.ilog2(),
                MOST_HASHES.ilog2()
            )));
        }
        let (compute, budget) = (settings.chosen_compute(), settings.upper_layers);
        let key = |secret, root| Self { scheme, secret, root, settings: settings.clone() };
        let (secret, cache) = match from {
            Material::Seed(seed) => {
                let progress = &mut tree_meter(&scheme, settings);
                let secret = SphincsSecret::derive(&scheme, seed, compute, budget, progress)?;
                return Ok(key(secret, RootIs::Built));
            }
            Material::Stored(bytes, cache) => {
                (SphincsSecret::unchecked(&scheme, bytes, compute)?, cache)
            }
        };
        let nodes = cache.and_then(|cache| cache.load(USUAL_LIMIT.max(budget as u64)));
        match nodes.filter(|nodes| nodes.len() >= SphincsSecret::cache_bytes(&scheme, budget)) {
            Some(nodes) => Ok(key(secret.with_cache(nodes)?, RootIs::Cached)),
            // Such a tree takes seconds or minutes, which only signing is worth.
            None if scheme.has_tall_trees() => Ok(key(secret, RootIs::Unchecked)),
            None => key(secret, RootIs::Unchecked).with_root_checked(),
        }
    }

    fn with_root_checked(self) -> Result<Self, Error> {
        if self.root != RootIs::Unchecked {
            return Ok(self);
        }
        let Self { scheme, secret, settings, .. } = self;
        let secret = secret.check(settings.upper_layers, &mut tree_meter(&scheme, &settings))?;
        Ok(Self { scheme, secret, root: RootIs::Built, settings })
    }
}

impl Secret for StatelessKey {
    fn as_bytes(&self) -> &[u8] {
        self.secret.as_bytes()
    }

    fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(self.secret.public_key().to_vec())
    }

    fn indices(&self) -> Option<Indices> {
        None
    }

    fn lacks_cache(&self) -> bool {
        self.root == RootIs::Unchecked
    }

    fn checked(self: Box<Self>) -> Result<Box<dyn Secret>, Error> {
        Ok(Box::new(self.with_root_checked()?))
    }

    fn save_cache(&self, file: &CacheFile) {
        let nodes = self.secret.export_cache();
        if self.root == RootIs::Built && !nodes.is_empty() {
            _ = file.save(&[nodes]);
        }
    }

    fn into_signer(
        self: Box<Self>,
        _: Option<AnyStore>,
        files: Option<Files>,
        _: &Settings,
    ) -> Result<Box<dyn Signing>, Error> {
        let key = self.with_root_checked()?;
        files.inspect(|files| key.save_cache(&files.cache));
        Ok(Box::new(key))
    }
}

impl Signing for StatelessKey {
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Written, Error> {
        let len = self.scheme.signature_bytes();
        let (Parameters { a, k, .. }, hashes) =
            (self.scheme.parameters(), self.scheme.signing_hashes());
        let progress = &mut self.settings.meter_if(hashes >= SLOW_HASHES, (k as u64) << a);
        self.secret.sign(message, options, progress, &mut buffer[..len])?;
        Ok(Written { len, index: None, begun: None })
    }

    fn with_counter(&self, _: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error> {
        Ok(())
    }

    fn keep_upper_layers(&mut self, budget: usize) {
        // If the system refuses the memory, signing is only slower.
        _ = self.secret.keep_upper_layers(budget);
    }
}

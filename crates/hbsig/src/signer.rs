//! Signing with a key of any set.

use std::{fmt, path::PathBuf};

use hbs_core::internal::{SphincsScheme, XmssSigner};
use hbs_core::{Compute, Message, Options, PreHash};
use zeroize::Zeroizing;

use crate::cache::CacheFile;
use crate::prehash::as_key_demands;
use crate::secret::Material;
use crate::store::Store;
use crate::{Error, SecretKey, Set};

pub(crate) type AnyStore = Box<dyn Store + Send>;

/// What the signer of a stateful key file keeps beside it.
pub(crate) struct Files {
    pub cache: CacheFile,
    #[cfg_attr(not(feature = "hbss"), allow(dead_code))]
    pub chain: PathBuf,
    /// The index of the next signature, if one is left.
    pub next: Option<u64>,
}

/// Twice the whole tree of height 20 with 32-byte nodes. A larger cache is rebuilt, not read.
const MAX_XMSS_CACHE: u64 = 129 << 20;

enum Inner {
    Sphincs {
        scheme: &'static SphincsScheme,
        key: Zeroizing<Vec<u8>>,
        kept: Vec<u8>,
    },
    Xmss(Box<XmssSigner<AnyStore>>, Option<CacheFile>),
    #[cfg(feature = "hbss")]
    Hbss(crate::few_time::Signer),
}

/// A key that is ready to sign. Threads can share one.
pub struct Signer {
    set: Set,
    inner: Inner,
    compute: Compute,
    prehash: Option<PreHash>,
}

impl Signer {
    /// With `files`, the cache is loaded, or else built and saved.
    pub(crate) fn new(
        key: SecretKey,
        store: Option<AnyStore>,
        files: Option<Files>,
    ) -> Result<Self, Error> {
        let SecretKey { set, material, settings, prehash, .. } = key;
        let inner = match (material, store) {
            (Material::Sphincs(scheme, key), None) => Inner::Sphincs { scheme, key, kept: vec![] },
            (Material::Xmss(mut secret), Some(store)) => {
                let (cache, next) = files.map(|files| (files.cache, files.next)).unzip();
                if let Some(bytes) = cache.as_ref().and_then(|cache| cache.load(MAX_XMSS_CACHE)) {
                    secret.import_cache(&bytes)?;
                }
                let mut signer = secret.into_signer(store);
                if let Some(next) = next.flatten() {
                    let leaves = signer.leaves_to_warm_up(next)?;
                    signer.warm_up(next, &mut settings.meter(leaves))?;
                }
                save_cache(&signer, &cache);
                Inner::Xmss(signer.into(), cache)
            }
            #[cfg(feature = "hbss")]
            (Material::Hbss(secret), Some(store)) => {
                Inner::Hbss(crate::few_time::Signer::new(secret, store, files, &settings)?)
            }
            (_, None) => {
                return Err(Error::refused(format!("{set} is stateful, and needs a store")));
            }
            (_, Some(_)) => return Err(Error::refused(format!("{set} has no state to store"))),
        };
        Ok(Self { set, inner, compute: settings.chosen_compute(), prehash })
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// How many more signatures a stateful key can make.
    pub fn remaining(&self) -> Result<Option<u64>, Error> {
        Ok(match &self.inner {
            Inner::Sphincs { .. } => None,
            Inner::Xmss(signer, _) => Some(signer.remaining()?),
            #[cfg(feature = "hbss")]
            Inner::Hbss(signer) => Some(signer.remaining()?),
        })
    }

    /// Has a stateless key build and keep as many upper layers of its hypertree as fit in `budget`
    /// bytes. Signing is then faster, and gives the same bytes.
    pub fn cache_upper_layers(&mut self, budget: usize) {
        if let Inner::Sphincs { scheme, key, kept } = &mut self.inner {
            *kept = scheme.keep_upper_layers((self.compute, key), budget);
        }
    }

    /// Signs a message of any size. A stateful key's index is durable before this returns.
    pub fn sign(&self, mut message: impl Message, options: &Options<'_>) -> Result<Vec<u8>, Error> {
        let buffer = || vec![0; self.set.signature_bytes()];
        as_key_demands(self.prehash, &mut message, options, |message, options| match &self.inner {
            Inner::Sphincs { scheme, key, kept } => {
                let mut signature = buffer();
                scheme.sign((self.compute, key, kept), message, options, &mut signature)?;
                Ok(signature)
            }
            Inner::Xmss(signer, cache) => {
                let mut signature = buffer();
                signer.sign(message, options, &mut signature)?;
                save_cache(signer, cache);
                Ok(signature)
            }
            #[cfg(feature = "hbss")]
            Inner::Hbss(signer) => signer.sign(message, options),
        })
    }
}

fn save_cache(signer: &XmssSigner<AnyStore>, file: &Option<CacheFile>) {
    if let Some(file) = file
        && let Ok(Some(bytes)) = signer.export_cache()
    {
        file.save(&[&bytes]);
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("set", &self.set).finish_non_exhaustive()
    }
}

#[cfg(all(test, feature = "slh-dsa"))]
mod tests {
    use super::*;

    #[test]
    fn upper_layers_are_kept_within_their_budget_and_change_no_byte() {
        let (set, options) = ("SLH-DSA-SHA2-128f".parse().unwrap(), Options::new().deterministic());
        let key = SecretKey::from_seed(&set, &[1; 48], &crate::Settings::new()).unwrap();
        let mut signer = key.into_signer().unwrap();
        let before = signer.sign(b"m", &options).unwrap();
        signer.cache_upper_layers(100_000);
        let Inner::Sphincs { kept, .. } = &signer.inner else { panic!("it is stateless") };
        assert!((1..=100_000).contains(&kept.len()));
        assert_eq!(signer.sign(b"m", &options).unwrap(), before);
    }
}

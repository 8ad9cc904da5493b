//! Signing with a key of any set.

use std::fmt;

use hbs_core::internal::{SphincsScheme, XmssSigner};
use hbs_core::{Compute, Message, Options, PreHash};
use zeroize::Zeroizing;

use crate::cache::CacheFile;
use crate::prehash::as_key_demands;
use crate::secret::Material;
use crate::store::Store;
use crate::{Error, SecretKey, Set, Settings};

type AnyStore = Box<dyn Store + Send>;

enum Inner {
    Sphincs { scheme: &'static SphincsScheme, key: Zeroizing<Vec<u8>>, kept: Vec<u8> },
    Xmss(Box<XmssSigner<AnyStore>>),
}

/// A key that is ready to sign. Threads can share one.
pub struct Signer {
    set: Set,
    inner: Inner,
    compute: Compute,
    prehash: Option<PreHash>,
    cache: Option<CacheFile>,
}

impl Signer {
    pub(crate) fn new(key: SecretKey, store: Option<AnyStore>) -> Result<Self, Error> {
        let SecretKey { set, material, settings, prehash, .. } = key;
        let inner = match (material, store) {
            (Material::Sphincs(scheme, key), None) => Inner::Sphincs { scheme, key, kept: vec![] },
            (Material::Xmss(secret), Some(store)) => Inner::Xmss(secret.into_signer(store).into()),
            (_, None) => {
                return Err(Error::refused(format!("{set} is stateful, and needs a store")));
            }
            (_, Some(_)) => return Err(Error::refused(format!("{set} has no state to store"))),
        };
        Ok(Self { set, inner, compute: settings.chosen_compute(), prehash, cache: None })
    }

    /// Builds what the signature of `index` will need, and from now on keeps it in `cache`.
    pub(crate) fn keep_cache(
        &mut self,
        cache: CacheFile,
        index: u64,
        settings: &Settings,
    ) -> Result<(), Error> {
        if let Inner::Xmss(signer) = &mut self.inner {
            let leaves = signer.leaves_to_warm_up(index)?;
            signer.warm_up(index, &mut settings.meter(leaves))?;
        }
        self.cache = Some(cache);
        self.save_cache();
        Ok(())
    }

    fn save_cache(&self) {
        if let (Some(file), Inner::Xmss(signer)) = (&self.cache, &self.inner)
            && let Ok(Some(bytes)) = signer.export_cache()
        {
            file.save(&bytes);
        }
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// How many more signatures a stateful key can make.
    pub fn remaining(&self) -> Result<Option<u64>, Error> {
        Ok(match &self.inner {
            Inner::Sphincs { .. } => None,
            Inner::Xmss(signer) => Some(signer.remaining()?),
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
        let mut signature = vec![0; self.set.signature_bytes()];
        as_key_demands(self.prehash, &mut message, options, |message, options| {
            match &self.inner {
                Inner::Sphincs { scheme, key, kept } => {
                    scheme.sign((self.compute, key, kept), message, options, &mut signature)
                }
                Inner::Xmss(signer) => signer.sign(message, options, &mut signature),
            }
        })?;
        self.save_cache();
        Ok(signature)
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("set", &self.set).finish_non_exhaustive()
    }
}

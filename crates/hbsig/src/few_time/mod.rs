//! HBSS among the other schemes: its keys, its signers, and its two files that can be too large to
//! load, the table and the chain.

pub(crate) mod chain;
pub(crate) mod table;

use std::borrow::Cow;
use std::sync::Arc;

use hbs_core::internal::Lock;
use hbs_core::{Compute, Info, Message, Options, Standing};
use hbss::dynamic::{self, BudgetedSigner, Chain, ExtendingSigner};
use hbss::{Params, Variant};
use zeroize::Zeroizing;

use self::chain::ChainFile;
use self::table::KeyBytes;
use crate::cache::CacheFile;
use crate::set::Scheme;
use crate::signer::{AnyStore, Files};
use crate::{Error, Set, Settings};

/// The strength that every budget keeps.
const BITS: u32 = 256;

pub(crate) fn set(params: Params) -> Set {
    let (strength, warning) = match params.is_insecure() {
        true => (0, "this set is too small to be secure, and is for tests only"),
        false => (BITS, ""),
    };
    let info = Info::new("", "HBSS", Standing::Repaired, strength, warning);
    Set::new(Cow::Owned(params.to_string()), info, Scheme::Hbss(params))
}

/// The signatures of one key. An insecure set has no strength to keep, and is merely counted.
pub(crate) fn budget(params: Params) -> u64 {
    if params.is_insecure() { 1 << 32 } else { params.capacity(BITS) }
}

/// A public key, alone or with the successors that it has certified.
#[derive(Clone)]
pub(crate) struct Public {
    pub params: Params,
    pub bytes: KeyBytes,
    pub chain: Option<Arc<Chain<KeyBytes>>>,
}

impl Public {
    pub fn new(params: Params, bytes: KeyBytes) -> Result<Self, Error> {
        let public = Self { params, bytes, chain: None };
        public.anchor(Compute::new())?;
        Ok(public)
    }

    pub fn anchor(
        &self,
        compute: Compute,
    ) -> Result<dynamic::PublicKey<KeyBytes>, hbs_core::Error> {
        Ok(dynamic::PublicKey::new(self.params, self.bytes.clone())?.with_compute(compute))
    }

    pub fn verify(
        &self,
        compute: Compute,
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), hbs_core::Error> {
        match &self.chain {
            Some(chain) => chain.verify(message, signature, options),
            None => self.anchor(compute)?.verify(message, signature, options),
        }
    }
}

/// A secret key. Its bytes are the seed, followed in a tree variant by the root.
pub(crate) struct Secret {
    pub key: Box<dynamic::SecretKey>,
    pub bytes: Zeroizing<Vec<u8>>,
    pub extendable: bool,
}

impl Secret {
    pub fn derive(params: Params, seed: &[u8], settings: &Settings) -> Result<Self, Error> {
        let mut secret = Self::with_seed(params, seed, seed, settings)?;
        secret.extendable = settings.extendable;
        if secret.extendable && budget(params) < 2 {
            return Err(Error::refused("this set makes one signature, too few to extend"));
        }
        if !params.variant().has_table() {
            secret.key.prepare(&mut settings.reporter());
            secret.bytes = [seed, &secret.key.public_key()?[seed.len() / 3..]].concat().into();
        }
        Ok(secret)
    }

    pub fn load(params: Params, bytes: &[u8], settings: &Settings) -> Result<Self, Error> {
        let seed = params.seed_bytes() as usize;
        let root = if params.variant().has_table() { 0 } else { seed / 3 };
        hbs_core::Error::check_length("secret key", seed + root, bytes.len())?;
        Self::with_seed(params, &bytes[..seed], bytes, settings)
    }

    fn with_seed(
        params: Params,
        seed: &[u8],
        bytes: &[u8],
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (limits, compute) = (settings.limits, settings.chosen_compute());
        let key = dynamic::SecretKey::from_seed(params, seed, limits, compute)?.into();
        Ok(Self { key, bytes: bytes.to_vec().into(), extendable: false })
    }

    /// The raw public key. A table is built, in memory.
    pub fn public_key(&self) -> Result<Vec<u8>, Error> {
        Ok(match self.key.params().variant().has_table() {
            true => self.key.public_key()?,
            false => self.bytes[self.bytes.len() / 2..].to_vec(),
        })
    }

    /// How many counts its store hands out. Each of 2^32 epochs spends one signature on its link.
    pub fn counts(&self) -> u64 {
        let budget = budget(self.key.params());
        if self.extendable { (budget - 1).saturating_mul(1 << 32) } else { budget }
    }
}

/// With the epoch whose cache is on disk.
type Extending = (ExtendingSigner<AnyStore, ChainFile>, Option<u32>);

enum Counting {
    Budgeted(Box<BudgetedSigner<AnyStore>>),
    Extending(Box<Lock<Extending>>),
}

pub(crate) struct Signer {
    counting: Counting,
    cache: Option<CacheFile>,
    settings: Settings,
}

impl Signer {
    pub fn new(
        secret: Secret,
        store: AnyStore,
        files: Option<Files>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let Secret { mut key, extendable, .. } = secret;
        let (params, block) = (key.params(), settings.xmss.chosen_block());
        let (chain, next) = files.as_ref().map(|files| (files.chain.clone(), files.next)).unzip();
        // The checkpoints of a chain variant are secret, so they are made anew and never stored.
        let has_tree = matches!(params.variant(), Variant::Merkle | Variant::Multi);
        let cache = files.map(|files| files.cache).filter(|_| has_tree);

        let epoch =
            next.flatten().map(|next| if extendable { next / (budget(params) - 1) } else { 0 });
        let mut stored = cache.as_ref().and_then(|cache| load_cache(cache, params));
        let mut on_disk = stored.as_ref().map(|stored| stored.0);
        if let Some((_, nodes)) = stored.take_if(|stored| stored.0 == 0) {
            key.import_cache(nodes)?;
        } else if epoch == Some(0) {
            stored = None;
            key.prepare(&mut settings.reporter());
            cache
                .iter()
                .zip(key.export_cache())
                .for_each(|(file, nodes)| save_cache(file, 0, nodes));
            on_disk = Some(0);
        }

        let counting = if extendable {
            let cause = "an extendable key signs only from its key file, beside its chain";
            let links = ChainFile::open(chain.ok_or_else(|| Error::refused(cause))?, params)?;
            let mut signer = ExtendingSigner::with_budget(*key, store, links, budget(params))?;
            if let Some((epoch, nodes)) = stored {
                signer.import_cache(epoch, nodes)?;
            }
            Counting::Extending(Lock::new((signer.reserve_blocks(block), on_disk)).into())
        } else {
            let signer = BudgetedSigner::with_budget(*key, store, budget(params))?;
            Counting::Budgeted(signer.reserve_blocks(block).into())
        };
        Ok(Self { counting, cache, settings: settings.clone() })
    }

    pub fn remaining(&self) -> Result<u64, hbs_core::Error> {
        match &self.counting {
            Counting::Budgeted(signer) => signer.remaining(),
            Counting::Extending(shared) => shared.lock()?.0.remaining(),
        }
    }

    pub fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
    ) -> Result<Vec<u8>, hbs_core::Error> {
        let shared = match &self.counting {
            Counting::Budgeted(signer) => return signer.sign(message, options),
            Counting::Extending(shared) => shared,
        };
        let (signer, on_disk) = &mut *shared.lock()?;
        options.check_bare()?;
        let epoch = signer.prepare(&mut self.settings.reporter())?;
        if let (Some(file), Some((_, nodes))) = (&self.cache, signer.export_cache())
            && on_disk.replace(epoch) != Some(epoch)
        {
            save_cache(file, epoch, nodes);
        }
        signer.sign(message, options)
    }
}

/// The epoch comes last, so that the nodes need not be copied.
fn save_cache(file: &CacheFile, epoch: u32, nodes: &[u8]) {
    file.save(&[nodes, &epoch.to_be_bytes()]);
}

fn load_cache(file: &CacheFile, params: Params) -> Option<(u32, Vec<u8>)> {
    let mut nodes = file.load(params.cache_bytes() + 4)?;
    let epoch = u32::from_be_bytes(*nodes.last_chunk()?);
    nodes.truncate(nodes.len() - 4);
    Some((epoch, nodes))
}

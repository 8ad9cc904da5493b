//! The two ways in which an HBSS key counts.

use hbs_core::internal::{Counter, Lock};
use hbs_core::{Message, Options};
use hbss::dynamic::{Auditor, BudgetedSigner, ExtendingSigner, LinkStore};

use super::cache::EpochCache;
use super::chain::{ChainFile, OwnLinks};
use super::secret::FewTimeKey;
use crate::cache::CacheFile;
use crate::error::Error;
use crate::scheme::{AnyStore, Files, Next, Signing, Written};
use crate::settings::Settings;

/// The signatures of one key.
pub(super) fn budget(params: hbss::Params) -> u64 {
    crate::set::Set::from(params).capacity().expect("every HBSS set has one")
}

impl FewTimeKey {
    /// Builds what the key of epoch 0 signs from, and checks it. A damaged seed would otherwise
    /// spend the budget on signatures that are not valid.
    fn prepare(&self, cache: Option<&EpochCache>, settings: &Settings) -> Result<(), Error> {
        self.key.try_prepare(&mut settings.reporter())?;
        if let Some(expected) = self.tree_public_key()
            && expected != self.key.public_key()?
        {
            return Err(hbs_core::Error::InvalidKey.into());
        }
        cache.zip(self.key.export_cache()).inspect(|(cache, nodes)| cache.save(0, nodes));
        Ok(())
    }

    /// Has the key sign from `cache` without loading it, if it can.
    fn read_from(&mut self, cache: &EpochCache, settings: &Settings) -> bool {
        let (Some(public), Some(nodes)) = (self.tree_public_key(), cache.in_file(settings)) else {
            return false;
        };
        // The root follows PK.seed.
        self.key.read_cache_from(Box::new(nodes), &public[public.len() / 2..])
    }

    /// The checkpoints of a chain variant are secret, so they are made anew and never stored.
    fn cache(&self, file: CacheFile) -> Option<EpochCache> {
        let nodes = self.key.params().cache_bytes();
        self.tree_public_key().is_some().then_some(EpochCache { file, nodes })
    }
}

pub(super) struct Extending {
    signer: ExtendingSigner<AnyStore, ChainFile<OwnLinks>>,
    cache: Option<EpochCache>,
    /// The epoch whose cache is on disk.
    cached: Option<u32>,
    settings: Settings,
}

pub(super) enum FewTimeSigner {
    Budgeted(Box<BudgetedSigner<AnyStore>>),
    Extending(Box<Lock<Extending>>),
}

impl FewTimeSigner {
    pub fn budgeted(
        mut secret: FewTimeKey,
        store: AnyStore,
        files: Option<Files>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let is_spent = files.as_ref().is_some_and(|files| files.next == Next::Spent);
        let cache = files.and_then(|files| secret.cache(files.cache));
        if !cache.as_ref().is_some_and(|cache| secret.read_from(cache, settings)) {
            match cache.as_ref().and_then(EpochCache::load) {
                Some((0, nodes)) => secret.key.import_cache(nodes)?,
                _ if is_spent => {}
                _ => secret.prepare(cache.as_ref(), settings)?,
            }
        }
        let budget = budget(secret.key.params());
        let signer = BudgetedSigner::with_budget(secret.key, store, budget)?;
        Ok(Self::Budgeted(signer.reserve_blocks(settings.stateful.chosen_block()).into()))
    }

    pub fn extending(
        secret: FewTimeKey,
        store: AnyStore,
        files: Files,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (params, budget) = (secret.key.params(), budget(secret.key.params()));
        let own =
            OwnLinks { auditor: Auditor::new(&secret.key)?, anchor: secret.tree_public_key() };
        let mut chain = ChainFile::new(files.chain, params, own);
        // A chain that will not do is found before a count is spent.
        chain.links()?;

        let cache = secret.cache(files.cache);
        let mut stored = cache.as_ref().and_then(EpochCache::load);
        let mut cached = stored.as_ref().map(|stored| stored.0);
        if cached != Some(0) && matches!(files.next, Next::At(next) if next < budget - 1) {
            (stored, cached) = (None, Some(0));
            secret.prepare(cache.as_ref(), settings)?;
        }
        let mut signer = ExtendingSigner::with_budget(secret.key, store, chain, budget)?
            .reserve_blocks(settings.stateful.chosen_block());
        if let Some((epoch, nodes)) = stored {
            signer.import_cache(epoch, nodes)?;
        }
        let extending = Extending { signer, cache, cached, settings: settings.clone() };
        Ok(Self::Extending(Lock::new(extending).into()))
    }
}

impl Extending {
    fn sign(
        &mut self,
        message: &mut dyn Message,
        options: &Options<'_>,
    ) -> Result<(Vec<u8>, u64), Error> {
        let signed = self.signer.sign_counted(message, options, &mut self.settings.reporter());
        if let (Some(cache), Some((epoch, nodes))) = (&self.cache, self.signer.export_cache())
            && self.cached.replace(epoch) != Some(epoch)
        {
            cache.save(epoch, nodes);
        }
        Ok(signed?)
    }
}

impl Signing for FewTimeSigner {
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Written, Error> {
        let (signature, count) = match self {
            Self::Budgeted(signer) => signer.sign_counted(message, options)?,
            Self::Extending(shared) => shared.lock()?.sign(message, options)?,
        };
        buffer[..signature.len()].copy_from_slice(&signature);
        Ok(Written { len: signature.len(), index: Some(count), begun: None })
    }

    fn with_counter(&self, then: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error> {
        match self {
            Self::Budgeted(signer) => signer.with_counter(then)?,
            Self::Extending(shared) => then(shared.lock()?.signer.counter()),
        }
        Ok(())
    }
}

//! The two ways in which an HBSS key counts, and its cache on disk.

use hbs_core::internal::Lock;
use hbs_core::{Message, Options};
use hbss::Params;
use hbss::dynamic::{BudgetedSigner, ExtendingSigner};

use super::chain::ChainFile;
use super::{Secret, budget};
use crate::cache::CacheFile;
use crate::signer::{AnyStore, Files};
use crate::{Error, Settings};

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
        let Secret { mut key, bytes, extendable } = secret;
        let (params, block) = (key.params(), settings.xmss.chosen_block());
        let chain = match &files {
            _ if !extendable => None,
            Some(files) => Some(ChainFile::open(files.chain.clone(), params)?),
            None => {
                let cause = "an extendable key signs only from its key file, beside its chain";
                return Err(Error::refused(cause));
            }
        };
        // Of the next signature, if one is left.
        let epoch = files
            .as_ref()
            .map_or(Some(0), |files| files.next)
            .map(|next| if extendable { next / (budget(params) - 1) } else { 0 });
        // The checkpoints of a chain variant are secret, so they are made anew and never stored.
        let has_tree = !params.variant().has_table();
        let cache = files.map(|files| files.cache).filter(|_| has_tree);

        let mut stored = cache.as_ref().and_then(|cache| load_cache(cache, params));
        let mut on_disk = stored.as_ref().map(|stored| stored.0);
        if let Some((_, nodes)) = stored.take_if(|stored| stored.0 == 0) {
            key.import_cache(nodes)?;
        } else if epoch == Some(0) {
            key.prepare(&mut settings.reporter());
            // A damaged seed would otherwise spend the budget on signatures that are not valid.
            if has_tree && !bytes.ends_with(&key.public_key()?) {
                return Err(hbs_core::Error::InvalidKey.into());
            }
            if let (Some(file), Some(nodes)) = (&cache, key.export_cache()) {
                save_cache(file, 0, nodes);
            }
            (stored, on_disk) = (None, Some(0));
        }

        let counting = if let Some(links) = chain {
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

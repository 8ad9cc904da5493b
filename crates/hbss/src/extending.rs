//! A signer that goes on from epoch to epoch, and where it keeps its links.

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

use hbs_core::internal::Counter;
use hbs_core::state::Store;
use hbs_core::{Error, Message, Options};

use crate::budget::check_budget;
use crate::epochs::Epochs;
use crate::key::SecretKey;
use crate::params::STRENGTH;
use crate::work::{Progress, Sink};

/// Where an [`ExtendingSigner`] publishes its chain, which is just its links in order.
pub trait LinkStore {
    /// How many whole links are stored. This is asked before every signature, so that links which
    /// were lost meanwhile are made again.
    fn links(&mut self) -> Result<u32, Error>;

    /// Stores link `epoch`, which follows the last one, and which `write` passes to a sink.
    ///
    /// When this returns, the link must be durable; if `write` fails, no part of it may be kept.
    /// Another signer of the same key may have stored it meanwhile. That one made the same bytes,
    /// so nothing is then left to do.
    fn add_link(
        &mut self,
        epoch: u32,
        write: &mut dyn FnMut(Sink<'_>) -> Result<(), Error>,
    ) -> Result<(), Error>;
}

macro_rules! behind_pointer {
    ($($type:ty),*) => {$(
        impl<L: LinkStore + ?Sized> LinkStore for $type {
            fn links(&mut self) -> Result<u32, Error> {
                (**self).links()
            }

            fn add_link(
                &mut self,
                epoch: u32,
                write: &mut dyn FnMut(Sink<'_>) -> Result<(), Error>,
            ) -> Result<(), Error> {
                (**self).add_link(epoch, write)
            }
        }
    )*};
}
behind_pointer!(&mut L, Box<L>);

/// Links in memory, one to an element.
impl LinkStore for Vec<Vec<u8>> {
    fn links(&mut self) -> Result<u32, Error> {
        u32::try_from(self.len()).map_err(|_| Error::InvalidChain)
    }

    fn add_link(
        &mut self,
        _: u32,
        write: &mut dyn FnMut(Sink<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut link = Vec::new();
        write(&mut |piece| {
            link.extend_from_slice(piece);
            Ok(())
        })?;
        self.push(link);
        Ok(())
    }
}

/// A key that certifies a successor whenever its budget runs out.
///
/// Of a budget L, each epoch spends L − 1 on messages and one on its link, so count c belongs to
/// epoch c / (L − 1). **A key must keep one budget for life**, and must not also be given to a
/// [`BudgetedSigner`](crate::dynamic::BudgetedSigner). No signature is released before the links that it needs are stored.
///
/// ```
/// use hbss::dynamic::{Chain, ExtendingSigner, PublicKey, SecretKey};
/// use hbss::state::hazmat::MemoryStore;
/// use hbss::{Compute, Limits, Options};
///
/// let (params, options) = ("HBSS-Multi-SHA256-m10".parse()?, Options::new());
/// let key = SecretKey::generate(params, Limits::new(), Compute::new())?;
/// let anchor = PublicKey::new(params, key.public_key()?)?;
///
/// let mut links: Vec<Vec<u8>> = Vec::new();
/// let mut signer = ExtendingSigner::new(key, MemoryStore::new(0..u64::MAX), &mut links)?;
/// for _ in 0..10 {
///     signer.sign("more than one such key can bear", &options)?;
/// }
/// let signature = signer.sign("release 4.1", &options)?;
///
/// let chain = Chain::from_bytes(anchor, &links.concat(), Limits::new())?;
/// chain.verify("release 4.1", &signature, &options)?;
/// # Ok::<(), hbss::Error>(())
/// ```
pub struct ExtendingSigner<S, L> {
    epochs: Epochs,
    counter: Counter<S>,
    messages_per_epoch: u64,
    links: L,
}

impl<S: Store, L: LinkStore> ExtendingSigner<S, L> {
    /// The budget of each epoch is the capacity at 256 bits. The store hands out counts from 0 on,
    /// and knows the key by its [`store_id`](SecretKey::store_id).
    pub fn new(key: SecretKey, store: S, links: L) -> Result<Self, Error> {
        let budget = key.params().capacity(STRENGTH);
        Self::with_budget(key, store, links, budget)
    }

    /// A budget above the capacity at 256 bits is [`Error::Insecure`], unless the key's limits
    /// allow that.
    pub fn with_budget(key: SecretKey, store: S, links: L, budget: u64) -> Result<Self, Error> {
        if budget < 2 {
            return Err(Error::InvalidParameters("a key needs a budget of 2 or more to extend"));
        }
        check_budget(&key, budget)?;
        let messages_per_epoch = budget - 1;
        let counts = messages_per_epoch.saturating_mul(1 << u32::BITS);
        let counter = Counter::new(store, &key.store_id(), counts);
        Ok(Self { epochs: Epochs::new(key)?, counter, messages_per_epoch, links })
    }

    /// Reserves `count` signatures with each call of the store. Those still unused when the signer
    /// is dropped, or the process dies, are lost.
    #[must_use]
    pub fn reserve_blocks(mut self, count: u64) -> Self {
        self.counter.block = count;
        self
    }

    /// How many more signatures the store allows, over all epochs.
    pub fn remaining(&mut self) -> Result<u64, Error> {
        self.counter.remaining()
    }

    /// The epoch of the next signature. To be sure of it, this reserves that signature's count.
    pub fn next_epoch(&mut self) -> Result<u32, Error> {
        let count = self.counter.take()?;
        let epoch = (count.get() / self.messages_per_epoch) as u32;
        self.counter.give_back(count);
        Ok(epoch)
    }

    /// Does the slow work that the next signature needs: stores the missing links, and builds the
    /// cache. Returns the epoch. `progress` starts afresh for each key that has to be built.
    pub fn prepare(&mut self, progress: Progress<'_>) -> Result<u32, Error> {
        let epoch = self.next_epoch()?;
        for link in (self.links.links()?..epoch).map(|stored| stored + 1) {
            self.links.add_link(link, &mut |sink| self.epochs.write_link(link, sink, progress))?;
        }
        self.epochs.prepare(epoch, progress).map(|()| epoch)
    }

    /// Makes an extended signature. On failure the count is kept for the next call.
    pub fn sign(
        &mut self,
        mut message: impl Message,
        options: &Options<'_>,
    ) -> Result<Vec<u8>, Error> {
        Ok(self.sign_counted(&mut message, options, &mut |_, _| {})?.0)
    }

    /// `sign`, which also returns the count that the signature took.
    pub fn sign_counted(
        &mut self,
        message: &mut dyn Message,
        options: &Options<'_>,
        progress: Progress<'_>,
    ) -> Result<(Vec<u8>, u64), Error> {
        options.check_bare()?;
        let epoch = self.prepare(progress)?;
        // This is the count that `prepare` reserved.
        let count = self.counter.take()?;
        let number = count.get();
        let signed = self.epochs.sign(epoch, message, options);
        Ok((signed.inspect_err(|_| self.counter.give_back(count))?, number))
    }

    /// What hands out the counts.
    pub fn counter(&mut self) -> &mut Counter<S> {
        &mut self.counter
    }

    /// The cache that is held, and its epoch. That of `HBSS-Chain` is **secret**.
    pub fn export_cache(&self) -> Option<(u32, &[u8])> {
        self.epochs.export_cache()
    }

    /// Takes bytes from `export_cache` that the caller has authenticated, together with `epoch`.
    pub fn import_cache(&mut self, epoch: u32, bytes: Vec<u8>) -> Result<(), Error> {
        self.epochs.import_cache(epoch, bytes)
    }
}

impl<S, L> fmt::Debug for ExtendingSigner<S, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExtendingSigner").field("epochs", &self.epochs).finish_non_exhaustive()
    }
}

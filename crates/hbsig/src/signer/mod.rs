//! Signing with a key of any set.

mod batch;
mod logged;

use std::fmt;
use std::path::{Path, PathBuf};

use hbs_core::internal::Counter;
use hbs_core::{Compute, Message, Options, PreHash};

use self::logged::Logged;
use crate::error::Error;
use crate::fingerprint::Fingerprint;
use crate::journal::{self, Log};
use crate::prehash::as_key_demands;
use crate::public::PublicKey;
use crate::scheme::{AnyStore, Files, Signing, Written};
use crate::secret::SecretKey;
use crate::set::{EPOCH_BYTES, Set};
use crate::store::{FileStore, Store, Watched, Witness};

/// A key that is ready to sign. Threads can share one.
///
/// A signer that holds reserved indices refuses in a forked child, which must load the key again.
pub struct Signer {
    set: Set,
    inner: Box<dyn Signing>,
    pub(crate) prehash: Option<PreHash>,
    /// The size of the longest signature.
    buffer_bytes: usize,
    /// Whether the messages of a batch may be signed side by side.
    batch_compute: Compute,
    public: PublicSource,
    /// The folder of its journal.
    journal: Option<PathBuf>,
    /// What the log calls the key, if the journal is a named one.
    logged_as: Option<Fingerprint>,
}

/// A table is not kept, since it may not fit in memory. A second copy of the key can build it.
enum PublicSource {
    Key(PublicKey),
    Table(Box<SecretKey>),
}

impl SecretKey {
    /// The signer of a stateless key.
    pub fn into_signer(self) -> Result<Signer, Error> {
        Signer::new(self, Counting::None, None)
    }

    /// The signer of a stateful key, with the store that holds its unused indices.
    pub fn into_signer_with(self, store: impl Store + Send + 'static) -> Result<Signer, Error> {
        Signer::new(self, Counting::Other(Box::new(store)), None)
    }
}

/// Where a signer gets its indices.
pub(crate) enum Counting {
    None,
    /// A state file, and the named journal that it is paired with.
    File(Box<FileStore>, Option<PathBuf>),
    Other(AnyStore),
}

impl Signer {
    pub(crate) fn new(
        key: SecretKey,
        counting: Counting,
        files: Option<Files>,
    ) -> Result<Self, Error> {
        let set = key.set.clone();
        let named = match (set.is_stateful(), &counting) {
            (true, Counting::File(_, named)) => named.clone(),
            (true, Counting::None) => {
                return Err(Error::refused(format!("{set} is stateful, and needs a store")));
            }
            (true, _) | (false, Counting::None) => {
                let named = key.settings.journal.as_deref();
                named.map_or(Ok(None), |named| journal::make(Some(named)))?
            }
            (false, _) => return Err(Error::refused(format!("{set} has no state to store"))),
        };
        // A log that will not do is refused now, before an index is spent.
        named.as_deref().map(Log::lock).transpose()?;
        let cache = files.as_ref().map(|files| &files.cache);
        let logged_as = named.as_ref().map(|_| key.cached_fingerprint(cache)).transpose()?;
        let (store, journal): (Option<AnyStore>, _) = match counting {
            Counting::None => (None, named),
            Counting::File(store, _) => (Some(store), Some(journal::folder(named.as_deref())?)),
            Counting::Other(store) => match named.clone().zip(key.facts(logged_as)) {
                Some((folder, facts)) => {
                    (Some(Box::new(Watched(store, Witness::new(folder, facts)?))), named)
                }
                None => (Some(store), None),
            },
        };
        let public = match set.has_table() {
            true => PublicSource::Table(
                SecretKey::from_record(&key.record(), None, &key.settings)?.into(),
            ),
            false => PublicSource::Key(key.public_key()?),
        };
        let buffer_bytes =
            set.signature_bytes() + if key.is_extendable() { EPOCH_BYTES } else { 0 };
        // Such a key signs under one lock, and builds its successors there on rayon's threads.
        let compute = key.settings.chosen_compute();
        let batch_compute = if key.is_extendable() { compute.one_thread() } else { compute };
        let inner = key.inner.into_signer(store, files, &key.settings)?;
        Ok(Self {
            set,
            inner,
            prehash: key.prehash,
            buffer_bytes,
            batch_compute,
            public,
            journal,
            logged_as,
        })
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// The folder of its journal, if it has one.
    pub fn journal(&self) -> Option<&Path> {
        self.journal.as_deref()
    }

    /// The public key. The table of an HBSS set is built anew, in memory.
    pub fn public_key(&self) -> Result<PublicKey, Error> {
        match &self.public {
            PublicSource::Key(key) => Ok(key.clone()),
            PublicSource::Table(key) => key.public_key(),
        }
    }

    /// The room that `sign_into` needs.
    pub fn buffer_bytes(&self) -> usize {
        self.buffer_bytes
    }

    /// How many more signatures a stateful key can make.
    pub fn remaining(&self) -> Result<Option<u64>, Error> {
        Ok(self.with_counter(Counter::remaining)?.transpose()?)
    }

    /// Changes the choice of [`Settings::reserve_blocks`](crate::Settings::reserve_blocks), as one
    /// does who knows that only `count` messages are left.
    pub fn reserve_blocks(&self, count: u64) -> Result<(), Error> {
        self.with_counter(|counter| counter.block = count).map(drop)
    }

    /// Offers the store the indices that are reserved and unused, which dropping the signer would
    /// lose. Returns how many are lost even so, because another signer has reserved since.
    ///
    /// This is also a last look at the state, and fails if that has gone backward.
    pub fn finish(self) -> Result<u64, Error> {
        Ok(self.with_counter(Counter::release)?.transpose()?.unwrap_or(0))
    }

    fn with_counter<T>(
        &self,
        mut then: impl FnMut(&mut Counter<AnyStore>) -> T,
    ) -> Result<Option<T>, Error> {
        let mut result = None;
        self.inner.with_counter(&mut |counter| result = Some(then(counter)))?;
        Ok(result)
    }

    /// Has a stateless key build and keep as many upper layers of its hypertree as fit in `budget`
    /// bytes. Signing is then faster, and gives the same bytes.
    pub fn cache_upper_layers(&mut self, budget: usize) {
        self.inner.keep_upper_layers(budget);
    }

    /// Signs a message of any size. A stateful key's index is durable before this returns.
    pub fn sign(&self, mut message: impl Message, options: &Options<'_>) -> Result<Vec<u8>, Error> {
        self.sign_to_vec(None, &mut message, options)
    }

    /// `sign`, with the name under which a [journal](crate::Settings::journal) logs the message.
    pub fn sign_named(
        &self,
        name: &str,
        mut message: impl Message,
        options: &Options<'_>,
    ) -> Result<Vec<u8>, Error> {
        self.sign_to_vec(Some(name), &mut message, options)
    }

    /// Signs into the start of `buffer`, and returns the length of the signature.
    ///
    /// `buffer` has at least [`Set::signature_bytes`] bytes, and four more for an extendable key.
    /// After a failure it holds no part of a signature.
    pub fn sign_into(
        &self,
        mut message: impl Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<usize, Error> {
        let len = buffer.len().min(self.buffer_bytes);
        hbs_core::Error::check_length("signature buffer", self.buffer_bytes, len)?;
        self.sign_whole(None, &mut message, options, &mut buffer[..len])
    }

    fn sign_to_vec(
        &self,
        name: Option<&str>,
        message: &mut dyn Message,
        options: &Options<'_>,
    ) -> Result<Vec<u8>, Error> {
        let mut signature = vec![0; self.buffer_bytes];
        let len = self.sign_whole(name, message, options, &mut signature)?;
        signature.truncate(len);
        Ok(signature)
    }

    fn sign_whole(
        &self,
        name: Option<&str>,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<usize, Error> {
        let Written { len, begun, .. } = self.sign_and_log(name, message, options, buffer)?;
        self.inner.spend(Vec::from_iter(begun.zip(Some(buffer))));
        Ok(len)
    }

    /// The one way by which a signature leaves.
    fn sign_and_log(
        &self,
        file: Option<&str>,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Written, Error> {
        as_key_demands(self.prehash, message, options, |message, options| {
            let Some((folder, key)) = self.journal.as_ref().zip(self.logged_as) else {
                return self.inner.sign(message, options, buffer);
            };
            let mut message = Logged::new(message, options.prehash());
            let written = self.inner.sign(&mut message, options, buffer)?;
            let line = message.line(written.index, file);
            let logged = Log::lock(folder).and_then(|log| log.append(key, line));
            logged.map(|()| written).inspect_err(|_| zeroize::Zeroize::zeroize(buffer))
        })
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("set", &self.set).finish_non_exhaustive()
    }
}

//! Signing with a key of any set.

mod batch;

use std::fmt;

use hbs_core::internal::Counter;
use hbs_core::{Compute, Message, Options, PreHash};

use crate::cache::CacheFile;
use crate::error::{Error, ErrorKind};
use crate::fingerprint::Fingerprint;
use crate::journal::{Entry, Journal};
use crate::prehash::as_key_demands;
use crate::public::PublicKey;
use crate::scheme::{AnyStore, Files, Signing};
use crate::secret::SecretKey;
use crate::set::Set;
use crate::store::Store;

/// A key that is ready to sign. Threads can share one.
///
/// A signer that holds reserved indices refuses in a forked child, which must load the key again.
pub struct Signer {
    set: Set,
    inner: Box<dyn Signing>,
    prehash: Option<PreHash>,
    /// The size of the longest signature.
    buffer_bytes: usize,
    /// Whether the messages of a batch may be signed side by side.
    batch_compute: Compute,
    public: PublicSource,
    journal: Option<(Journal, Fingerprint)>,
}

/// A table is not kept, since it may not fit in memory. A second copy of the key can build it.
enum PublicSource {
    Key(PublicKey),
    Table(Box<SecretKey>),
}

impl SecretKey {
    /// The signer of a stateless key.
    pub fn into_signer(self) -> Result<Signer, Error> {
        Signer::new(self, None, None)
    }

    /// The signer of a stateful key, with the store that holds its unused indices.
    pub fn into_signer_with(self, store: impl Store + Send + 'static) -> Result<Signer, Error> {
        Signer::new(self, Some(Box::new(store)), None)
    }
}

impl Signer {
    pub(crate) fn new(
        key: SecretKey,
        store: Option<AnyStore>,
        files: Option<Files>,
    ) -> Result<Self, Error> {
        let set = key.set.clone();
        match (set.is_stateful(), &store) {
            (true, None) => {
                return Err(Error::refused(format!("{set} is stateful, and needs a store")));
            }
            (false, Some(_)) => return Err(Error::refused(format!("{set} has no state to store"))),
            _ => {}
        }
        let journal = match key.settings.journal.as_deref().map(Journal::open).transpose()? {
            Some(journal) => {
                Some((journal, fingerprint(&key, files.as_ref().map(|files| &files.cache))?))
            }
            None => None,
        };
        let public = match set.has_table() {
            true => PublicSource::Table(
                SecretKey::from_record(&key.record(), None, &key.settings)?.into(),
            ),
            false => PublicSource::Key(key.public_key()?),
        };
        // The signature of an extendable key starts with its epoch.
        let buffer_bytes = set.signature_bytes() + if key.is_extendable() { 4 } else { 0 };
        // Such a key signs under one lock, and builds its successors there on rayon's threads.
        let compute = key.settings.chosen_compute();
        let batch_compute = if key.is_extendable() { compute.one_thread() } else { compute };
        let inner = key.inner.into_signer(store, files, &key.settings)?;
        Ok(Self { set, inner, prehash: key.prehash, buffer_bytes, batch_compute, public, journal })
    }

    /// The set.
    pub fn set(&self) -> &Set {
        &self.set
    }

    /// The public key. The table of an HBSS set is built anew, in memory.
    pub fn public_key(&self) -> Result<PublicKey, Error> {
        match &self.public {
            PublicSource::Key(key) => Ok(key.clone()),
            PublicSource::Table(key) => key.public_key(),
        }
    }

    /// The room that `sign_into` needs.
    #[doc(hidden)]
    pub fn buffer_bytes(&self) -> usize {
        self.buffer_bytes
    }

    pub(crate) fn prehash(&self) -> Option<PreHash> {
        self.prehash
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
        self.sign_and_log(None, &mut message, options, &mut buffer[..len])
    }

    fn sign_to_vec(
        &self,
        name: Option<&str>,
        message: &mut dyn Message,
        options: &Options<'_>,
    ) -> Result<Vec<u8>, Error> {
        let mut signature = vec![0; self.buffer_bytes];
        let len = self.sign_and_log(name, message, options, &mut signature)?;
        signature.truncate(len);
        Ok(signature)
    }

    /// The one way by which a signature leaves.
    fn sign_and_log(
        &self,
        file: Option<&str>,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<usize, Error> {
        let signed = as_key_demands(self.prehash, message, options, |message, options| {
            self.inner.sign(message, options, buffer)
        })?;
        if let Some((journal, key)) = &self.journal
            && let Err(error) = journal.record(&Entry { key: *key, index: signed.index, file })
        {
            zeroize::Zeroize::zeroize(buffer);
            if error.kind() == ErrorKind::RolledBack {
                self.with_counter(Counter::retire)?;
            }
            return Err(error);
        }
        Ok(signed.len)
    }
}

/// The fingerprint of a table takes as long as making the key. Such a key has no other use for its
/// cache, so it is kept there.
fn fingerprint(key: &SecretKey, cache: Option<&CacheFile>) -> Result<Fingerprint, Error> {
    let Some(cache) = cache.filter(|_| key.set.has_table()) else { return key.fingerprint() };
    match cache.load(32).and_then(|bytes| bytes.try_into().ok()) {
        Some(bytes) => Ok(Fingerprint(bytes)),
        None => key.fingerprint().inspect(|found| drop(cache.save(&[found.as_bytes()]))),
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("set", &self.set).finish_non_exhaustive()
    }
}

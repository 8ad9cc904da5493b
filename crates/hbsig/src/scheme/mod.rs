//! Secret keys and signers, behind one interface. There are three kinds: stateless ones, those that
//! count one-time keys, and few-time ones.

// A build may leave out every scheme that has use for some part of the interface.
#![cfg_attr(not(feature = "hbss"), allow(dead_code))]

#[cfg(feature = "hbss")]
pub(crate) mod few_time;
mod one_time;
mod stateless;

use std::path::PathBuf;

use hbs_core::internal::{Begun, Counter, StatefulSecret};
use hbs_core::sphincs::Parameters;
use hbs_core::state::Store;
use hbs_core::{Message, Options, Standing};

use self::stateless::StatelessKey;
use crate::cache::CacheFile;
use crate::error::Error;
use crate::fingerprint::Sink;
use crate::journal::SeedId;
use crate::set::{Scheme, Set};
use crate::settings::Settings;

/// What a secret key is made from.
#[derive(Clone, Copy)]
pub(crate) enum Material<'a> {
    Seed(&'a [u8]),
    /// What `Secret::as_bytes` gave. An authentic cache spares checking the root.
    Stored(&'a [u8], Option<&'a CacheFile>),
}

pub(crate) fn secret(
    set: &Set,
    from: Material<'_>,
    settings: &Settings,
) -> Result<Box<dyn Secret>, Error> {
    check_strength(set, settings)?;
    match set.scheme() {
        Scheme::Sphincs(scheme) => {
            return Ok(Box::new(StatelessKey::new(set, *scheme, from, settings)?));
        }
        #[cfg(feature = "hbss")]
        Scheme::Hbss(params) => {
            return Ok(Box::new(few_time::FewTimeKey::new(*params, from, settings)?));
        }
        Scheme::Lms(scheme) => {
            _ = scheme.capacity().map_err(|rule| Error::refused(format!("{set}: {rule}")))?
        }
        Scheme::Xmss(_) => {}
    }
    let (scheme, choices) = (set.one_time().expect("its capacity is known"), settings.stateful);
    let progress = &mut settings.meter(scheme.top_leaves());
    Ok(Box::new(match from {
        Material::Seed(seed) => StatefulSecret::derive(scheme, seed, choices, progress)?,
        Material::Stored(bytes, _) => StatefulSecret::load(scheme, bytes, choices)?,
    }))
}

/// Refuses a set that is too small to be secure, unless that is allowed.
pub(crate) fn check_strength(set: &Set, settings: &Settings) -> Result<(), Error> {
    let is_weak = set.standing() == Standing::Own && set.strength() < Parameters::LEAST_BITS;
    match set.scheme() {
        Scheme::Sphincs(_) if is_weak && !settings.insecure => {
            Err(hbs_core::Error::Insecure.into())
        }
        #[cfg(feature = "hbss")]
        Scheme::Hbss(params) if params.is_insecure() => Ok(settings.limits.check(*params)?),
        _ => Ok(()),
    }
}

/// A secret key. It is wiped on drop.
pub(crate) trait Secret: Send + Sync {
    fn as_bytes(&self) -> &[u8];

    /// The raw public key.
    fn public_key(&self) -> Result<Vec<u8>, Error>;

    /// The same in pieces, for a key that may not fit in memory.
    fn write_public_key(&self, sink: Sink<'_>, _: &Settings) -> Result<(), Error> {
        sink(&self.public_key()?)
    }

    /// What a store knows this key by, and how many indices it has. A stateless key has neither.
    fn indices(&self) -> Option<Indices>;

    /// Whether a signer will first have to build a tree that takes long, and that a cache would have.
    fn lacks_cache(&self) -> bool {
        false
    }

    /// Builds that tree, and so checks the key's root.
    fn checked(self: Box<Self>) -> Result<Box<dyn Secret>, Error> {
        Err(Error::refused("only a stateless key is checked before it signs"))
    }

    /// Saves the nodes that making a stateless key has left. A failure only costs time later.
    fn save_cache(&self, _: &CacheFile) {}

    /// The signer. `store` is present just when the key has indices.
    fn into_signer(
        self: Box<Self>,
        store: Option<AnyStore>,
        files: Option<Files>,
        settings: &Settings,
    ) -> Result<Box<dyn Signing>, Error>;
}

/// The indices of a stateful key.
pub(crate) struct Indices {
    /// What a store knows the key by.
    pub store_id: Vec<u8>,
    /// They are those below this.
    pub count: u64,
    pub seed: SeedId,
}

pub(crate) type AnyStore = Box<dyn Store + Send>;

/// What the signer of a key file keeps beside it.
pub(crate) struct Files {
    /// It is loaded, or else built and saved.
    pub cache: CacheFile,
    /// Where an extendable key keeps its chain.
    pub chain: PathBuf,
    pub next: Next,
}

/// The index of the next signature, which tells a signer what to build beforehand.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Next {
    At(u64),
    /// No index is left.
    Spent,
    /// The key is stateless, or its store is not a file.
    Unknown,
}

/// What `Signing::sign` has written.
pub(crate) struct Written {
    pub len: usize,
    /// The index that was spent.
    pub index: Option<u64>,
    /// A one-time signature is left for later, so that those of a batch can share the lanes.
    pub begun: Option<Begun>,
}

/// A key that is ready to sign.
pub(crate) trait Signing: Send + Sync {
    /// Signs into the start of `buffer`, which has room for the longest signature.
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Written, Error>;

    /// Completes the signatures that `sign` has only begun.
    fn spend(&self, _batch: Vec<(Begun, &mut [u8])>) {}

    /// Calls `then` on what hands out the indices, if the key has any.
    fn with_counter(&self, then: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error>;

    /// Has a stateless key build and keep as much of its hypertree as fits in `budget` bytes.
    fn keep_upper_layers(&mut self, _budget: usize) {}
}

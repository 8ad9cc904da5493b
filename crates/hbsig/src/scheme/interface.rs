//! What the public types ask of a scheme. Each scheme is one module that implements these traits.

use std::fs::File;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) use hbs_core::internal::OneTime;
use hbs_core::internal::{Counter, Verifier};
use hbs_core::state::Store;
use hbs_core::{Compute, Message, Options};

use crate::cache::CacheFile;
use crate::description::Description;
use crate::error::Error;
use crate::fingerprint::Sink;
use crate::journal::SeedId;
use crate::settings::Settings;

/// A parameter set as a value.
pub(crate) trait Algorithm: Send + Sync + RefUnwindSafe {
    fn describe(&self) -> &Description;

    /// The key of a seed.
    fn generate(&self, seed: &[u8], settings: &Settings) -> Result<Box<dyn Secret>, Error>;

    /// Reads what `Secret::as_bytes` gave.
    fn load(&self, key: &Stored<'_>, settings: &Settings) -> Result<Box<dyn Secret>, Error>;

    /// The set of its public keys, if those tell less than its name does.
    fn of_public_keys(&self) -> Option<Arc<dyn Algorithm>> {
        None
    }

    /// Takes a raw public key of the right length.
    fn public(&self, bytes: Vec<u8>) -> Result<Arc<dyn Public>, Error>;

    /// Takes a table of the right length, which starts at `offset` and stays in its file.
    fn public_in_file(&self, _file: File, _offset: u64) -> Result<Arc<dyn Public>, Error> {
        Err(Error::refused(format!("{} has no table", self.describe().name)))
    }

    /// Refuses a set that is too small to be secure, unless that is allowed.
    fn check_strength(&self, _: &Settings) -> Result<(), Error> {
        Ok(())
    }

    /// Whether some signature of this set has `len` bytes.
    fn has_signatures_of(&self, len: usize) -> bool {
        len == self.describe().signature_bytes
    }

    /// The one-time key that a signature of the right length names, if the scheme has such.
    fn index_of(&self, _signature: &[u8]) -> Option<u64> {
        None
    }

    /// Shows `visit` the name of each one-time key that a signature of the right length uses, and
    /// what that key wrote.
    fn one_time_signatures(&self, _public_key: &[u8], _signature: &[u8], _visit: OneTime<'_>) {}
}

/// A secret key as it was stored.
pub(crate) struct Stored<'a> {
    pub bytes: &'a [u8],
    pub extendable: bool,
    /// If it is authentic, it spares checking the key's root.
    pub cache: Option<&'a CacheFile>,
}

/// A secret key. It is wiped on drop.
pub(crate) trait Secret: Send + Sync {
    fn as_bytes(&self) -> &[u8];

    /// The raw public key. A table is built, in memory.
    fn public_key(&self) -> Result<Vec<u8>, Error>;

    /// Passes the raw public key to `sink`. A table is built as it goes.
    fn write_public_key(&self, sink: Sink<'_>, _: &Settings) -> Result<(), Error> {
        sink(&self.public_key()?)
    }

    /// What a store knows this key by, and how many indices it has. A stateless key has neither.
    fn indices(&self) -> Option<Indices>;

    /// Whether a signer will first have to build a tree that takes long, and that a cache would have.
    fn lacks_cache(&self) -> bool {
        false
    }

    /// Checks now whatever `Algorithm::load` has left to the signer of a stateless key.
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

/// A key that is ready to sign.
pub(crate) trait Signing: Send + Sync {
    /// Signs into the start of `buffer`, which has room for the longest signature.
    fn sign(
        &self,
        message: &mut dyn Message,
        options: &Options<'_>,
        buffer: &mut [u8],
    ) -> Result<Signed, Error>;

    /// Calls `then` on what hands out the indices, if the key has any.
    fn with_counter(&self, then: &mut dyn FnMut(&mut Counter<AnyStore>)) -> Result<(), Error>;

    /// Has a stateless key build and keep as much of its hypertree as fits in `budget` bytes.
    fn keep_upper_layers(&mut self, _budget: usize) {}
}

/// What a signer has made.
pub(crate) struct Signed {
    pub len: usize,
    /// The index that it spent.
    pub index: Option<u64>,
}

/// A public key.
pub(crate) trait Public: Send + Sync {
    /// The raw key, unless it stays in its file.
    fn in_memory(&self) -> Option<&[u8]>;

    /// Passes the raw key to `sink`, in pieces.
    fn write(&self, sink: Sink<'_>) -> Result<(), Error>;

    /// What a store would know the key by, as in `Secret::indices`.
    fn store_id(&self) -> Result<Vec<u8>, Error>;

    fn verify(
        &self,
        compute: Compute,
        message: &mut dyn Message,
        signature: &[u8],
        options: &Options<'_>,
    ) -> Result<(), Error>;

    /// What verifies signatures side by side, where that is quicker.
    fn batch_verifier(&self, _: Compute) -> Option<Verifier<'_>> {
        None
    }

    /// The same key with the successors that the chain in a file certifies, if it can have any.
    fn with_chain(
        &self,
        _: File,
        _: Compute,
        _: &Settings,
    ) -> Option<Result<Arc<dyn Public>, Error>> {
        None
    }

    /// Why a signature cannot be valid under this key and its chain, whatever the message.
    fn misfit(&self, _signature: &[u8]) -> Option<Misfit> {
        None
    }
}

/// How a signature and a chain fail to belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// The signature is of an extendable key, and no chain was given.
    NeedsChain,
    /// A chain was given, and the signature is not of an extendable key.
    NeedsNoChain,
    /// The signature is of an epoch that the chain does not reach.
    BeyondChain {
        /// The epoch of the signature.
        epoch: u32,
        /// The last epoch of the chain.
        last: u32,
    },
}

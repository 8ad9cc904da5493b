//! A key on disk: `X.key` and `X.pub`, and for a stateful key `X.key.state` and `X.key.cache`.
//! An extendable key also has `X.chain`.

mod import;
mod new_files;
mod passphrase;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub use self::import::Imported;
use self::new_files::{Failure, NewFiles, state_of};
use crate::cache::CacheFile;
use crate::disk::{self, Draft, Role, Unfinished, with_suffix};
use crate::error::{About, Error};
use crate::fingerprint::Fingerprint;
use crate::format::{self, Opened, SecretRecord};
use crate::journal;
use crate::scheme::{Files, Next};
use crate::secret::SecretKey;
use crate::set::Set;
use crate::settings::Settings;
use crate::signer::{Counting, Signer};
use crate::store::hazmat::MemoryStore;
use crate::store::{FileStore, Store, Unused, Usage};

/// A secret key with the files beside it.
///
/// No call overwrites a key, a state or a public key, and one that fails leaves no file behind.
#[derive(Debug)]
pub struct KeyFile {
    /// With links resolved, so that every path to the key finds the same state.
    path: PathBuf,
    /// Whether the key came from a pipe or the like, and so has no files beside it.
    is_piped: bool,
    key: SecretKey,
}

impl KeyFile {
    /// Makes a new key, and writes `<stem>.key`, `<stem>.pub` and what else the set needs.
    pub fn generate(set: &Set, stem: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        Self::make(set, None, stem.as_ref(), settings).map(kept)
    }

    /// As `generate`. A stateful key signs only after a [claim](Self::claim), and a seed that a
    /// journal knows under another set is refused.
    pub fn from_seed(
        set: &Set,
        seed: &[u8],
        stem: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Self::make(set, Some(seed), stem.as_ref(), settings).map(kept)
    }

    fn make(
        set: &Set,
        seed: Option<&[u8]>,
        stem: &Path,
        settings: &Settings,
    ) -> Result<(Self, Vec<Unfinished>), Error> {
        // A tall tree takes minutes, so the names and the journal are tried first.
        let files = NewFiles::start(stem)?;
        if set.is_stateful() && seed.is_none() {
            journal::make(settings.for_file().journal.as_deref())?;
        }
        let key = match seed {
            Some(seed) => SecretKey::from_seed(set, seed, settings)?,
            None => SecretKey::generate(set, settings)?,
        };
        Self::write(files, key, 0..u64::MAX)
    }

    /// Writes the files of a stateless key, or of a stateful one that was just made.
    pub fn create(key: SecretKey, stem: impl AsRef<Path>) -> Result<Self, Error> {
        Self::write(NewFiles::start(stem.as_ref())?, key, 0..u64::MAX).map(kept)
    }

    /// Makes a key from `seed` or at random, with its cache and its chain, so that the first
    /// signature is quick. A failure or an interrupt in any of that leaves nothing behind.
    pub fn generate_whole(
        set: &Set,
        seed: Option<&[u8]>,
        stem: &Path,
        settings: &Settings,
    ) -> Result<(), Error> {
        let (mut file, mut named) = Self::make(set, seed, stem, settings)?;
        let later = [with_suffix(&file.path, ".cache"), file.chain_path()];
        named.extend(
            later.into_iter().filter(|path| disk::check_free(path).is_ok()).map(Unfinished::expect),
        );
        // This signer only builds, so it needs no claim and no log.
        file.key.settings.journal = None;
        match set.is_stateful() {
            true => file.signer(Counting::Other(Box::new(MemoryStore::new(0..0))), Next::At(0))?,
            false => file.signer(Counting::None, Next::Unknown)?,
        };
        Unfinished::keep_all(named);
        Ok(())
    }

    /// The indices below `usable` are spent, and those above it are not this key's own.
    fn write(
        files: NewFiles,
        mut key: SecretKey,
        usable: Range<u64>,
    ) -> Result<(Self, Vec<Unfinished>), Error> {
        let unused = key.set.is_stateful().then(|| key.take_indices()).transpose()?;
        let unused = unused.map(|unused| unused.within(usable));
        let path = files.path.clone();
        (key.share, key.settings) = (files.share, key.settings.for_file());
        let named = files.write(&key)?.finish(unused).map_err(|failure| match failure {
            Failure::Undone(cause) | Failure::Unsynced(cause, ..) => cause,
        })?;
        Ok((Self { path: path.canonicalize().about(&path)?, is_piped: false, key }, named))
    }

    /// Reads a secret key file. Its state is not touched.
    pub fn open(path: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        Self::from_opened(&Opened::open(path.as_ref())?, settings)
    }

    /// `open`, for a file that is open already.
    pub fn from_opened(opened: &Opened, settings: &Settings) -> Result<Self, Error> {
        let read = || {
            let record: SecretRecord =
                format::decode_secret(opened.head(), settings.chosen_passphrase())?;
            // A key may come from a pipe, which has no real path and no files beside it.
            let is_file = opened.file.metadata()?.is_file();
            let real = opened.path.canonicalize().ok().filter(|_| is_file);
            let cache = real.as_ref().map(|path| cache_of(path, &record.set, &record.bytes));
            let key = SecretKey::from_record(&record, cache.as_ref(), &settings.for_file())?;
            let (is_piped, path) = (real.is_none(), real.unwrap_or_else(|| opened.path.clone()));
            Ok::<_, Error>(Self { path, is_piped, key })
        };
        read().about(&opened.path)
    }

    /// The key.
    pub fn secret_key(&self) -> &SecretKey {
        &self.key
    }

    /// The key, to be joined with another store than its file.
    pub fn into_secret_key(self) -> SecretKey {
        self.key
    }

    /// The state file, and what it knows the key by.
    fn state(&self) -> Result<(FileStore, Vec<u8>), Error> {
        let store_id = self.key.store_id().about(&self.path)?;
        if self.is_piped {
            let cause = "a stateful key must be a file beside its state";
            return Err(Error::refused(cause)).about(&self.path);
        }
        Ok((state_of(&self.path, &self.key, self.key.share), store_id))
    }

    /// `state`, for a call that may pair it with a journal of version 1.
    fn state_to_change(&self) -> Result<(FileStore, Vec<u8>), Error> {
        let (mut state, store_id) = self.state()?;
        let is_named = self.key.settings.journal.is_some();
        state.facts = self.key.facts(is_named.then(|| self.fingerprint()).transpose()?);
        Ok((state, store_id))
    }

    fn fingerprint(&self) -> Result<Fingerprint, Error> {
        self.key.cached_fingerprint(Some(&self.cache()).filter(|_| !self.is_piped))
    }

    fn cache(&self) -> CacheFile {
        cache_of(&self.path, &self.key.set, self.key.as_bytes())
    }

    fn divisible_state(&self) -> Result<(FileStore, Vec<u8>), Error> {
        // Its last counts belong to an epoch that billions of links would have to reach.
        if self.key.is_extendable() {
            return Err(Error::refused("an extendable key cannot be split")).about(&self.path);
        }
        self.state_to_change()
    }

    fn chain_path(&self) -> PathBuf {
        match self.path.extension() {
            Some(extension) if extension == "key" => self.path.with_extension("chain"),
            _ => with_suffix(&self.path, ".chain"),
        }
    }

    /// The paths of the secret key and of the files beside it that signing may change.
    pub fn paths(&self) -> Vec<PathBuf> {
        let beside = ["", ".state", ".cache"].map(|suffix| with_suffix(&self.path, suffix));
        beside.into_iter().chain(self.key.is_extendable().then(|| self.chain_path())).collect()
    }

    /// How much of a stateful key is spent.
    pub fn usage(&self) -> Result<Option<Usage>, Error> {
        let read = || self.state().and_then(|(state, store_id)| state.usage(&store_id));
        self.key.set.is_stateful().then(read).transpose()
    }

    /// The folder of the journal that the state of a stateful key names.
    pub fn journal(&self) -> Result<PathBuf, Error> {
        let (state, store_id) = self.state()?;
        state.journal_folder(&store_id)
    }

    /// Lets a stateful key sign here, from the index `from` or a later one, and gives its usage.
    ///
    /// A key needs this if it has come from another machine or from a given seed, or if its state
    /// and its journal disagree. **`from` must be past every index that any copy of the key has
    /// used elsewhere.** The key never goes below what its state or a journal here knows, nor into
    /// indices that they know to be split off or deposited. Other copies here are refused from now on.
    pub fn claim(&self, from: u64) -> Result<Usage, Error> {
        let (mut state, store_id) = self.state()?;
        state.facts = self.key.facts(Some(self.fingerprint()?));
        state.claim(&store_id, from)
    }

    /// As [`PostgresStore::claim`](crate::store::PostgresStore::claim), but also past all that the
    /// named journal has seen.
    #[cfg(feature = "postgres")]
    pub fn claim_in(
        &self,
        store: &mut crate::store::PostgresStore,
        from: u64,
    ) -> Result<u64, Error> {
        let store_id = self.key.store_id().about(&self.path)?;
        let witness = match self.key.settings.journal.clone() {
            Some(folder) => self
                .key
                .facts(Some(self.fingerprint()?))
                .map(|facts| crate::store::Witness::new(folder, facts)),
            None => None,
        };
        store.claim_past(&store_id, from, witness.transpose()?.as_ref())
    }

    /// Takes the last `count` unused indices out of the state, durably, for another store.
    pub fn take_indices(&self, count: u64) -> Result<Unused, Error> {
        let (state, store_id) = self.divisible_state()?;
        state.split_off(&store_id, count)
    }

    /// Moves the last `count` unused indices to a new `<stem>.key`, with the same public key.
    ///
    /// This key gives them up before the other gets them, so a crash can lose them but never share
    /// them. After a failure this key still has them, unless the error is [`Error::IndicesLost`].
    pub fn split(&self, count: u64, stem: impl AsRef<Path>) -> Result<(), Error> {
        let (state, store_id) = self.divisible_state()?;
        let files = NewFiles::start(stem.as_ref())?;
        state.last_unused(&store_id, count)?;
        let cache = with_suffix(&files.path, ".cache");
        let files = files.write(&self.key)?;
        files.try_state()?;
        disk::uninterrupted(|| match files.finish(Some(state.split_off(&store_id, count)?)) {
            Ok(named) => {
                Unfinished::keep_all(named);
                Ok(())
            }
            Err(Failure::Undone(cause)) => Err(cause),
            Err(Failure::Unsynced(cause, named)) => {
                Unfinished::keep_all(named);
                Err(cause.losing(count))
            }
        })?;
        // The cache is the same for every share, and only saves time.
        _ = Draft::copy_of(&with_suffix(&self.path, ".cache"), &cache, Role::Cache)
            .and_then(Draft::create)
            .map(Unfinished::keep);
        Ok(())
    }

    /// Moves the last `count` unused indices to a database, which may have others of this key.
    ///
    /// The database is tried first. After a failure this key still has the indices, unless the
    /// error is [`Error::IndicesLost`].
    #[cfg(feature = "postgres")]
    pub fn deposit(
        &self,
        count: u64,
        store: &mut crate::store::PostgresStore,
    ) -> Result<(), Error> {
        let (state, store_id) = self.divisible_state()?;
        store.rehearse(&store_id, &state.last_unused(&store_id, count)?)?;
        disk::uninterrupted(|| store.deposit(state.split_off(&store_id, count)?))
    }

    /// The signer. It loads the key's cache, or builds and saves it. A stateful key counts in its
    /// state file.
    pub fn into_signer(self) -> Result<Signer, Error> {
        if !self.key.set.is_stateful() {
            return self.signer(Counting::None, Next::Unknown);
        }
        let (state, store_id) = self.state_to_change()?;
        let (usage, named) = state.check(&store_id)?;
        let next = if usage.remaining > 0 { Next::At(usage.next) } else { Next::Spent };
        self.signer(Counting::File(state.into(), named), next)
    }

    /// The signer of a stateful key that counts in another store than its state file, which need
    /// not exist. It still keeps its cache beside the key.
    pub fn into_signer_with(self, store: impl Store + Send + 'static) -> Result<Signer, Error> {
        if self.key.is_extendable() {
            return Err(Error::refused("an extendable key counts in its state file"))
                .about(&self.path);
        }
        self.signer(Counting::Other(Box::new(store)), Next::Unknown)
    }

    fn signer(self, counting: Counting, next: Next) -> Result<Signer, Error> {
        let files = Files { cache: self.cache(), chain: self.chain_path(), next };
        Signer::new(self.key, counting, (!self.is_piped).then_some(files)).about(&self.path)
    }
}

fn cache_of(path: &Path, set: &Set, secret_key: &[u8]) -> CacheFile {
    CacheFile::new(with_suffix(path, ".cache"), set.name(), secret_key)
}

fn kept((file, named): (KeyFile, Vec<Unfinished>)) -> KeyFile {
    Unfinished::keep_all(named);
    file.key.inner.save_cache(&file.cache());
    file
}

#[cfg(all(test, feature = "xmss"))]
mod tests;

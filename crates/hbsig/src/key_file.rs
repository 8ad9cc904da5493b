//! A key on disk: `X.key` and `X.pub`, and for a stateful key `X.key.state` and `X.key.cache`.
//! An extendable key also has `X.chain`.

use std::path::{Path, PathBuf};

use hbs_core::internal::{from_system, with_seed};
use zeroize::Zeroizing;

use crate::cache::CacheFile;
use crate::disk::{Access, Draft, check_free, with_suffix};
use crate::error::About;
use crate::signer::Files;
use crate::store::{FileStore, Unused, Usage};
use crate::{Error, SecretKey, Set, Settings, Signer, format};

/// A secret key with the files beside it.
///
/// No call overwrites a key, a state or a public key.
#[derive(Debug)]
pub struct KeyFile {
    /// With links resolved, so that every path to the key finds the same state.
    path: PathBuf,
    key: SecretKey,
}

impl KeyFile {
    /// Makes a new key, and writes `<stem>.key`, `<stem>.pub` and what else the set needs.
    pub fn generate(set: &Set, stem: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        with_seed(set.seed_bytes(), from_system, |seed| {
            Ok(Self::from_seed(set, seed, stem, settings))
        })?
    }

    /// As `generate`, with the warning of [`SecretKey::from_seed`].
    pub fn from_seed(
        set: &Set,
        seed: &[u8],
        stem: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        // A tall tree takes minutes, so the names are tried first.
        let files = NewFiles::start(stem.as_ref())?;
        Self::write(files, SecretKey::from_seed(set, seed, settings)?)
    }

    /// Writes the files of a stateless key, or of a stateful one that was just made.
    pub fn create(key: SecretKey, stem: impl AsRef<Path>) -> Result<Self, Error> {
        Self::write(NewFiles::start(stem.as_ref())?, key)
    }

    fn write(mut files: NewFiles, mut key: SecretKey) -> Result<Self, Error> {
        let unused = key.set.is_stateful().then(|| key.take_indices()).transpose()?;
        key.write_public(&mut |piece| files.public.write(piece))?;
        key.share = files.write_secret(&key)?;
        Ok(Self { path: files.finish(&key, key.share, unused)?, key })
    }

    /// Reads a secret key file. Its state is not touched.
    pub fn open(path: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        let path = path.as_ref();
        let key = SecretKey::decode(&format::read(path)?, settings).about(path)?;
        // A stateless key may come from a pipe, which has no real path.
        let path =
            if key.set.is_stateful() { path.canonicalize().about(path)? } else { path.into() };
        Ok(Self { path, key })
    }

    /// The key.
    pub fn secret_key(&self) -> &SecretKey {
        &self.key
    }

    /// The key, to be joined with another store than its file.
    pub fn into_secret_key(self) -> SecretKey {
        self.key
    }

    fn store(&self) -> Result<FileStore, Error> {
        if !self.key.set.is_stateful() {
            return Err(Error::refused(format!("{} has no state", self.key.set))).about(&self.path);
        }
        Ok(FileStore::open(
            with_suffix(&self.path, ".state"),
            &state_secret(&self.key, self.key.share),
        ))
    }

    fn divisible(&self) -> Result<FileStore, Error> {
        // Its last counts belong to an epoch that billions of links would have to reach.
        if self.key.is_extendable() {
            return Err(Error::refused("an extendable key cannot be split")).about(&self.path);
        }
        self.store()
    }

    /// How much of a stateful key is spent.
    pub fn usage(&self) -> Result<Option<Usage>, Error> {
        self.key.set.is_stateful().then(|| self.store()?.usage(&self.key.identity())).transpose()
    }

    /// Takes the last `count` unused indices out of the state, durably, for another store.
    pub fn take_indices(&self, count: u64) -> Result<Unused, Error> {
        self.divisible()?.split_off(&self.key.identity(), count)
    }

    /// Moves the last `count` unused indices to a new `<stem>.key`, with the same public key.
    ///
    /// This key gives them up before the other gets them, so a crash can lose them but never share
    /// them.
    pub fn split(&self, count: u64, stem: impl AsRef<Path>) -> Result<(), Error> {
        self.divisible()?;
        let mut files = NewFiles::start(stem.as_ref())?;
        self.key.write_public(&mut |piece| files.public.write(piece))?;
        let share = files.write_secret(&self.key)?;
        let path = files.finish(&self.key, share, Some(self.take_indices(count)?))?;
        // The cache is the same for every share, and only saves time.
        let _ = std::fs::copy(with_suffix(&self.path, ".cache"), with_suffix(&path, ".cache"));
        Ok(())
    }

    /// The signer. A stateful key loads its cache, or builds and saves it, and counts in its state
    /// file.
    pub fn into_signer(self) -> Result<Signer, Error> {
        let Some(usage) = self.usage()? else { return self.key.into_signer() };
        let is_key = self.path.extension().is_some_and(|extension| extension == "key");
        let files = Files {
            cache: CacheFile::new(with_suffix(&self.path, ".cache"), &self.key),
            chain: if is_key {
                self.path.with_extension("chain")
            } else {
                with_suffix(&self.path, ".chain")
            },
            next: (usage.remaining > 0).then_some(usage.next),
        };
        let store = Box::new(self.store()?);
        Signer::new(self.key, Some(store), Some(files)).about(&self.path)
    }
}

/// What authenticates the state of one key file.
fn state_secret(key: &SecretKey, share: [u8; 16]) -> Zeroizing<Vec<u8>> {
    Zeroizing::new([key.as_bytes(), &share].concat())
}

/// The files of a new key, under temporary names.
struct NewFiles {
    path: PathBuf,
    secret: Draft,
    public: Draft,
}

impl NewFiles {
    fn start(stem: &Path) -> Result<Self, Error> {
        let (path, public) = (with_suffix(stem, ".key"), with_suffix(stem, ".pub"));
        [&path, &public, &with_suffix(&path, ".state"), &with_suffix(stem, ".chain")]
            .into_iter()
            .try_for_each(|p| check_free(p))?;
        let secret = Draft::new(&path, Access::Private)?;
        Ok(Self { secret, public: Draft::new(&public, Access::Public)?, path })
    }

    /// Writes `key` as a new share, and returns the share.
    fn write_secret(&mut self, key: &SecretKey) -> Result<[u8; 16], Error> {
        let mut share = [0; 16];
        from_system(&mut share)?;
        self.secret.write(format::encode_secret(key, &share)?.as_bytes())?;
        Ok(share)
    }

    /// Names the files. The secret key comes last, so that it never exists without the rest.
    fn finish(
        self,
        key: &SecretKey,
        share: [u8; 16],
        unused: Option<Unused>,
    ) -> Result<PathBuf, Error> {
        if let Some(unused) = unused {
            FileStore::create(
                with_suffix(&self.path, ".state"),
                &state_secret(key, share),
                unused,
            )?;
        }
        self.public.create()?;
        self.secret.create()?;
        self.path.canonicalize().about(&self.path)
    }
}

#[cfg(all(test, feature = "xmss"))]
mod tests;

//! A key on disk: `X.key` and `X.pub`, and for a stateful key `X.key.state` and `X.key.cache`.

use std::path::{Path, PathBuf};

use hbs_core::internal::{from_system, with_seed};
use zeroize::Zeroizing;

use crate::cache::CacheFile;
use crate::disk::{Access, Draft, check_free, with_suffix};
use crate::error::About;
use crate::secret::Material;
use crate::store::{FileStore, Unused, Usage};
use crate::{Encoding, Error, SecretKey, Set, Settings, Signer, format};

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
        files.public.write(&key.public_key()?.encode(Encoding::Pem)?)?;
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

    /// How much of a stateful key is spent.
    pub fn usage(&self) -> Result<Option<Usage>, Error> {
        self.key.set.is_stateful().then(|| self.store()?.usage(&self.key.identity())).transpose()
    }

    /// Takes the last `count` unused indices out of the state, durably, for another store.
    pub fn take_indices(&self, count: u64) -> Result<Unused, Error> {
        self.store()?.split_off(&self.key.identity(), count)
    }

    /// Moves the last `count` unused indices to a new `<stem>.key`, with the same public key.
    ///
    /// This key gives them up before the other gets them, so a crash can lose them but never share
    /// them.
    pub fn split(&self, count: u64, stem: impl AsRef<Path>) -> Result<(), Error> {
        self.store()?;
        let mut files = NewFiles::start(stem.as_ref())?;
        files.public.write(&self.key.public_key()?.encode(Encoding::Pem)?)?;
        let share = files.write_secret(&self.key)?;
        let path = files.finish(&self.key, share, Some(self.take_indices(count)?))?;
        if let Some(cache) = self.cache(&self.path).load(MAX_CACHE) {
            self.cache(&path).save(&cache);
        }
        Ok(())
    }

    fn cache(&self, key_path: &Path) -> CacheFile {
        CacheFile::new(with_suffix(key_path, ".cache"), &self.key)
    }

    /// The signer. A stateful key loads its cache, or builds and saves it, and counts in its state
    /// file.
    pub fn into_signer(mut self) -> Result<Signer, Error> {
        let Some(usage) = self.usage()? else { return self.key.into_signer() };
        let (store, cache) = (self.store()?, self.cache(&self.path));
        if let (Material::Xmss(secret), Some(bytes)) =
            (&mut self.key.material, cache.load(MAX_CACHE))
        {
            secret.import_cache(&bytes).about(&self.path)?;
        }
        let settings = self.key.settings.clone();
        let mut signer = self.key.into_signer_with(store)?;
        if usage.remaining > 0 {
            signer.keep_cache(cache, usage.next, &settings).about(&self.path)?;
        }
        Ok(signer)
    }
}

/// Twice the whole tree of height 20 with 32-byte nodes. A larger cache is rebuilt, not read.
const MAX_CACHE: u64 = 129 << 20;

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
        [&path, &public, &with_suffix(&path, ".state")]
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

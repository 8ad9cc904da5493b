//! The second record of every stateful key, which lies apart from the key and so does not go back
//! in time with it.

mod log;
pub(crate) mod version_1;

use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use hmac::Mac;

pub(crate) use self::log::{Line, Log};
use crate::disk::{Unfinished, make_private_folder};
use crate::error::{About, Error};
use crate::mac::Authenticator;
use crate::record::{Record, RecordFile, Seal};

/// The folder of the entries, within a journal's own.
const KEYS: &str = "keys";

/// The files of the journal in `folder`.
pub fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let inner = [KEYS, version_1::PAGES].map(|name| folder.join(name).read_dir());
    let inner = inner.into_iter().flatten().flatten().flatten();
    inner.map(|entry| entry.path()).chain([folder.join(log::NAME)])
}

/// The folder of a named journal, or else of the default one.
pub(crate) fn folder(named: Option<&Path>) -> Result<PathBuf, Error> {
    let default = || {
        let cause = "there is no home folder to keep a journal in; name one, with HBSIG_JOURNAL";
        let base = etcetera::choose_base_strategy().map_err(|_| Error::State(cause.into()))?;
        // Windows has no state folder. That of its caches is the one that does not roam.
        Ok(base.state_dir().unwrap_or_else(|| base.cache_dir()).join("hbsig").join("journal"))
    };
    named.map_or_else(default, |named| Ok(named.into()))
}

/// Makes a journal if there is none, and gives the real path of a named one.
pub(crate) fn make(named: Option<&Path>) -> Result<Option<PathBuf>, Error> {
    let folder = folder(named)?;
    make_private_folder(&folder.join(KEYS)).about(&folder)?;
    named.map(Path::canonicalize).transpose().about(&folder)
}

/// What journals know a key by. A public key would not do: one seed under two sets has two of
/// those, and the same one-time keys.
#[derive(Clone)]
pub(crate) struct SeedId(Seal);

impl SeedId {
    pub fn new(seed: &[&[u8]]) -> Self {
        Self(Seal { mac: Authenticator::new(b"HBSIG JOURNAL\0", seed), identity: Vec::new() })
    }

    fn prefix(&self) -> String {
        hex::encode(&self.0.mac.of(&[]).finalize().into_bytes()[..16]) + "-"
    }

    /// The path of an entry of this seed in the journal in `folder`.
    pub fn entry(&self, folder: &Path, name: &str) -> PathBuf {
        folder.join(KEYS).join(self.prefix() + name)
    }

    /// The names of all its entries there.
    pub fn names(&self, folder: &Path) -> Result<Vec<String>, Error> {
        let files = match folder.join(KEYS).read_dir() {
            // A journal that cannot be reached cannot let anything sign either.
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | PermissionDenied) => {
                return Ok(Vec::new());
            }
            other => other.and_then(Iterator::collect::<Result<Vec<_>, _>>).about(folder)?,
        };
        let prefix = self.prefix();
        let name = |file: std::fs::DirEntry| {
            Some(file.file_name().to_str()?.strip_prefix(&prefix)?.into())
        };
        Ok(files.into_iter().filter_map(name).collect())
    }

    pub fn open(
        &self,
        folder: &Path,
        name: &str,
        write: bool,
    ) -> Result<Option<RecordFile>, Error> {
        self.0.clone().open(&self.entry(folder, name), write)
    }

    /// Adds an entry, unless there is one of that name.
    pub fn create(&self, folder: &Path, name: &str, record: &Record) -> Result<Unfinished, Error> {
        self.0.draft(&self.entry(folder, name), record)?.create()
    }
}

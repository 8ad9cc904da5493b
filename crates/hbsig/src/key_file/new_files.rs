//! The files of a new key or share, which appear all together or not at all.

use std::path::{Path, PathBuf};

use hbs_core::internal::from_system;
use zeroize::Zeroizing;

use crate::disk::{Draft, Role, Unfinished, check_free, with_suffix};
use crate::error::Error;
use crate::format::Share;
use crate::record;
use crate::secret::SecretKey;
use crate::store::{FileStore, Unused};

/// The state beside the key file at `path`. The key and its share authenticate it.
pub(super) fn state_of(path: &Path, key: &SecretKey, share: Share) -> FileStore {
    let secret = Zeroizing::new([key.as_bytes(), &share].concat());
    let mut state = FileStore::open(with_suffix(path, ".state"), &secret);
    state.facts = key.facts(None);
    key.settings.journal.iter().fold(state, FileStore::journal)
}

/// The files under temporary names.
pub(super) struct NewFiles {
    /// The name that the secret key is to have.
    pub path: PathBuf,
    pub share: Share,
    secret: Draft,
    public: Draft,
}

impl NewFiles {
    /// Tries the names and the folder.
    pub fn start(stem: &Path) -> Result<Self, Error> {
        let (path, public) = (with_suffix(stem, ".key"), with_suffix(stem, ".pub"));
        [&path, &public, &with_suffix(&path, ".state"), &with_suffix(stem, ".chain")]
            .into_iter()
            .try_for_each(|name| check_free(name))?;
        let (secret, mut share) = (Draft::new(&path, Role::Secret)?, Share::default());
        from_system(&mut share)?;
        Ok(Self { secret, public: Draft::new(&public, Role::Public)?, path, share })
    }

    /// Writes both halves of `key`, and names the public one. Of two who race for a stem, only one
    /// gets past this.
    pub fn write(mut self, key: &SecretKey) -> Result<Written, Error> {
        key.write_public(&mut |piece| self.public.write(piece))?;
        self.secret.write(key.pem_of_share(self.share)?.as_bytes())?;
        self.secret.sync()?;
        let state = state_of(&self.path, key, self.share);
        Ok(Written { secret: self.secret, state, named: vec![self.public.create()?] })
    }
}

/// The files once the stem is theirs.
pub(super) struct Written {
    secret: Draft,
    state: FileStore,
    named: Vec<Unfinished>,
}

impl Written {
    /// Fails where the disk has no room for a state.
    pub fn try_state(&self) -> Result<(), Error> {
        Draft::with(self.named[0].path(), Role::Secret, &[0; record::FILE_BYTES])?.sync()
    }

    /// Names the state, and last the secret key, so that it never exists without the rest. The
    /// files are removed again unless the caller keeps them.
    pub fn finish(mut self, unused: Option<Unused>) -> Result<Vec<Unfinished>, Failure> {
        let mut secret = None;
        let state = |unused| self.state.draft(unused, &mut self.named)?.create();
        let named = unused.as_ref().map(state).transpose().and_then(|state| {
            self.named.extend(state);
            self.secret.create_into(&mut secret)
        });
        let was_named = secret.is_some();
        // The key goes first, too.
        self.named.splice(..0, secret);
        match (named, unused) {
            (Ok(()), _) => Ok(self.named),
            (Err(cause), _) if was_named => Err(Failure::Unsynced(cause, self.named)),
            (Err(cause), Some(unused)) => {
                drop(self.named);
                Err(Failure::Undone(unused.put_back(cause)))
            }
            (Err(cause), None) => Err(Failure::Undone(cause)),
        }
    }
}

/// How naming the files failed.
pub(super) enum Failure {
    /// No file is left, and the indices have gone back to their source unless the error says not.
    Undone(Error),
    /// The files are whole and may have signed already, but a power cut could take them away.
    Unsynced(Error, Vec<Unfinished>),
}

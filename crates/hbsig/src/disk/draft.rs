//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use zeroize::Zeroizing;

use super::faults::step;
use super::names::{DRAFT, check_file_name, folder, taken};
use super::private;
use super::system::{cannot_sync, is_at, link, open_nameless, sync_folder};
use super::unfinished::Unfinished;
use crate::error::{About, Error};

/// What a new file is, which settles who may read it and how surely it is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A secret key or a state. Only its owner may read it, and it must be synced.
    Secret,
    /// A public key or a chain, which must be synced.
    Public,
    /// A cache. Only its owner may read it, and it is synced where that is possible.
    Cache,
    /// A signature or the like, which can be made again and is synced where that is possible.
    Output,
}

/// A file that is written under a temporary name, and vanishes if dropped.
pub struct Draft {
    file: File,
    /// A secret has no name yet where the system allows that, so that no kill leaves it behind.
    temporary: Option<Unfinished>,
    path: PathBuf,
    role: Role,
}

impl Draft {
    /// Starts an empty file in the folder of `path`. A folder that will not do is refused now.
    pub fn new(path: &Path, role: Role) -> Result<Self, Error> {
        check_file_name(path)?;
        let nameless = (role == Role::Secret).then(|| open_nameless(folder(path))).flatten();
        let (file, temporary) = match nameless {
            Some(file) => (file, None),
            None => {
                let (file, name) = temporary_name(path, |name| match role {
                    Role::Secret | Role::Cache => private::create_file(name),
                    Role::Public | Role::Output => File::create_new(name),
                })?;
                (file, Some(name))
            }
        };
        if matches!(role, Role::Secret | Role::Public) {
            sync_folder(folder(path)).about(folder(path))?;
        }
        Ok(Self { file, temporary, path: path.into(), role })
    }

    /// `new`, then `write`.
    pub fn with(path: &Path, role: Role, bytes: &[u8]) -> Result<Self, Error> {
        let mut draft = Self::new(path, role)?;
        draft.write(bytes)?;
        Ok(draft)
    }

    /// `new`, with the contents of the ordinary file at `source`.
    pub(crate) fn copy_of(source: &Path, path: &Path, role: Role) -> Result<Self, Error> {
        // Opening a pipe would block.
        if !source.metadata().about(source)?.is_file() {
            return Err(Error::refused("this is not an ordinary file")).about(source);
        }
        let (mut from, mut draft) = (File::open(source).about(source)?, Self::new(path, role)?);
        step(|| io::copy(&mut from, &mut draft.file)).about(path)?;
        Ok(draft)
    }

    /// Appends.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        step(|| self.file.write_all(bytes)).about(&self.path)
    }

    /// Stores what has been written. A full disk may show only now.
    pub fn sync(&self) -> Result<(), Error> {
        self.synced(step(|| self.file.sync_all()))
    }

    /// Has the disk start on what has been written, so that a later sync finds less to wait for.
    pub fn start_storing(&self) {
        // Linux takes this advice as the cue to write out the pages.
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&self.file, 0, None, rustix::fs::Advice::DontNeed);
    }

    /// Gives the file its name, in the place of any other. A link there is replaced, not followed.
    pub fn replace(&self) -> Result<(), Error> {
        self.sync()?;
        self.rename()?;
        self.synced(sync_folder(folder(&self.path)))
    }

    /// `replace` for a draft that holds `first`, which then has `contents` written over it in one
    /// call. Against a power cut that tears that write, `first` has a temporary name meanwhile.
    pub(crate) fn replace_and_overwrite(
        mut self,
        first: &[u8],
        contents: &[u8],
    ) -> Result<(), Error> {
        self.replace()?;
        let spare = Self::with(&self.path, Role::Cache, first)?;
        spare.sync().and_then(|()| self.synced(sync_folder(folder(&self.path))))?;
        let mut padded = Zeroizing::new(vec![b'\n'; first.len().max(contents.len())]);
        padded[..contents.len()].copy_from_slice(contents);
        self.file.rewind()?;
        self.write(&padded).and_then(|()| self.sync())?;
        Ok(step(|| self.file.set_len(contents.len() as u64))?)
    }

    /// `replace` for a file that has been synced, without the sync of its folder. Until
    /// [`sync_names`], a power cut leaves the old file or the new, whole.
    pub fn rename(&self) -> Result<(), Error> {
        let rename =
            |name: &Unfinished| step(|| std::fs::rename(name.path(), &self.path)).about(&self.path);
        match &self.temporary {
            Some(name) => rename(name),
            None => rename(&temporary_name(&self.path, |name| link(&self.file, name))?.1),
        }
    }

    /// Gives the file to the owner of `other`, so that root does not take a key from its user.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(crate) fn take_owner_of(&self, other: &File) -> Result<(), Error> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let theirs = other.metadata()?;
            if theirs.uid() != self.file.metadata()?.uid() {
                step(|| fchown(&self.file, Some(theirs.uid()), Some(theirs.gid())))?;
            }
        }
        Ok(())
    }

    /// Gives the file its name, unless that is taken. After an error it does not have that name.
    pub fn create(self) -> Result<Unfinished, Error> {
        let mut named = None;
        self.create_into(&mut named)?;
        Ok(named.expect("it has its name"))
    }

    /// `create`, for a caller who must know whether others can have seen the file. `named` is set
    /// once they can, even if an error follows.
    pub(crate) fn create_into(self, named: &mut Option<Unfinished>) -> Result<(), Error> {
        self.sync()?;
        let mut outcome = Ok(());
        let rename = || {
            let give_name = || {
                let Some(name) = &self.temporary else { return link(&self.file, &self.path) };
                let mut source = TempPath::try_from_path(name.path())?;
                source.disable_cleanup(true);
                Ok(source.persist_noclobber(&self.path)?)
            };
            match step(give_name) {
                // A network file system may report the failure of a rename that took place.
                Err(error) if is_at(&self.file, &self.path) => outcome = Err(error),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(taken()),
                other => other?,
            }
            Ok(((), self.path.clone()))
        };
        *named = Some(Unfinished::make(rename).about(&self.path)?.1);
        outcome.about(&self.path)?;
        self.synced(sync_folder(folder(&self.path)))
    }

    fn synced(&self, result: io::Result<()>) -> Result<(), Error> {
        self.role.judge_sync(result).about(&self.path)
    }
}

/// Has `make` give a file a temporary name beside `path`.
fn temporary_name<T>(
    path: &Path,
    make: impl Fn(&Path) -> io::Result<T>,
) -> Result<(T, Unfinished), Error> {
    let create = || {
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT[0]).suffix(DRAFT[1]);
        io::Result::Ok(step(|| builder.make_in(folder(path), &make))?.keep()?)
    };
    Unfinished::make(create).about(path)
}

impl Role {
    /// Passes over a sync that the system cannot do, unless this role needs it.
    fn judge_sync(self, result: io::Result<()>) -> io::Result<()> {
        match result {
            Err(error) if matches!(self, Self::Cache | Self::Output) && cannot_sync(&error) => {
                Ok(())
            }
            other => other,
        }
    }
}

/// Makes the names of the outputs in a folder durable, where that is possible.
pub fn sync_names(folder: &Path) -> Result<(), Error> {
    Role::Output.judge_sync(sync_folder(folder)).about(folder)
}

//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;
use crate::error::About;

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Its owner alone, from the first byte.
    Private,
    /// Whoever the umask allows.
    Public,
}

/// A file that is written under a temporary name, and vanishes if dropped.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// Starts an empty file in the folder of `path`.
    pub fn new(path: &Path, access: Access) -> Result<Self, Error> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".hbsig-").suffix(".tmp");
        #[cfg(unix)]
        if access == Access::Public {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        // The temporary name would only confuse the message.
        let file = step(|| builder.tempfile_in(folder(path)).map_err(|error| error.kind().into()));
        Ok(Self { file: file.about(path)?, path: path.into() })
    }

    /// Appends.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        step(|| self.file.as_file().write_all(bytes)).about(&self.path)
    }

    /// `new`, then `write`.
    pub fn with(path: &Path, access: Access, bytes: &[u8]) -> Result<Self, Error> {
        let mut draft = Self::new(path, access)?;
        draft.write(bytes)?;
        Ok(draft)
    }

    /// Gives the file its name, durably, in the place of any other.
    pub fn replace(self) -> Result<(), Error> {
        self.publish(|file, path| file.persist(path))
    }

    /// Gives the file its name, durably, unless that is taken.
    pub fn create(self) -> Result<(), Error> {
        self.publish(|file, path| file.persist_noclobber(path))
    }

    fn publish(
        self,
        rename: impl FnOnce(NamedTempFile, &Path) -> Result<File, tempfile::PersistError>,
    ) -> Result<(), Error> {
        let Self { file, path } = self;
        step(|| file.as_file().sync_all()).about(&path)?;
        step(|| Ok(rename(file, &path)?)).about(&path)?;
        // Only Unix can open a folder to sync it.
        #[cfg(unix)]
        step(|| File::open(folder(&path))?.sync_all()).about(&path)?;
        Ok(())
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` with more at the end of its name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Fails if anything has this name, even a broken link.
pub fn check_free(path: &Path) -> Result<(), Error> {
    match path.symlink_metadata() {
        Ok(_) => Err(Error::refused("exists already, and is never overwritten")).about(path),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error).about(path),
    }
}

/// Every write, sync and rename goes through here, so that tests can fail each in turn.
pub(crate) fn step<T>(operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    return faults::inject(operation);
    #[cfg(not(test))]
    operation()
}

#[cfg(test)]
pub(crate) mod faults {
    use std::{cell::Cell, io};

    thread_local! {
        /// How many steps succeed first, and whether the failing one takes effect anyway.
        static PLAN: Cell<Option<(usize, bool)>> = const { Cell::new(None) };
    }

    pub(super) fn inject<T>(operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let Some((steps, takes_effect)) = PLAN.take() else { return operation() };
        if steps > 0 {
            PLAN.set(Some((steps - 1, takes_effect)));
            return operation();
        }
        if takes_effect {
            operation()?;
        }
        Err(io::ErrorKind::StorageFull.into())
    }

    /// Runs `attempt` with each step failing in turn, in both ways, and at last with none failing.
    /// `check` gets each outcome. Returns the number of steps.
    pub fn at_every_step<T>(mut attempt: impl FnMut() -> T, mut check: impl FnMut(T)) -> usize {
        for (steps, takes_effect) in (0..).flat_map(|steps| [(steps, false), (steps, true)]) {
            PLAN.set(Some((steps, takes_effect)));
            let outcome = attempt();
            let undisturbed = PLAN.take().is_some();
            check(outcome);
            if undisturbed {
                return steps;
            }
        }
        unreachable!()
    }
}

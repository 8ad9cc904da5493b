//! Locks, syncs and the identity of files, in which the systems differ.

use std::fs::File;
use std::io;
use std::path::Path;

use super::faults::step;
use super::private;

/// A file under a lock, which ends when this is dropped.
pub(crate) struct Locked(File);

impl Locked {
    /// Waits for a lock on the whole file. A signal that the program handles does not end the wait.
    pub fn new(file: File, exclusive: bool) -> io::Result<Self> {
        loop {
            match if exclusive { file.lock() } else { file.lock_shared() } {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                other => return other.map(|()| Self(file)),
            }
        }
    }
}

impl std::ops::Deref for Locked {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}

impl Drop for Locked {
    /// Closing the file would not do: a child that was forked meanwhile would keep the lock.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// Makes a folder and those above it durably, for their owner alone, unless they exist.
pub(crate) fn make_private_folder(path: &Path) -> io::Result<()> {
    let is_new = |path: &&Path| !path.as_os_str().is_empty() && !path.is_dir();
    for path in Vec::from_iter(path.ancestors().take_while(is_new)).into_iter().rev() {
        // Another process may have been quicker.
        private::create_folder(path).or_else(|error| path.is_dir().then_some(()).ok_or(error))?;
        sync_folder(super::folder(path))?;
    }
    Ok(())
}

/// Makes the names in a folder durable. Only Unix can open a folder to do so.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { step(|| File::open(folder)?.sync_all()) } else { Ok(()) }
}

/// Whether a sync failed because it cannot be done there, and not because data was lost. Network
/// shares of macOS refuse a full sync, and a folder that cannot be read cannot be opened for one.
pub(super) fn cannot_sync(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) {
        return true;
    }
    matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported)
}

/// Whether `path` is known to be a name of the open file.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(open), Ok(named)) = (file.metadata(), path.symlink_metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (open.dev(), open.ino()) == (named.dev(), named.ino());
    }
    false
}

/// A private file in `folder` that has no name, where the system has those and can name it later.
pub(super) fn open_nameless(folder: &Path) -> Option<File> {
    cfg_select! {
        target_os = "linux" => {
            use std::os::unix::fs::OpenOptionsExt;
            let file = File::options().mode(0o600).write(true).custom_flags(libc::O_TMPFILE).open(folder);
            file.ok().filter(|_| Path::new("/proc/self/fd").is_dir())
        }
        _ => { _ = folder; None }
    }
}

/// Gives such a file a name that is free.
pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
    cfg_select! {
        target_os = "linux" => {
            use rustix::fs::{AtFlags, CWD, linkat};
            let open = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
            linkat(CWD, open, CWD, path, AtFlags::SYMLINK_FOLLOW)?;
            // Its count of links must be stored too.
            file.sync_all()
        }
        _ => unreachable!("{file:?} is to be {path:?}, and only Linux has files with no name"),
    }
}

#[cfg(test)]
mod tests {
    /// A forked child has such a duplicate of every descriptor.
    #[test]
    fn a_duplicate_of_a_file_does_not_keep_its_lock() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let locked = super::Locked::new(file.reopen().unwrap(), true).unwrap();
        let _duplicate = locked.try_clone().unwrap();
        assert!(file.as_file().try_lock().is_err());
        drop(locked);
        file.as_file().try_lock().unwrap();
    }
}

//! Locks, syncs and the identity of files, in which the systems differ.

use std::fs::File;
use std::io;
use std::path::Path;

use super::faults::step;

/// Waits for a lock on the whole file. A signal that the program handles does not end the wait.
pub(crate) fn lock(file: &File, exclusive: bool) -> io::Result<()> {
    loop {
        match if exclusive { file.lock() } else { file.lock_shared() } {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            other => return other,
        }
    }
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

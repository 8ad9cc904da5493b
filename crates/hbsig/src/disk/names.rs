//! The names of files.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::{About, Error};

/// The folder that holds `path`.
pub fn folder(path: &Path) -> &Path {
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
        Ok(_) => Err(taken()).about(path),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error).about(path),
    }
}

pub(super) fn taken() -> Error {
    Error::refused("exists already, and is never overwritten")
}

/// Fails for such paths as `new/` and `new/.`, to which no file can be renamed.
pub(super) fn check_file_name(path: &Path) -> Result<(), Error> {
    let whole = path.as_os_str().as_encoded_bytes();
    match path.file_name() {
        Some(name) if whole.ends_with(name.as_encoded_bytes()) => Ok(()),
        _ => Err(Error::refused("this names a folder, not a file")).about(path),
    }
}

/// How the temporary name of a file starts and ends.
pub(super) const DRAFT: [&str; 2] = [".hbsig-", ".tmp"];

/// Whether this is such a name.
pub(crate) fn is_draft(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str());
    name.and_then(|name| name.strip_prefix(DRAFT[0])?.strip_suffix(DRAFT[1]))
        .is_some_and(|random| random.len() == 6)
}

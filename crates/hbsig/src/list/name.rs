//! The name of a file in a list.

use std::path::{Component, Path};

use crate::error::Error;

/// A relative path that cannot lead out of its folder but through a link. Its parts are joined by
/// `/` on every system, and none is empty, `.` or `..`. Outside Unix it is UTF-8.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name(Vec<u8>);

impl Name {
    pub fn of_path(path: &Path) -> Result<Self, Error> {
        let mut parts = Vec::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::Normal(part) => parts.push(part.as_encoded_bytes()),
                Component::ParentDir => return Err(Error::format("the name leaves the folder")),
                _ => return Err(Error::format("the name is absolute")),
            }
        }
        let bytes = parts.join(&b'/');
        if bytes.is_empty() || bytes.contains(&0) {
            return Err(Error::format("the name is not that of a file"));
        }
        check_length(bytes.len())?;
        path_of(&bytes)?;
        Ok(Self(bytes))
    }

    pub fn of_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::of_path(path_of(bytes)?)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn as_path(&self) -> &Path {
        path_of(&self.0).expect("it was checked when it was made")
    }
}

/// Linux opens no longer path.
pub(super) fn check_length(bytes: usize) -> Result<(), Error> {
    if bytes > 4096 { Err(Error::format("a name has at most 4,096 bytes")) } else { Ok(()) }
}

fn path_of(bytes: &[u8]) -> Result<&Path, Error> {
    #[cfg(unix)]
    return Ok(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).as_ref());
    #[cfg(not(unix))]
    str::from_utf8(bytes).map(Path::new).map_err(|_| Error::format("the name is not UTF-8"))
}

impl std::fmt::Debug for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.as_path().fmt(f)
    }
}

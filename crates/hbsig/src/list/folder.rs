//! The files that a list can name: ordinary ones, within its folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::name::Name;
use crate::disk;
use crate::error::{About, Error};

/// Links to folders that hold links multiply the names, without end in practice.
const MAX_WAYS: usize = 100;

/// The names that a list in `folder` gives to these files, and to all that lies below these folders,
/// hidden files too, but for the drafts that a killed hbsig has left.
///
/// A symbolic link counts as what it leads to, under its own name. It is an error if a path or a
/// link leads out of `folder`. Whether each name is that of an ordinary file is left to the list.
pub fn names_in(
    folder: impl AsRef<Path>,
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<BTreeSet<PathBuf>, Error> {
    let (folder, mut names) = (Folder::new(folder.as_ref())?, BTreeSet::new());
    let mut links = BTreeMap::new();
    for path in paths {
        let path = path.as_ref();
        let name = folder.name_of(path).about(path)?;
        if !path.is_dir() {
            names.insert(name);
            continue;
        }
        for found in WalkDir::new(path).follow_links(true) {
            let found = found.map_err(|error| explain(error, path))?;
            if found.path_is_symlink() {
                let ways =
                    links.entry(folder.resolve(found.path()).about(found.path())?).or_insert(0);
                *ways += usize::from(found.file_type().is_dir());
                if *ways > MAX_WAYS {
                    let cause = format!(
                        "links lead to one folder in over {MAX_WAYS} ways, which is the limit"
                    );
                    return Err(Error::Refused(cause)).about(found.path());
                }
            }
            if !found.file_type().is_dir() {
                let below = found.path().strip_prefix(path).expect("the walk starts at `path`");
                names.insert(name.join(below));
            }
        }
    }
    names.retain(|name| !disk::is_draft(name));
    Ok(names)
}

/// The text of the walker's own errors has their path unescaped.
fn explain(error: walkdir::Error, start: &Path) -> Error {
    let path = error.path().unwrap_or(start).to_owned();
    let in_circle = || Error::refused("this link leads to a folder that holds it");
    Error::File { path, cause: error.into_io_error().map_or_else(in_circle, Error::Io).into() }
}

/// The folder of a list.
pub(super) struct Folder {
    /// The path as it was given, for errors.
    given: PathBuf,
    /// The path without links.
    real: PathBuf,
}

impl Folder {
    /// An empty path, which is the parent of a bare file name, stands for the current folder.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let real = Path::new(".").join(path).canonicalize().about(path)?;
        Ok(Self { given: path.into(), real })
    }

    pub fn path_of(&self, name: &Name) -> PathBuf {
        self.given.join(name.as_path())
    }

    /// The name under which a file is there. File systems and archives may write its accents the other way.
    pub fn find(&self, name: &Name) -> Name {
        let is_there = |name: &Name| self.real.join(name.as_path()).symlink_metadata().is_ok();
        let text =
            str::from_utf8(name.as_bytes()).ok().filter(|text| !text.is_ascii() && !is_there(name));
        let forms =
            text.into_iter().flat_map(|text| [String::from_iter(text.nfc()), text.nfd().collect()]);
        forms
            .flat_map(|form| Name::of_bytes(form.as_bytes()))
            .find(is_there)
            .unwrap_or(name.clone())
    }

    /// Opens an ordinary file. A pipe or a device could block, or never end.
    pub fn open(&self, name: &Name) -> Result<File, Error> {
        let path = self.real.join(self.resolve(&self.real.join(name.as_path()))?);
        if !path.metadata()?.is_file() {
            return Err(Error::refused("this is not an ordinary file"));
        }
        Ok(File::open(path)?)
    }

    /// Where `path` leads within the folder, through every link.
    fn resolve(&self, path: &Path) -> Result<PathBuf, Error> {
        let outside = |_| Error::refused("this is, or leads, outside the list's folder");
        path.canonicalize()?.strip_prefix(&self.real).map(Path::to_owned).map_err(outside)
    }

    /// The name of `path` within the folder. A link there keeps its own, and a file need not exist.
    pub fn name_of(&self, path: &Path) -> Result<PathBuf, Error> {
        match (self.resolve(disk::folder(path)), path.file_name()) {
            (Ok(parent), Some(name)) => Ok(parent.join(name)),
            _ if path.as_os_str().is_empty() => {
                Err(io::Error::from(io::ErrorKind::NotFound).into())
            }
            _ => self.resolve(path),
        }
    }
}

//! Lists of the digests of files, so that one signature covers a whole folder and its names.
//!
//! ```
//! use hbsig::list::{self, DigestList};
//! use hbsig::{Options, SecretKey, Settings};
//!
//! # let folder = tempfile::tempdir()?;
//! # let dist = folder.path();
//! # std::fs::write(dist.join("app.tar"), "an archive")?;
//! let (settings, options) = (Settings::new(), Options::new());
//! let key = SecretKey::generate(&"SLH-DSA-SHA2-128f".parse()?, &settings)?;
//! let (public, hash) = (key.public_key()?, list::hash_for(key.set()));
//!
//! let names = list::names_in(dist, [dist])?;
//! let bytes = DigestList::of_files(dist, names, hash, &settings)?.to_bytes();
//! let signature = key.into_signer()?.sign(&bytes, &options)?;
//!
//! // Parse the very bytes that were verified, and never a second reading of their file.
//! public.verify(&bytes, &signature, &options)?;
//! let answers = DigestList::parse(&bytes, None)?.check(dist, &settings);
//! assert!(answers.iter().all(Result::is_ok));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod folder;
mod line;
mod name;

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use hbs_core::internal::{in_order, on_pool};
use hbs_core::{FileReader, PreHash};

use self::folder::Folder;
pub use self::folder::names_in;
use self::name::Name;
use crate::error::{About, Error};
use crate::format::{decode_text, is_utf16};
use crate::hash_function::HashFunction;
use crate::set::Set;
use crate::settings::Settings;

/// The longest list that is made or read, which has room for over a million files.
pub const MAX_BYTES: usize = 256 << 20;

/// The families that stand on a national standard, and its hash in 256 and in 512 bits. Tandem-DM is
/// no standard and has 256 bits only, so the sets over CHAM and LEA take LSH too.
const NATIONAL: [(&str, [&str; 2]); 4] = [
    ("K-SPHINCS+", ["LSH-256-256", "LSH-512-512"]),
    ("K-XMSS", ["LSH-256-256", "LSH-512-512"]),
    ("SPHINCS+ with Streebog", ["Streebog-256", "Streebog-512"]),
    ("SPHINCS+ with Kupyna", ["Kupyna-256", "Kupyna-512"]),
];

/// The hash for a list that a key of `set` is to sign: SHA-2, or the national hash of its family, in
/// 256 bits if that is as strong as the set and otherwise in 512.
pub fn hash_for(set: &Set) -> HashFunction {
    let size = usize::from(set.strength() > 128);
    let national = NATIONAL.iter().find(|(family, _)| *family == set.family());
    let national = national.and_then(|(_, names)| HashFunction::named(names[size]));
    national.unwrap_or([PreHash::Sha256, PreHash::Sha512][size].into())
}

/// The names of some files within a folder, and their digests, in the format of `sha256sum`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DigestList {
    entries: Vec<Entry>,
}

/// One line of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    name: Name,
    hash: HashFunction,
    digest: Vec<u8>,
}

impl Entry {
    /// The path of the file within the list's folder. It is relative, and has no `.` or `..`.
    pub fn name(&self) -> &Path {
        self.name.as_path()
    }

    /// The function that made the digest.
    pub fn hash(&self) -> HashFunction {
        self.hash
    }

    /// The digest of the file.
    pub fn digest(&self) -> &[u8] {
        &self.digest
    }
}

impl DigestList {
    /// Hashes the files of these names in `folder`, with the threads and the progress report of
    /// `settings`. The list has each name once, in the order of their bytes.
    pub fn of_files(
        folder: impl AsRef<Path>,
        names: impl IntoIterator<Item = PathBuf>,
        hash: HashFunction,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let folder = Folder::new(folder.as_ref())?;
        let named = names.into_iter().map(|name| Name::of_path(&name).about(&name));
        let mut names = named.collect::<Result<Vec<_>, _>>()?;
        names.sort_unstable();
        names.dedup();
        if names.is_empty() {
            return Err(Error::refused("there is no file to list"));
        }
        let entry = |name: &Name| {
            let digest = folder.open(name).and_then(|file| hash.digest(FileReader::new(file)));
            Ok(Entry { name: name.clone(), hash, digest: digest.about(&folder.path_of(name))? })
        };
        let (mut entries, mut bytes) = (Vec::new(), 0);
        side_by_side(&names, settings, entry, |entry: Result<Entry, Error>| {
            let entry = entry?;
            bytes += line::write(&entry).len();
            entries.push(entry);
            check_size(bytes)
        })?;
        Ok(Self { entries })
    }

    /// Reads a list of ours, or one of `sha256sum`, `sha512sum` and their like, tagged or not.
    ///
    /// A line with no tag is of `hash`, or without one of the SHA-2 function of its length. A tag
    /// that differs from `hash` is an error. So is an empty list, any malformed line, and a name
    /// that is absolute or has `..`.
    pub fn parse(bytes: &[u8], hash: Option<HashFunction>) -> Result<Self, Error> {
        check_size(bytes.len())?;
        // Names need not be UTF-8, so only a list that says that it is UTF-16 is converted.
        let converted = is_utf16(bytes).then(|| decode_text(bytes));
        let text = converted.as_ref().map_or(bytes, |text| text.as_bytes());
        let (mut reader, mut entries) = (line::Reader::new(hash), Vec::new());
        for (line, number) in text.split(|&byte| byte == b'\n').zip(1u32..) {
            let located = |cause| Error::Format(format!("line {number}: {cause}"));
            entries.extend(reader.read(line).map_err(located)?);
        }
        if entries.is_empty() {
            return Err(Error::format("the list is empty"));
        }
        Ok(Self { entries })
    }

    /// The text of the list. A line of SHA2-256 or SHA2-512 is that of `sha256sum` or `sha512sum`.
    /// Any other is tagged with its hash, so that `parse` never has to be told.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.entries.iter().flat_map(line::write).collect()
    }

    /// The entries, in the order of their lines.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Keeps only the entries of these files, and of all that should lie below these folders.
    /// Returns the names of the files there that the list does not have, and so does not cover.
    pub fn narrow_to(
        &mut self,
        folder: impl AsRef<Path>,
        paths: &[impl AsRef<Path>],
    ) -> Result<BTreeSet<PathBuf>, Error> {
        let (mut unlisted, folder) = (names_in(&folder, paths)?, Folder::new(folder.as_ref())?);
        let names = paths.iter().map(|path| folder.name_of(path.as_ref()).about(path.as_ref()));
        let wanted = names.collect::<Result<BTreeSet<_>, _>>()?;
        self.entries.iter_mut().for_each(|entry| entry.name = folder.find(&entry.name));
        self.entries.retain(|entry| entry.name().ancestors().any(|name| wanted.contains(name)));
        for entry in &self.entries {
            // A folder that is gone passes for a file here, and `check` reports what it held.
            entry.name().ancestors().for_each(|name| _ = unlisted.remove(name));
        }
        Ok(unlisted)
    }

    /// Hashes the files in `folder`, with the threads and the progress report of `settings`, and
    /// answers for each entry in order. Files that the list does not name are not looked at.
    ///
    /// [`Error::FileChanged`] and [`Error::FileMissing`] are verdicts. Any other error means that a
    /// file could not be checked, as when a symbolic link leads out of the folder.
    pub fn check(&self, folder: impl AsRef<Path>, settings: &Settings) -> Vec<Result<(), Error>> {
        let (path, mut answers) = (folder.as_ref(), Vec::new());
        let Ok(folder) = Folder::new(path) else {
            // An error cannot be cloned, so each entry meets it anew.
            let fault = |_| Folder::new(path).and(Err(Error::FileMissing));
            return self.entries.iter().map(fault).collect();
        };
        let check = |entry: &Entry| match folder.open(&folder.find(&entry.name)) {
            Err(Error::Io(error)) if matches!(error.kind(), NotFound | NotADirectory) => {
                Err(Error::FileMissing)
            }
            opened => {
                let digest = entry.hash.digest(FileReader::new(opened?))?;
                if digest == entry.digest { Ok(()) } else { Err(Error::FileChanged) }
            }
        };
        let Ok(()) = side_by_side(&self.entries, settings, check, |answer| {
            answers.push(answer);
            Ok::<_, Infallible>(())
        });
        answers
    }
}

fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > MAX_BYTES { Err(Error::refused("a list has at most 256 MiB")) } else { Ok(()) }
}

/// `in_order`, with the threads and the progress report of `settings`.
fn side_by_side<T: Sync, R: Send, E: Send>(
    files: &[T],
    settings: &Settings,
    work: impl Fn(&T) -> R + Sync,
    mut report: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let mut advance = settings.meter(files.len() as u64);
    in_order(
        |worker| on_pool(settings.chosen_compute(), files.len(), worker),
        files,
        work,
        |result| {
            advance(1);
            report(result)
        },
    )
}

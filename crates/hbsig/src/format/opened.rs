//! A key file that is read once, so that it may as well be a pipe.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::armor::MAX_FILE;
use crate::error::{About, Error};

/// A file that should hold a key, and the start of it.
pub struct Opened {
    pub(crate) file: File,
    pub(crate) path: PathBuf,
    head: Zeroizing<Vec<u8>>,
}

impl Opened {
    /// Opens `path`, and reads it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(File::open(path).about(path)?, path)
    }

    /// Reads `file`, which errors call `path`.
    pub fn read(file: File, path: &Path) -> Result<Self, Error> {
        // A vector that grew would leave copies behind.
        let mut head = Zeroizing::new(Vec::new());
        hbs_core::internal::make_room(&mut head, MAX_FILE + 2)?;
        (&file).take(MAX_FILE as u64 + 1).read_to_end(&mut head).about(path)?;
        Ok(Self { file, path: path.into(), head })
    }

    /// The contents, or one byte more than a key file may have.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Closes the file, and keeps `head`.
    pub(crate) fn close(self) -> Zeroizing<Vec<u8>> {
        self.head
    }
}

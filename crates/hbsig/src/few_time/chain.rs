//! `X.chain`: a header, and the links by which a key certifies its successors.
//!
//! Links are appended under a lock. They are deterministic, so whatever a crash cuts short, or a
//! user deletes, is made again with the same bytes. A power cut can leave zeros within a file, so
//! the length of a link's signature stays zero until all the rest of the link is durable.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use hbs_core::Compute;
use hbss::Params;
use hbss::dynamic::{Chain, LinkStore, Sink};

use super::{Public, table::KeyBytes};
use crate::disk::{Access, Draft, step};
use crate::error::About;
use crate::format::CHAIN_HEADER as HEADER;
use crate::{Error, Settings};

/// Reads past the header.
fn check_header(mut file: &File) -> Result<(), Error> {
    let mut header = [0; HEADER.len()];
    let known = file.read_exact(&mut header).is_ok() && header == HEADER;
    known.then_some(()).ok_or_else(|| Error::format("this is not a chain that this hbsig can read"))
}

/// Verifies every link.
pub(crate) fn read(
    public: &Public,
    compute: Compute,
    path: &Path,
    settings: &Settings,
) -> Result<Chain<KeyBytes>, Error> {
    let file = File::open(path)?;
    if file.metadata()?.is_file() {
        file.lock_shared()?;
    }
    check_header(&file)?;
    Ok(Chain::from_reader(public.anchor(compute)?, BufReader::new(file), settings.limits)?)
}

type WriteLink<'a> = &'a mut dyn FnMut(Sink<'_>) -> Result<(), hbs_core::Error>;

pub(crate) struct ChainFile {
    path: PathBuf,
    params: Params,
    /// How many links are known to be whole, and where they end.
    known: (u32, u64),
}

impl ChainFile {
    /// Makes the file if it is missing.
    pub fn open(path: PathBuf, params: Params) -> Result<Self, Error> {
        if !path.exists() {
            // Another signer may get there first.
            let made = Draft::with(&path, Access::Public, HEADER)?.create();
            made.or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
        }
        Ok(Self { path, params, known: (0, HEADER.len() as u64) })
    }

    /// The locked file, cut after its last whole link and positioned there.
    fn lock(&mut self) -> Result<File, Error> {
        let mut file = File::options().read(true).write(true).open(&self.path)?;
        file.lock()?;
        check_header(&file)?;
        let size = file.metadata()?.len();
        if size < self.known.1 {
            self.known = (0, HEADER.len() as u64);
        }
        loop {
            let (mut length, at) = ([0; 4], self.known.1 + self.params.public_key_bytes());
            if at + 4 > size {
                break;
            }
            file.seek(SeekFrom::Start(at))?;
            file.read_exact(&mut length)?;
            let length = u64::from(u32::from_be_bytes(length));
            let end = at + 4 + length;
            if !(1..=self.params.max_signature_bytes()).contains(&length) || end > size {
                break;
            }
            self.known = (self.known.0 + 1, end);
        }
        if size > self.known.1 {
            step(|| file.set_len(self.known.1))?;
        }
        file.seek(SeekFrom::Start(self.known.1))?;
        Ok(file)
    }

    fn append(&mut self, epoch: u32, write: WriteLink<'_>) -> Result<(), Error> {
        let mut file = self.lock()?;
        if self.known.0 + 1 < epoch {
            return Err(Error::refused("the chain was cut while it was in use; sign again"));
        }
        if self.known.0 < epoch {
            let written = self.write_link(&mut file, write);
            written.inspect_err(|_| drop(file.set_len(self.known.1)))?;
        }
        Ok(step(|| file.sync_data())?)
    }

    fn write_link(&self, file: &mut File, write: WriteLink<'_>) -> Result<(), hbs_core::Error> {
        let (length_at, mut length) = (self.known.1 + self.params.public_key_bytes(), Vec::new());
        let mut at = self.known.1;
        write(&mut |piece| {
            let within = |offset: u64| offset.saturating_sub(at).min(piece.len() as u64) as usize;
            let (start, end) = (within(length_at), within(length_at + 4));
            length.extend_from_slice(&piece[start..end]);
            at += piece.len() as u64;
            let parts = [&piece[..start], &[0; 4][..end - start], &piece[end..]];
            Ok(step(|| parts.iter().try_for_each(|part| file.write_all(part)))?)
        })?;
        step(|| file.sync_data())?;
        file.seek(SeekFrom::Start(length_at))?;
        Ok(step(|| file.write_all(&length))?)
    }
}

impl LinkStore for ChainFile {
    fn links(&mut self) -> Result<u32, hbs_core::Error> {
        // A signer that died may have written its link and not synced it.
        let synced = self.lock().and_then(|file| Ok(file.sync_data()?));
        synced.about(&self.path).map(|()| self.known.0).map_err(Error::of_store)
    }

    fn add_link(&mut self, epoch: u32, write: WriteLink<'_>) -> Result<(), hbs_core::Error> {
        self.append(epoch, write).about(&self.path).map_err(Error::of_store)
    }
}

#[cfg(test)]
mod tests;

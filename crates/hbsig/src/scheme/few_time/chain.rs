//! `X.chain`: a header, and the links by which a key certifies its successors.
//!
//! Links are appended under a lock. They are deterministic, so whatever a crash cuts short, a disk
//! damages or a user deletes is made again with the same bytes. A verifier refuses a chain with any
//! fault, so a signer verifies all of it, at first and whenever the file has changed.
//!
//! A power cut can leave zeros within a file, so the length of a link's signature stays zero until
//! all the rest of the link is durable.

use std::fs::{File, Metadata};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use hbs_core::internal::Lock;
use hbss::dynamic::{Auditor, LinkStore, Sink, StoredLink};
use hbss::{Params, ReadAt};

use super::key_bytes::KeyBytes;
use crate::disk::{self, Draft, Locked, Role, step};
use crate::error::{About, Error};
use crate::format::CHAIN_HEADER as HEADER;

/// Reads past the header.
pub(super) fn check_header(mut file: &File) -> Result<(), Error> {
    let mut header = [0; HEADER.len()];
    let known = file.read_exact(&mut header).is_ok() && header == HEADER;
    known.then_some(()).ok_or_else(|| Error::format("this is not a chain that this hbsig can read"))
}

/// Tells one key's links from others.
pub(super) trait Audit {
    /// The bytes that start the first link of this key, and of no other.
    fn first_bytes(&self) -> Result<Vec<u8>, Error>;
    /// Whether a link is valid. That of epoch 1 comes without its certifier.
    fn is_genuine(&self, link: StoredLink<'_>) -> Result<bool, Error>;
}

pub(super) struct OwnLinks {
    pub auditor: Auditor,
    /// The public key of epoch 0, unless it is a table.
    pub anchor: Option<Vec<u8>>,
}

impl Audit for OwnLinks {
    fn first_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(self.auditor.first_bytes()?)
    }

    fn is_genuine(&self, link: StoredLink<'_>) -> Result<bool, Error> {
        let certifier = link.certifier.or(self.anchor.as_ref().map(|key| key as &dyn ReadAt));
        Ok(self.auditor.is_genuine(&StoredLink { certifier, ..link })?)
    }
}

/// What changes whenever a file does, within the precision of the file system's clock: its length,
/// its time, and its inode with the time of that, which a copy cannot preserve.
type Stamp = (u64, Option<SystemTime>, Option<(u64, i64, i64)>);

fn stamp_of(file: &Metadata) -> Stamp {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    let inode =
        cfg_select! { unix => Some((file.ino(), file.ctime(), file.ctime_nsec())), _ => None };
    (file.len(), file.modified().ok(), inode)
}

type WriteLink<'a> = &'a mut dyn FnMut(Sink<'_>) -> Result<(), hbs_core::Error>;

pub(super) struct ChainFile<A> {
    path: PathBuf,
    params: Params,
    audit: A,
    /// How many links are known to be valid and durable.
    links: u32,
    /// Where they end.
    end: u64,
    /// The file as it was when that was known.
    stamp: Option<Stamp>,
}

impl<A: Audit> ChainFile<A> {
    /// The file is made at its first use, if it is missing.
    pub fn new(path: PathBuf, params: Params, audit: A) -> Self {
        Self { path, params, audit, links: 0, end: 0, stamp: None }
    }

    fn open(&self) -> Result<File, Error> {
        let open = || File::options().read(true).write(true).open(&self.path);
        match open() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let made = Draft::with(&self.path, Role::Public, HEADER).and_then(Draft::create);
                let made = made.map(disk::Unfinished::keep);
                // Another signer may have got there first.
                open().map_err(|error| made.err().unwrap_or(error.into()))
            }
            other => Ok(other?),
        }
    }

    /// The locked file, cut after its last valid link and positioned there.
    fn lock(&mut self) -> Result<Locked, Error> {
        let file = Locked::new(self.open()?, true)?;
        let stamp = stamp_of(&file.metadata()?);
        if self.stamp.as_ref() != Some(&stamp) {
            self.stamp = None;
            check_header(&file)?;
            self.check_owner(&file)?;
            self.find_valid_links(&file, stamp.0)?;
            if stamp.0 > self.end {
                step(|| file.set_len(self.end))?;
            }
            // A signer that died may have written its link and not synced it.
            file.sync_data()?;
            self.stamp = Some(stamp_of(&file.metadata()?));
        }
        (&*file).seek(SeekFrom::Start(self.end))?;
        Ok(file)
    }

    /// Refuses what may be another key's chain, which must not be cut.
    fn check_owner(&self, file: &File) -> Result<(), Error> {
        let (expected, mut found) = (self.audit.first_bytes()?, Vec::new());
        file.take(expected.len() as u64).read_to_end(&mut found)?;
        if found.iter().zip(expected).all(|(&found, expected)| found == expected || found == 0) {
            return Ok(());
        }
        Err(Error::refused(
            "this chain is another key's, or its start is damaged; move it away, and the next \
             signature makes this key's chain again",
        ))
    }

    fn find_valid_links(&mut self, file: &File, size: u64) -> Result<(), Error> {
        let (file, key_bytes) =
            (Arc::new(Lock::new(file.try_clone()?)), self.params.public_key_bytes());
        let part = |start, size| KeyBytes::File { file: file.clone(), start, size };
        let (whole, mut certifier) = (part(0, size), None);
        (self.links, self.end) = (0, HEADER.len() as u64);
        while self.end + key_bytes + 4 <= size {
            let (mut length, signature_at) = ([0; 4], self.end + key_bytes + 4);
            whole.read_at(signature_at - 4, &mut length)?;
            let length = u64::from(u32::from_be_bytes(length));
            if !(1..=self.params.max_signature_bytes()).contains(&length)
                || signature_at + length > size
            {
                break;
            }
            let (key, mut signature) = (part(self.end, key_bytes), vec![0; length as usize]);
            whole.read_at(signature_at, &mut signature)?;
            let link = StoredLink {
                epoch: self.links + 1,
                key: &key,
                signature: &signature,
                certifier: certifier.as_ref().map(|key| key as &dyn ReadAt),
            };
            if !self.audit.is_genuine(link)? {
                break;
            }
            (self.links, self.end, certifier) = (self.links + 1, signature_at + length, Some(key));
        }
        Ok(())
    }

    fn append(&mut self, epoch: u32, write: WriteLink<'_>) -> Result<(), Error> {
        let file = self.lock()?;
        if self.links + 1 < epoch {
            return Err(Error::refused("the chain was cut while it was in use; sign again"));
        }
        if self.links < epoch {
            self.stamp = None;
            self.write_link(&file, write).inspect_err(|_| drop(file.set_len(self.end)))?;
            step(|| file.sync_data())?;
            let stamp = stamp_of(&file.metadata()?);
            (self.links, self.end, self.stamp) = (epoch, stamp.0, Some(stamp));
        }
        Ok(())
    }

    fn write_link(&self, mut file: &File, write: WriteLink<'_>) -> Result<(), hbs_core::Error> {
        let (length_at, mut length) = (self.end + self.params.public_key_bytes(), Vec::new());
        let mut at = self.end;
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

impl<A: Audit> LinkStore for ChainFile<A> {
    fn links(&mut self) -> Result<u32, hbs_core::Error> {
        if self.stamp.is_none() || self.path.metadata().ok().as_ref().map(stamp_of) != self.stamp {
            self.lock().about(&self.path).map_err(Error::of_store)?;
        }
        Ok(self.links)
    }

    fn add_link(&mut self, epoch: u32, write: WriteLink<'_>) -> Result<(), hbs_core::Error> {
        self.append(epoch, write).about(&self.path).map_err(Error::of_store)
    }
}

#[cfg(test)]
mod tests;

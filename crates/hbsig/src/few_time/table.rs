//! The public key of a table variant: `magic ‖ version ‖ length of name ‖ name ‖ raw key`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use hbs_core::internal::Lock;
use hbss::{Params, ReadAt};

use super::Public;
use crate::format::{TABLE_MAGIC, own};
use crate::set::Scheme;
use crate::{Error, PublicKey, Set};

/// A raw public key, in memory or left in its file.
#[derive(Clone)]
pub(crate) enum KeyBytes {
    Memory(Arc<Vec<u8>>),
    File { file: Arc<Lock<File>>, start: u64, size: u64 },
}

impl ReadAt for KeyBytes {
    fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { size, .. } => *size,
        }
    }

    fn as_slice(&self) -> Option<&[u8]> {
        if let Self::Memory(bytes) = self { Some(bytes) } else { None }
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<(), hbs_core::Error> {
        match self {
            Self::Memory(bytes) => bytes.read_at(offset, out),
            Self::File { file, start, .. } => {
                let mut file = file.lock()?;
                file.seek(SeekFrom::Start(start + offset))?;
                Ok(file.read_exact(out)?)
            }
        }
    }
}

pub(crate) fn header(set: &Set) -> Vec<u8> {
    [TABLE_MAGIC, &own::encode(set, &[], &[])].concat()
}

/// The set, and what follows the header.
fn split(contents: &[u8]) -> Result<(Set, Params, &[u8]), Error> {
    let (set, table) = own::split_set(&contents[TABLE_MAGIC.len()..])?;
    match set.scheme {
        Scheme::Hbss(params) if params.variant().has_table() => Ok((set, params, table)),
        _ => Err(Error::Format(format!("the key is damaged: {set} has no table"))),
    }
}

fn key(set: &Set, params: Params, bytes: KeyBytes) -> Result<PublicKey, Error> {
    let (found, expected) = (bytes.size(), params.public_key_bytes());
    if found != expected {
        return Err(Error::Format(format!(
            "the table has {found} bytes, and {set} needs {expected}"
        )));
    }
    Ok(PublicKey::of_hbss(set, Public::new(params, bytes)?))
}

pub(crate) fn decode(contents: &[u8]) -> Result<PublicKey, Error> {
    let (set, params, table) = split(contents)?;
    key(&set, params, KeyBytes::Memory(table.to_vec().into()))
}

/// Opens the file whose first bytes are `head`.
pub(crate) fn open(path: &Path, head: &[u8]) -> Result<PublicKey, Error> {
    let (set, params, rest) = split(head)?;
    if !path.metadata()?.is_file() {
        return Err(Error::refused("a table is read by offset, so it cannot come from a pipe"));
    }
    let (file, start) = (File::open(path)?, (head.len() - rest.len()) as u64);
    let size = file.metadata()?.len().saturating_sub(start);
    key(&set, params, KeyBytes::File { file: Lock::new(file).into(), start, size })
}

/// Passes the raw key to `sink`, in pieces.
pub(crate) fn copy(
    bytes: &KeyBytes,
    sink: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut buffer = vec![0; 1 << 16];
    for offset in (0..bytes.size()).step_by(buffer.len()) {
        let piece = &mut buffer[..(bytes.size() - offset).min(1 << 16) as usize];
        bytes.read_at(offset, piece)?;
        sink(piece)?;
    }
    Ok(())
}

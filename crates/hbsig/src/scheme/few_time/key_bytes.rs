//! Bytes of a key that may be too many to load: a table, or the top of a tree.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use hbs_core::internal::Lock;
use hbss::ReadAt;

use crate::error::Error;
use crate::fingerprint::Sink;

/// Bytes in memory, or left in their file.
#[derive(Clone)]
pub(super) enum KeyBytes {
    Memory(Arc<Vec<u8>>),
    File { file: Arc<Lock<File>>, start: u64, size: u64 },
}

impl KeyBytes {
    /// Passes the bytes to `sink`, in pieces.
    pub fn copy(&self, sink: Sink<'_>) -> Result<(), Error> {
        let mut buffer = vec![0; 1 << 16];
        for offset in (0..self.size()).step_by(buffer.len()) {
            let piece = &mut buffer[..(self.size() - offset).min(1 << 16) as usize];
            self.read_at(offset, piece)?;
            sink(piece)?;
        }
        Ok(())
    }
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

//! `X.key.cache`: tree nodes that save time.
//!
//! A wrong cached root would make a one-time key sign twice, so the file carries a MAC under a key
//! that only the secret key gives. A file that fails it is ignored and rebuilt.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use hbs_core::internal::zeroed;
use hmac::Mac;

use crate::disk::{Draft, Role};
use crate::error::Error;
use crate::mac::{Authenticator, TAG_BYTES};

pub(crate) const HEADER: &[u8] = b"HBSIG CACHE\0\x01";

/// The most that is read where the settings leave the size open: twice the whole XMSS tree of height
/// 20 with 32-byte nodes. A larger cache is rebuilt.
pub(crate) const USUAL_LIMIT: u64 = 129 << 20;

pub(crate) struct CacheFile {
    path: PathBuf,
    mac: Authenticator,
}

impl CacheFile {
    /// The cache at `path` of the key with these bytes, in the set of this name.
    pub fn new(path: PathBuf, set: &str, secret_key: &[u8]) -> Self {
        Self { path, mac: Authenticator::new(HEADER, &[set.as_bytes(), secret_key]) }
    }

    /// The contents, if the file is there, is this key's, and holds no more than `limit` bytes.
    pub fn load(&self, limit: u64) -> Option<Vec<u8>> {
        // Opening a pipe would block.
        let metadata = self.path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let len = metadata.len().checked_sub((HEADER.len() + TAG_BYTES) as u64)?;
        let mut file = File::open(&self.path).ok().filter(|_| len <= limit)?;
        let (mut head, mut body) =
            ([0; HEADER.len() + TAG_BYTES], zeroed(len.try_into().ok()?).ok()?);
        file.read_exact(&mut head).and_then(|()| file.read_exact(&mut body)).ok()?;
        self.mac.of(&body).verify_slice(head.strip_prefix(HEADER)?).ok().map(|()| body)
    }

    /// Replaces the file. A failure costs only time later, so it must not fail a signature.
    pub fn save(&self, parts: &[&[u8]]) -> Result<(), Error> {
        let mac = parts.iter().fold(self.mac.of(&[]), |mac, part| mac.chain_update(part));
        let head = [HEADER, &mac.finalize().into_bytes()].concat();
        let mut draft = Draft::with(&self.path, Role::Cache, &head)?;
        parts.iter().try_for_each(|part| draft.write(part))?;
        draft.replace()
    }
}

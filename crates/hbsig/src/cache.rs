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

/// The header and the tag come before the body.
pub(crate) const BODY_START: u64 = (HEADER.len() + TAG_BYTES) as u64;

/// A cache file, at the start of a body that nothing has authenticated.
pub(crate) struct Unchecked {
    pub file: File,
    /// The size of the body.
    pub len: u64,
    pub tag: [u8; TAG_BYTES],
}

#[derive(Clone)]
pub(crate) struct CacheFile {
    path: PathBuf,
    mac: Authenticator,
}

impl CacheFile {
    /// The cache at `path` of the key with these bytes, in the set of this name.
    pub fn new(path: PathBuf, set: &str, secret_key: &[u8]) -> Self {
        Self { path, mac: Authenticator::new(HEADER, &[set.as_bytes(), secret_key]) }
    }

    /// The file, if it is there and its body has no more than `limit` bytes.
    pub fn open(&self, limit: u64) -> Option<Unchecked> {
        // Opening a pipe would block.
        let metadata = self.path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let len = metadata.len().checked_sub(BODY_START)?;
        let mut file = File::open(&self.path).ok().filter(|_| len <= limit)?;
        let mut head = [0; BODY_START as usize];
        file.read_exact(&mut head).ok()?;
        Some(Unchecked { file, len, tag: head.strip_prefix(HEADER)?.try_into().ok()? })
    }

    /// The body, if `open` gives a file and it is this key's.
    pub fn load(&self, limit: u64) -> Option<Vec<u8>> {
        let Unchecked { mut file, len, tag } = self.open(limit)?;
        let mut body = zeroed(len.try_into().ok()?).ok()?;
        file.read_exact(&mut body).ok()?;
        self.is_authentic(&[&body], &tag).then_some(body)
    }

    /// Whether `tag` is that of a body of these parts.
    pub fn is_authentic(&self, parts: &[&[u8]], tag: &[u8; TAG_BYTES]) -> bool {
        self.mac_of(parts).verify_slice(tag).is_ok()
    }

    fn mac_of(&self, parts: &[&[u8]]) -> impl Mac {
        parts.iter().fold(self.mac.of(&[]), |mac, part| mac.chain_update(part))
    }

    /// Replaces the file. A failure costs only time later, so it must not fail a signature.
    pub fn save(&self, parts: &[&[u8]]) -> Result<(), Error> {
        let head = [HEADER, &self.mac_of(parts).finalize().into_bytes()].concat();
        let mut draft = Draft::with(&self.path, Role::Cache, &head)?;
        parts.iter().try_for_each(|part| draft.write(part))?;
        draft.replace()
    }
}

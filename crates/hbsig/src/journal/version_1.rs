//! What a journal of version 1 knew: an index in each line of its log, and a bit for each in `seen`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::error::{About, Error};
use crate::fingerprint::Fingerprint;

pub(super) const PAGES: &str = "seen";
const HEADER: &[u8] = b"HBSIG SEEN\0\x01";
const PAGE_BYTES: usize = 2048;

#[derive(Deserialize)]
struct Line {
    key: String,
    index: Option<u64>,
    #[serde(default)]
    version: u32,
}

/// The indices of `key` that the journal in `folder` has seen, and whether a page is damaged.
pub(crate) fn seen(folder: &Path, key: Fingerprint) -> Result<(BTreeSet<u64>, bool), Error> {
    let (mut seen, mut is_damaged, key) = (BTreeSet::new(), false, key.to_string());
    for page in folder.join(PAGES).read_dir().into_iter().flatten().flatten() {
        let number = |name: &str| name.strip_prefix(&key)?.strip_prefix('-')?.parse::<u64>().ok();
        let Some(number) = page.file_name().to_str().and_then(number) else { continue };
        let bytes = fs::read(page.path()).about(&page.path())?;
        let bits = bytes.get(HEADER.len()..).and_then(|rest| rest.get(..PAGE_BYTES));
        let bits = bits.filter(|bits| [HEADER, bits, &Sha256::digest(bits)].concat() == bytes);
        is_damaged |= bits.is_none();
        let is_set = |&i: &usize| bits.is_some_and(|bits| bits[i / 8] >> (i % 8) & 1 == 1);
        seen.extend((0..8 * PAGE_BYTES).filter(is_set).map(|i| number << 14 | i as u64));
    }
    let path = folder.join(super::log::NAME);
    let log = path.is_file().then(|| File::open(&path)).transpose().about(&path)?;
    for line in log.into_iter().flat_map(|log| BufReader::new(log).split(b'\n')) {
        let line = line.about(&path)?;
        match serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)) {
            Ok(Line { version: 2.., .. }) => break,
            Ok(line) if line.key == key => seen.extend(line.index),
            _ => {}
        }
    }
    Ok((seen, is_damaged))
}

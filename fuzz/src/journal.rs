//! Journals. Whatever authentic records a state and its entry start with, no index leaves twice
//! through reservations, splits, claims and restores. A claim goes past all that the log and the
//! pages of version 1 have seen.

use std::fs;
use std::ops::Range;

use arbitrary::{Result, Unstructured};
use hbsig::KeyFile;
use hbsig::store::{FileStore, Store};
use sha2::{Digest, Sha256};

use crate::assert_printable;
use crate::files::{Folder, MAGIC, entry_mac, entry_prefix, forget, mac, settings};

const SECRET: &[u8] = b"another secret";
const IDENTITY: &[u8] = b"identity";
const FIRST: u8 = 4;

pub fn seeds() -> Vec<Vec<u8>> {
    let (record, calls) = ([0, 1, 1, 7, 3, 10, 200], [0, 5, 1, 7, 2, 0, 0, 1, 3, 30, 0, 2]);
    let log = br#"{"key":"@","index":3,"file":"a"}
{"key":"@","index":9,"version":2}"#;
    vec![[&[0], &record.repeat(4)[..], &calls].concat(), [&[1, 0, 1, 0, 0, 0], &log[..]].concat()]
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    if input.arbitrary()? { version_1(input) } else { records(input) }
}

/// One copy. Its path is never the fuzzer's own, since a claim would make folders there.
fn copy(
    input: &mut Unstructured<'_>,
    folder: &Folder,
    mac: impl Fn(&[u8]) -> Vec<u8>,
) -> Result<Vec<u8>> {
    let is_torn = input.arbitrary::<u8>()? == 255;
    let status = input.choose(&["unclaimed", "paired", "moving"])?;
    let named = |name| format!("{:?}", folder.path(name));
    let journal = input.choose(&["null".into(), named("journal"), named("gone")])?.clone();
    let [pairing, changes, next, end]: [u8; 4] = input.arbitrary()?;
    let json = format!(
        r#"{{"status":"{status}","pairing":{pairing},"changes":{changes},"set":"","owner":0,
        "splits":0,"first":{FIRST},"next":{next},"end":{end},"journal":{journal}}}"#
    );
    let mut body = [MAGIC, &[2], json.as_bytes()].concat();
    body.resize(4064, b' ');
    Ok([body.clone(), if is_torn { vec![0; 32] } else { mac(&body) }].concat())
}

fn records(mut input: Unstructured<'_>) -> Result<bool> {
    let (folder, prefix) = (Folder::empty(), entry_prefix(SECRET, IDENTITY));
    let mut file = |mac: &dyn Fn(&[u8]) -> Vec<u8>| {
        Ok([copy(&mut input, &folder, mac)?, copy(&mut input, &folder, mac)?].concat())
    };
    let state = file(&|body| mac(MAGIC, SECRET, &[body, IDENTITY].concat()))?;
    let entry = file(&|body| entry_mac(SECRET, IDENTITY, body))?;
    forget(&prefix);
    fs::create_dir_all(folder.path("journal/keys")).expect("room");
    folder.write(&format!("journal/keys/{prefix}-{FIRST}-0"), &entry);
    folder.write("state", &state);

    let mut store = FileStore::open(folder.path("state"), SECRET).journal(folder.path("journal"));
    let is_accepted = store.usage(IDENTITY).is_ok_and(|usage| !usage.needs_claim);
    let mut given: Vec<Range<u64>> = Vec::new();
    for _ in 0..input.len().min(24) / 2 {
        let (call, number) = (input.int_in_range(0..=3)?, input.arbitrary::<u8>()?.into());
        let range = match call {
            0 => store.reserve(IDENTITY, number).ok(),
            1 => store.split_off(IDENTITY, number).ok().map(|moved| moved.range()),
            2 => {
                folder.write("state", &state);
                None
            }
            _ => store.claim(IDENTITY, number).inspect_err(assert_printable).ok().and(None),
        };
        if let Some(range) = range.filter(|range| !range.is_empty()) {
            assert!(range.start >= FIRST.into());
            assert!(given.iter().all(|other| other.end <= range.start || range.end <= other.start));
            given.push(range);
        }
    }
    Ok(is_accepted)
}

/// The input is whether the page is damaged, its first bits, and a log with `@` for the fingerprint.
fn version_1(mut input: Unstructured<'_>) -> Result<bool> {
    thread_local! {
        static KEY: (Folder, Box<dyn Fn()>) = {
            let folder = Folder::with_paired_key("LMS-SHA256_M24_H5_W1", settings());
            fs::create_dir(folder.path("journal/seen")).expect("room");
            folder.write("journal/log.jsonl", b"");
            let restore = Box::new(folder.snapshot());
            (folder, restore)
        };
    }
    let (is_damaged, seen): (bool, u32) = input.arbitrary()?;
    let mut bits = seen.to_le_bytes().to_vec();
    bits.resize(2048 - usize::from(is_damaged), 0);
    KEY.with(|(folder, restore)| {
        restore();
        let key = folder.public_key().fingerprint().expect("a key").to_string();
        let page = [&b"HBSIG SEEN\0\x01"[..], &bits, &Sha256::digest(&bits)].concat();
        folder.write(&format!("journal/seen/{key}-0"), &page);
        let pieces = Vec::from_iter(input.take_rest().split(|&byte| byte == b'@'));
        folder.write("journal/log.jsonl", &pieces.join(key.as_bytes()));

        let file = KeyFile::open(folder.path("key"), &settings()).expect("a key");
        let Ok(usage) = file.claim(0).inspect_err(assert_printable) else { return Ok(false) };
        assert!(is_damaged || u64::from(seen) >> usage.next == 0);
        Ok(true)
    })
}

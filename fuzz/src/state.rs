//! States of version 1, and their migration: whatever one holds, no index leaves twice, or from
//! outside its authentic records.
//!
//! The input is a whole file, or else the numbers of two records to authenticate, and then calls.

use std::ops::Range;

use arbitrary::{Result, Unstructured};
use hbsig::store::{FileStore, Store};

use crate::assert_printable;
use crate::files::{Folder, MAGIC, entry_prefix, forget, mac};

const SECRET: &[u8] = b"secret";
const IDENTITY: &[u8] = b"identity";
/// First, next and end, in the one file whose MAC the fuzzer is given.
const GENUINE: [u64; 3] = [10, 13, 1000];

fn file(records: [(u8, [u64; 3]); 2]) -> Vec<u8> {
    let [mut first, second] = records.map(|(version, numbers)| {
        let body = [MAGIC, &[version], numbers.map(u64::to_be_bytes).as_flattened()].concat();
        [body.clone(), mac(MAGIC, SECRET, &[&body, IDENTITY].concat())].concat()
    });
    first.resize(4096, 0);
    [first, second].concat()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let record = [&[1], GENUINE.map(u64::to_le_bytes).as_flattened()].concat();
    let calls = [0, 5, 0, 0, 0, 0, 0, 0, 0, 1, 7, 0, 0, 0, 0, 0, 0, 0];
    vec![[vec![0], file([(1, GENUINE); 2])].concat(), [&[1], &record[..], &record, &calls].concat()]
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    thread_local!(static FOLDER: Folder = Folder::empty());
    let (bytes, records, calls): (_, _, Vec<(bool, u64)>) = if input.arbitrary()? {
        let records = input.arbitrary()?;
        let calls = (0..input.len().min(90) / 9).map(|_| input.arbitrary());
        (file(records), records, calls.collect::<Result<_>>()?)
    } else {
        (input.take_rest().to_vec(), [(1, GENUINE); 2], vec![(false, 1), (true, 1)])
    };
    forget(&entry_prefix(SECRET, IDENTITY));
    let mut store = FOLDER.with(|folder| {
        folder.write("state", &bytes);
        FileStore::open(folder.path("state"), SECRET)
    });
    let Ok(usage) = store.usage(IDENTITY).inspect_err(assert_printable) else {
        assert!(store.reserve(IDENTITY, 1).is_err() && store.split_off(IDENTITY, 1).is_err());
        return Ok(false);
    };

    let mut unused = usage.next..usage.next + usage.remaining;
    let sound = records.iter().filter(|(version, numbers)| *version == 1 && numbers.is_sorted());
    assert!(sound.clone().count() > 0);
    for (_, [_, next, end]) in sound {
        assert!(unused.is_empty() || (unused.start >= *next && unused.end <= *end));
    }
    for (split, count) in calls {
        let Range { start, end } = unused;
        if !split {
            unused.start += count.min(end - start);
            assert_eq!(store.reserve(IDENTITY, count).ok(), Some(start..unused.start));
        } else if let Ok(moved) = store.split_off(IDENTITY, count) {
            unused.end -= count;
            assert!(unused.end >= start && moved.range() == (unused.end..end));
        }
        assert_eq!(store.remaining(IDENTITY).ok(), Some(unused.end - unused.start));
    }
    Ok(true)
}

//! The order of writes, and signers that overtake each other. The links need not be genuine.

use std::fs;
use std::path::Path;

use super::*;
use crate::disk::faults::at_every_step;

const KEY_BYTES: usize = 64;
const PIECE: usize = 11;

struct AnyLinks;

impl Audit for AnyLinks {
    fn first_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(Vec::new())
    }

    fn is_genuine(&self, _: StoredLink<'_>) -> Result<bool, Error> {
        Ok(true)
    }
}

fn open(path: &Path) -> ChainFile<AnyLinks> {
    ChainFile::new(path.into(), "HBSS-Multi-SHA256-m10".parse().unwrap(), AnyLinks)
}

fn link(length: u32) -> Vec<u8> {
    [&[1; KEY_BYTES][..], &length.to_be_bytes(), &[2; 20]].concat()
}

/// In pieces, two of which share the length.
fn write(sink: Sink<'_>) -> Result<(), hbs_core::Error> {
    link(20).chunks(PIECE).try_for_each(sink)
}

#[test]
fn the_length_is_written_last() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.chain");
    let mut write_and_look = |sink: Sink<'_>| {
        write(sink).inspect(|()| assert_eq!(fs::read(&path).unwrap(), [HEADER, &link(0)].concat()))
    };
    open(&path).add_link(1, &mut write_and_look).unwrap();
    assert_eq!(fs::read(&path).unwrap(), [HEADER, &link(20)].concat());
}

#[test]
fn a_failure_leaves_a_whole_link_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("a.chain"), [HEADER, &link(20)].concat());
    let attempt = || {
        fs::write(&path, HEADER).unwrap();
        open(&path).add_link(1, &mut write).is_ok()
    };
    let steps = at_every_step(attempt, |done| {
        let file = fs::read(&path).unwrap();
        assert!(file == whole || (file == HEADER && !done));
        assert_eq!(open(&path).links().unwrap(), u32::from(file == whole));
    });
    assert_eq!(steps, link(20).len().div_ceil(PIECE) + 3, "the pieces, a sync, the length, a sync");
}

#[test]
fn a_link_is_stored_once_and_never_after_a_gap() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.chain");
    let (mut slow, mut quick) = (open(&path), open(&path));
    assert_eq!(slow.links().unwrap(), 0);
    (1..=3).for_each(|epoch| quick.add_link(epoch, &mut write).unwrap());
    (1..=3).for_each(|epoch| slow.add_link(epoch, &mut |_| panic!("it is there")).unwrap());
    assert_eq!(slow.links().unwrap(), 3);

    fs::write(&path, [HEADER, &link(20), &link(20)].concat()).unwrap();
    let error = Error::from(slow.add_link(4, &mut write).unwrap_err());
    assert!(error.to_string().contains("cut while"), "{error}");
}

//! Lists of digests.

use std::path::Path;

use hbsig::list::{self, DigestList};
use hbsig::{ErrorKind, HashFunction, Set, Settings};

/// A frozen sample of each form of line, for files that hold `abc`. **It never changes.**
const SAMPLE: [(&str, &str); 2] = [
    (
        "SHA2-256",
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  ./-\n\
         ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  sub/b c\n",
    ),
    (
        "SHA3-256",
        "SHA3-256 (./-) = 3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532\n\
         SHA3-256 (sub/b c) = 3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532\n",
    ),
];

fn files() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    for name in ["sub/b c", "-"] {
        std::fs::write(folder.path().join(name), "abc").unwrap();
    }
    folder
}

fn list_of(folder: &Path, hash: HashFunction) -> DigestList {
    let names = list::names_in(folder, [folder]).unwrap();
    DigestList::of_files(folder, names, hash, &Settings::new()).unwrap()
}

#[test]
fn the_sample_is_written_and_is_read_however_it_was_saved() {
    let folder = files();
    for (hash, text) in SAMPLE {
        let list = list_of(folder.path(), hash.parse().unwrap());
        assert_eq!(list.to_bytes(), text.as_bytes());
        let wide = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for saved in [
            text.trim_end().into(),
            format!("# A comment.\n\n  {text}\n").into_bytes(),
            text.replace("ba78", "BA78").replace("SHA3", "sha3").into_bytes(),
            text.replace(" (", "(").replace(") = ", ")= ").into_bytes(),
            wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            wide.into_bytes(),
        ] {
            assert_eq!(DigestList::parse(&saved, None).unwrap(), list);
        }
    }
}

#[test]
fn a_list_of_any_hash_is_read_without_being_told_it() {
    let folder = files();
    for hash in HashFunction::all() {
        let list = list_of(folder.path(), hash);
        assert_eq!(DigestList::parse(&list.to_bytes(), None).unwrap(), list);
        assert!(list.check(folder.path(), &Settings::new()).iter().all(Result::is_ok));
    }
}

#[test]
fn every_set_has_a_hash_as_strong_as_itself_and_of_its_nation() {
    for set in Set::all() {
        let (name, hash) = (set.name(), list::hash_for(&set));
        let nations = [("K-", "LSH"), ("Streebog", "Streebog"), ("Kupyna", "Kupyna")];
        let nation = nations.iter().find(|(part, _)| name.contains(part));
        assert!(hash.name().starts_with(nation.map_or("SHA2", |nation| nation.1)), "{set}");
        assert!(hash.strength() >= set.strength().min(256), "{set}");
        assert_eq!(hash.digest_bytes() == 32, set.strength() <= 128, "{set}");
    }
}

#[test]
fn no_damage_to_a_list_panics_or_gives_a_name_outside_its_folder() {
    let escaped = format!("\\{}  a\\\\\\n\\x41\\u{{42}}/.a./b\n", "0".repeat(64));
    for text in [SAMPLE[0].1, SAMPLE[1].1, &escaped] {
        for (at, byte) in (0..text.len()).flat_map(|at| b"\0\n ()./\\}\xff".map(|byte| (at, byte)))
        {
            let mut damaged = text.as_bytes().to_vec();
            damaged[at] = byte;
            for bytes in [&damaged[..], &damaged[..=at]] {
                match DigestList::parse(bytes, None) {
                    Err(error) => assert_eq!(error.kind(), ErrorKind::Format),
                    Ok(list) => assert!(list.entries().iter().all(|entry| {
                        entry.name().is_relative() && entry.name().iter().all(|part| part != "..")
                    })),
                }
            }
        }
    }
}

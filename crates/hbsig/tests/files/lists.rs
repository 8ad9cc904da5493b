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

#[test]
fn a_line_that_is_unfit_gets_its_cause() {
    let (digest, parse) = ("ab".repeat(32), |text: &str| DigestList::parse(text.as_bytes(), None));
    for (line, cause) in [
        (format!("{}  a", "ab".repeat(20)), "160-bit"),
        (format!("SHA2-512 (a) = {digest}"), "does not have 256 bits"),
        (format!("{digest}  ."), "not that of a file"),
        (format!("{digest}  a\0b"), "not that of a file"),
        (format!("{digest}  {}", "a".repeat(4097)), "4,096 bytes"),
        ("x".repeat(40_000), "4,096 bytes"),
    ] {
        assert!(parse(&line).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let text = format!(
        "SHA3-256 ({}) = {digest}\nSHA2-256 (b) = {digest}\n\\{digest}  c\\u{{e9}}",
        "a".repeat(4096)
    );
    let list = parse(&text).unwrap();
    let [first, second, third] = list.entries() else { panic!() };
    assert!(first.hash() != second.hash() && second.digest() == [0xab; 32]);
    assert_eq!(third.name(), Path::new("c\u{e9}"));
}

#[test]
fn a_list_has_at_most_256_mebibytes() {
    let zeros = vec![0; list::MAX_BYTES + 2];
    let is_too_long =
        |len| DigestList::parse(&zeros[..len], None).unwrap_err().to_string().contains("256 MiB");
    assert_eq!([0, 1, 2].map(|more| is_too_long((256 << 20) + more)), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn links_may_lead_to_a_folder_in_100_ways_and_a_loop_is_no_missing_file() {
    let folder = files();
    let (root, list) = (folder.path(), list_of(folder.path(), "SHA2-256".parse().unwrap()));
    let link = |to: &str, name: &str| std::os::unix::fs::symlink(to, root.join(name)).unwrap();
    (0..100).for_each(|i| link("sub", &i.to_string()));
    assert_eq!(list::names_in(root, [root]).unwrap().len(), 102);
    link("sub", "100");
    assert!(list::names_in(root, [root]).unwrap_err().to_string().contains("100 ways"));

    std::fs::remove_file(root.join("-")).unwrap();
    link("-", "-");
    assert!(matches!(list.check(root, &Settings::new())[..], [Err(hbsig::Error::Io(_)), Ok(())]));
}

#[cfg(target_os = "linux")]
#[test]
fn accents_are_written_the_other_way_only_if_the_name_is_not_there() {
    let (folder, [composed, apart]) = (files(), ["\u{e9}", "e\u{301}"]);
    let root = folder.path();
    std::fs::write(root.join(apart), "listed").unwrap();
    let list = list_of(root, "SHA2-256".parse().unwrap());
    let is_intact = || list.check(root, &Settings::new()).iter().all(Result::is_ok);
    std::fs::write(root.join(composed), "another").unwrap();
    assert!(is_intact());
    std::fs::rename(root.join(apart), root.join(composed)).unwrap();
    assert!(is_intact());
}

#[test]
fn a_path_that_is_gone_has_a_name_and_an_empty_one_has_none() {
    let folder = files();
    let names = |path: &Path| list::names_in(folder.path(), [path]);
    assert!(
        names(&folder.path().join("sub/gone")).unwrap().into_iter().eq([Path::new("sub/gone")])
    );
    assert_eq!(
        names(Path::new("")).unwrap_err().find::<std::io::Error>().unwrap().kind(),
        std::io::ErrorKind::NotFound
    );
}

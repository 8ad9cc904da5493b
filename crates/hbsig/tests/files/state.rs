//! The state file and the cache.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use hbsig::store::{FileStore, Store};
use hbsig::{Error, KeyFile, Options, SchemeError, SecretKey, Settings};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::{Fixture, index};

#[test]
fn damaged_state_gives_an_error_or_a_safe_index() {
    let key = Fixture::new();
    let (path, file) = (key.path("a.key.state"), key.open("a.key"));
    assert_eq!([(); 3].map(|()| key.sign("a.key").unwrap()), [0, 1, 2]);
    let good = fs::read(&path).unwrap();
    let read = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        file.usage().map(|usage| usage.map(|usage| (usage.next, usage.remaining)))
    };
    for at in (0..good.len()).filter(|at| !(300..4000).contains(&(at % 4096)) || at % 97 == 0) {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        assert_eq!(read(&flipped).unwrap(), Some((3, (1 << 20) - 3)), "the other copy stands");
        flipped[(at + 4096) % 8192] ^= 1;
        assert!(matches!(read(&flipped).unwrap_err().cause(), Error::State(_)));
        // At the length of version 1, the first copy is whole.
        assert!(at == 4165 || matches!(read(&good[..at]).unwrap_err().cause(), Error::State(_)));
    }
    let error = read(&[&good[..], b"\n"].concat()).unwrap_err();
    assert!(error.to_string().contains("is damaged"), "{error}");
}

#[test]
fn the_further_copy_counts_and_a_spoilt_one_is_mended() {
    for choice in 0..4 {
        let key = Fixture::new();
        let path = key.path("a.key.state");
        let old = fs::read(&path).unwrap();
        key.sign("a.key").unwrap();
        key.open("a.key").split(5, key.path("b")).unwrap();
        let (new, blank) = (fs::read(&path).unwrap(), vec![0; old.len()]);
        let (first, second) = [(&old, &new), (&new, &old), (&blank, &new), (&new, &blank)][choice];
        fs::write(&path, [&first[..4096], &second[4096..]].concat()).unwrap();
        assert_eq!(key.open("a.key").usage().unwrap().unwrap().remaining, (1 << 20) - 6);
        assert_eq!(key.sign("a.key").unwrap(), 1);
        let mended = fs::read(&path).unwrap();
        assert!(mended.starts_with(&mended[4096..]));
    }
}

#[test]
fn missing_or_foreign_state_is_refused() {
    let key = Fixture::new();
    key.open("a.key").split(5, key.path("share")).unwrap();
    key.twin("twin");
    for other in ["share.key.state", "twin.key.state"] {
        fs::copy(key.path(other), key.path("a.key.state")).unwrap();
        assert!(key.sign("a.key").unwrap_err().to_string().contains("another key"));
    }
    fs::remove_file(key.path("a.key.state")).unwrap();
    let error = key.sign("a.key").unwrap_err().to_string();
    assert!(
        error.contains("a.key.state") && error.contains("missing") && error.contains("hbsig claim")
    );
    assert!(!key.path("a.key.state").exists());
}

#[test]
fn state_that_cannot_be_opened_is_not_called_missing() {
    let key = Fixture::new();
    fs::remove_file(key.path("a.key.state")).unwrap();
    fs::create_dir(key.path("a.key.state")).unwrap();
    let store = FileStore::open(key.path("a.key.state"), b"secret");
    let error = store.split_off(b"", 1).unwrap_err();
    assert!(matches!(error.cause(), Error::Io(_)), "{error}");
}

#[cfg(unix)]
#[test]
fn every_path_to_a_key_shares_its_state() {
    let key = Fixture::new();
    std::os::unix::fs::symlink("a.key", key.path("soft.key")).unwrap();
    fs::hard_link(key.path("a.key"), key.path("hard.key")).unwrap();
    key.sign("hard.key").unwrap_err();
    fs::hard_link(key.path("a.key.state"), key.path("hard.key.state")).unwrap();
    let indices = ["a.key", "soft.key", "hard.key", "./a.key"].map(|name| key.sign(name).unwrap());
    assert_eq!(indices, [0, 1, 2, 3]);
}

#[test]
fn a_split_moves_the_last_indices_and_a_spent_key_refuses() {
    let key = Fixture::new();
    let source = key.open("a.key");
    for count in [0, (1 << 20) + 1, u64::MAX] {
        source.split(count, key.path("b")).unwrap_err();
    }
    source.split(1, key.path("a")).unwrap_err();
    source.split(2, key.path("b")).unwrap();
    assert_eq!(source.usage().unwrap().unwrap().remaining, (1 << 20) - 2);
    assert_eq!([(); 2].map(|()| key.sign("b.key").unwrap()), [(1 << 20) - 2, (1 << 20) - 1]);
    for _ in 0..2 {
        assert!(matches!(key.sign("b.key"), Err(Error::Scheme(SchemeError::Exhausted))));
        let usage = key.open("b.key").usage().unwrap().unwrap();
        assert_eq!((usage.used, usage.remaining), (2, 0));
    }
}

#[test]
fn a_split_moves_no_spent_index() {
    let key = Fixture::new();
    let unused = (1 << 20) - 1;
    key.sign("a.key").unwrap();
    let error = key.open("a.key").split(unused + 1, key.path("b")).unwrap_err();
    assert!(error.to_string().contains(&format!("{unused} are unused")), "{error}");
    key.open("a.key").split(unused, key.path("b")).unwrap();
    assert_eq!(key.sign("b.key").unwrap(), 1);
}

#[test]
fn blocks_are_wasted_and_never_repeated() {
    let key = Fixture::new();
    let file = KeyFile::open(key.path("a.key"), &Settings::new().reserve_blocks(10)).unwrap();
    assert_eq!(index(&file.into_signer().unwrap().sign(b"m", &Options::new()).unwrap()), 0);
    assert_eq!(key.sign("a.key").unwrap(), 10);
}

#[test]
fn eight_threads_with_a_signer_each() {
    let key = Fixture::new();
    let indices: BTreeSet<_> = std::thread::scope(|scope| {
        let work = || [(); 10].map(|()| key.sign("a.key").unwrap());
        [(); 8].map(|()| scope.spawn(work)).into_iter().flat_map(|t| t.join().unwrap()).collect()
    });
    assert_eq!(indices, (0..80).collect());
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let key = Fixture::new();
    let path = key.path("a.key.cache");
    key.sign("a.key").unwrap();
    let good = fs::read(&path).unwrap();
    for at in (0..good.len()).step_by(good.len() / 10) {
        let mut flipped = good.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped[..], &good[..at]] {
            fs::write(&path, damaged).unwrap();
            key.sign("a.key").unwrap();
            assert!(fs::read(&path).unwrap() != damaged);
        }
    }
}

#[test]
fn a_good_cache_spares_the_trees() {
    let key = Fixture::new();
    key.sign("a.key").unwrap();
    let settings = Settings::new().progress(|_, _| panic!("a tree was built"));
    KeyFile::open(key.path("a.key"), &settings).unwrap().into_signer().unwrap();
}

#[test]
fn a_stateless_key_has_a_cache_if_asked_and_it_changes_no_byte() {
    let (key, set) = (Fixture::new(), "SLH-DSA-SHA2-128f".parse().unwrap());
    let (path, cache) = (key.path("s.key"), key.path("s.key.cache"));
    KeyFile::generate(&set, key.path("s"), &Settings::new()).unwrap();
    let expected = crate::sign(&path).unwrap();
    assert!(!cache.exists());
    let with_budget = |bytes| {
        KeyFile::open(&path, &Settings::new().cache_upper_layers(bytes))
            .unwrap()
            .into_signer()
            .unwrap();
        assert!(crate::sign(&path).unwrap() == expected);
        fs::read(&cache).unwrap()
    };
    // A tree has 15 nodes of 16 bytes, and each layer has eight times the trees of the one above.
    assert_eq!(
        [240, 20_000, 240].map(|bytes| with_budget(bytes).len() - 45),
        [240, 73 * 240, 73 * 240]
    );

    let mut damaged = fs::read(&cache).unwrap();
    damaged[100] ^= 1;
    fs::write(&cache, &damaged).unwrap();
    assert!(crate::sign(&path).unwrap() == expected && with_budget(20_000) != damaged);
}

#[test]
fn no_tree_is_built_in_vain() {
    let key = Fixture::new();
    let settings = Settings::new().progress(|_, _| panic!("a tree was built"));
    key.open("a.key").split(1 << 20, key.path("b")).unwrap();
    let spent = KeyFile::open(key.path("a.key"), &settings).unwrap().into_signer().unwrap();
    assert_eq!(spent.remaining().unwrap(), Some(0));

    // Of the second stem, only the name of the state is too long.
    for stem in ["a", &"x".repeat(250)] {
        KeyFile::generate(spent.set(), key.path(stem), &settings).unwrap_err();
    }
}

#[test]
fn only_a_new_key_hands_out_its_indices_and_only_once() {
    let fixture = Fixture::new();
    let set = "K-XMSSMT-LSH_20/4_256".parse().unwrap();
    let mut key = SecretKey::generate(&set, &Settings::new()).unwrap();
    let store = FileStore::create(
        fixture.path("state"),
        key.as_bytes().to_vec().as_slice(),
        key.take_indices().unwrap(),
    );
    key.take_indices().unwrap_err();
    let read = || SecretKey::decode(key.to_pem().unwrap().as_bytes(), &Settings::new()).unwrap();
    read().take_indices().unwrap_err();
    read().into_signer().unwrap_err();
    KeyFile::create(read(), fixture.path("copy")).unwrap_err();

    let store = store.unwrap();
    let stranger = SecretKey::generate(&set, &Settings::new()).unwrap();
    stranger.into_signer_with(store.clone()).unwrap().sign(b"m", &Options::new()).unwrap_err();
    assert_eq!(
        index(&read().into_signer_with(store).unwrap().sign(b"m", &Options::new()).unwrap()),
        0
    );
}

/// Writes a state in the form of version 1, with a version and three numbers for each copy.
fn forge(path: &Path, secret: &[u8], copies: [(u8, [u64; 3]); 2]) -> FileStore {
    let hmac = |key: &[u8], data: &[u8]| {
        Hmac::<Sha256>::new_from_slice(key).unwrap().chain_update(data).finalize().into_bytes()
    };
    let [mut first, second] = copies.map(|(version, numbers)| {
        let body = [b"HBSIG STATE\0", &[version][..], numbers.map(u64::to_be_bytes).as_flattened()]
            .concat();
        [&body[..], &hmac(&hmac(b"HBSIG STATE\0", secret), &body)].concat()
    });
    first.resize(4096, 0);
    fs::write(path, [first, second].concat()).unwrap();
    FileStore::open(path, secret)
}

#[test]
fn a_state_of_version_1_that_gave_all_to_a_spare_leaves_it_the_journal() {
    let folder = Fixture::new();
    let secret = folder.open("a.key").secret_key().as_bytes().to_vec();
    let reserve =
        |name, end| forge(&folder.path(name), &secret, [(1, [0, 0, end]); 2]).reserve(b"", 1);
    assert!(reserve("source", 0).unwrap().is_empty());
    assert_eq!(reserve("spare", 9).unwrap(), 0..1);
}

#[test]
fn any_reader_of_json_keeps_the_pairing_of_a_state() {
    let state = fs::read(Fixture::new().path("a.key.state")).unwrap();
    let record: serde_json::Value = serde_json::from_slice(&state[13..4064]).unwrap();
    assert!(record["pairing"].as_u64().unwrap() < 1 << 53);
}

/// No signer writes such numbers. They take the secret, and a faulty program.
#[test]
fn an_authentic_record_must_be_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let usage = |copies| {
        let usage = forge(&folder.path().join("state"), b"secret", copies).usage(b"");
        usage.map(|usage| (usage.used, usage.remaining)).map_err(|error| error.to_string())
    };
    assert_eq!(usage([(1, [1, 3, 7]); 2]), Ok((2, 4)));
    assert_eq!(usage([(1, [8, 8, 9]), (1, [1, 3, 7])]), Ok((0, 0)));
    for numbers in [[4, 3, 7], [1, 8, 7]] {
        assert!(usage([(1, numbers); 2]).unwrap_err().contains("damaged, another key"));
    }
    assert!(usage([(3, [1, 3, 7]); 2]).unwrap_err().contains("a later hbsig"));
}

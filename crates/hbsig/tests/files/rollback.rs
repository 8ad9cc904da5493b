//! A state that goes backward, and indices that come back without having signed.

use std::fs;

use hbsig::store::{FileStore, Store, hazmat::assume_unused};
use hbsig::{Error, ErrorKind, KeyFile, Options, SchemeError, SecretKey, Settings, Signer};

use crate::{Fixture, index};

fn signer(key: &Fixture, block: u64) -> Signer {
    let file = KeyFile::open(key.path("a.key"), &Settings::new().reserve_blocks(block));
    file.unwrap().into_signer().unwrap()
}

fn sign(signer: &Signer) -> Result<u64, Error> {
    signer.sign(b"m", &Options::new()).map(|signature| index(&signature))
}

fn assert_refused(key: &Fixture) {
    let file = key.open("a.key");
    let errors = [key.sign("a.key").err(), file.split(1, key.path("b")).err()];
    assert_eq!(errors.map(|error| error.unwrap().kind()), [ErrorKind::RolledBack; 2]);
    assert!(file.usage().unwrap().unwrap().needs_claim);
}

#[test]
fn a_running_signer_is_refused_until_the_key_is_claimed() {
    let key = Fixture::new();
    let (signer, old) = (signer(&key, 1), fs::read(key.path("a.key.state")).unwrap());
    assert_eq!([(); 2].map(|()| sign(&signer).unwrap()), [0, 1]);
    for _ in 0..2 {
        fs::write(key.path("a.key.state"), &old).unwrap();
        assert_eq!(sign(&signer).unwrap_err().kind(), ErrorKind::RolledBack);
        assert_refused(&key);
    }
    key.open("a.key").claim(0).unwrap();
    assert_eq!(sign(&signer).unwrap(), 2);
}

#[test]
fn a_signer_that_sees_the_journal_go_back_too_has_the_key_refused_once() {
    let key = Fixture::new();
    let open =
        || KeyFile::open(key.path("a.key"), &Settings::new().journal(key.path("journal"))).unwrap();
    let signer = open().into_signer().unwrap();
    let go_back = key.snapshot();
    assert_eq!([(); 3].map(|()| sign(&signer).unwrap()), [0, 1, 2]);
    go_back();
    assert!(matches!(sign(&signer), Err(Error::Scheme(SchemeError::RolledBack))));
    assert_refused(&key);
    assert_eq!(open().claim(0).unwrap().next, 3);
    sign(&signer).unwrap_err();
    assert_eq!(key.sign("a.key").unwrap(), 3);
}

#[test]
fn a_reserve_does_not_go_back_below_a_claim() {
    let key = Fixture::new();
    let signer = signer(&key, 10);
    sign(&signer).unwrap();
    key.open("a.key").claim(10).unwrap();
    assert_eq!((signer.finish().unwrap(), key.sign("a.key").unwrap()), (9, 10));
}

#[test]
fn finishing_returns_a_reserve_unless_another_signer_has_reserved_since() {
    let key = Fixture::new();
    let [first, second, idle] = [10; 3].map(|block| signer(&key, block));
    assert_eq!([&first, &second, &second].map(|signer| sign(signer).unwrap()), [0, 10, 11]);
    assert_eq!([first, second, idle].map(|signer| signer.finish().unwrap()), [9, 0, 0]);
    assert_eq!(key.sign("a.key").unwrap(), 12);
}

#[test]
fn the_index_of_an_unreadable_message_is_returned_too() {
    let key = Fixture::new();
    let signer = signer(&key, 5);
    sign(&signer).unwrap();
    let unreadable = hbsig::Pieces::new(|_| Err(SchemeError::MessageUnreadable));
    signer.sign(unreadable, &Options::new()).unwrap_err();
    assert_eq!((signer.finish().unwrap(), key.sign("a.key").unwrap()), (0, 1));
}

#[test]
fn indices_that_no_store_took_go_back_to_their_source() {
    let key = Fixture::new();
    let file = key.open("a.key");
    let create = |unused| FileStore::create(key.path("a.pub"), b"secret", unused).unwrap_err();
    let remaining = || file.usage().unwrap().unwrap().remaining;
    assert!(matches!(create(file.take_indices(7).unwrap()), Error::File { .. }));
    assert_eq!(remaining(), 1 << 20);

    // A state is one range, so it cannot take back what no longer adjoins it.
    let (higher, lower) = (file.take_indices(7).unwrap(), file.take_indices(2).unwrap());
    assert!(matches!(create(higher), Error::IndicesLost { count: 7, .. }));
    create(lower);
    assert_eq!(remaining(), (1 << 20) - 7);

    let mut new = SecretKey::generate(file.secret_key().set(), &Settings::new()).unwrap();
    create(new.take_indices().unwrap());
    assert_eq!(new.take_indices().unwrap().range(), 0..1 << 20);
}

/// A signer that is told of a failure retires the state again, which would undo a later claim.
#[test]
fn retiring_a_state_that_is_refused_already_is_no_failure() {
    let key = Fixture::new();
    let (path, secret) = (key.path("state"), key.open("a.key").secret_key().as_bytes().to_vec());
    let mut store = FileStore::create(&path, &secret, assume_unused(b"key", 0..9)).unwrap();
    (0..2).for_each(|_| store.retire(b"key").unwrap());
    assert!(store.usage(b"key").unwrap().needs_claim);
    fs::remove_file(path).unwrap();
    store.retire(b"key").unwrap_err();
}

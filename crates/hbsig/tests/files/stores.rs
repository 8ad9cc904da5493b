//! Stores of other kinds, and a named journal as their witness.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use hbsig::store::{Store, hazmat::MemoryStore};
use hbsig::{Error, ErrorKind, KeyFile, Options, SchemeError, SecretKey, Settings, Signer};

use crate::{Fixture, index};

/// It offers these ranges from the last on, each as a deposit of that number.
#[derive(Default)]
struct Scripted {
    offers: Vec<(u64, Range<u64>)>,
    deposit: u64,
    asked_for: Arc<Mutex<Vec<u8>>>,
}

impl Store for Scripted {
    fn reserve(&mut self, public_key: &[u8], _: u64) -> Result<Range<u64>, SchemeError> {
        *self.asked_for.lock().unwrap() = public_key.into();
        let (deposit, range) = self.offers.pop().unwrap();
        self.deposit = deposit;
        Ok(range)
    }

    fn remaining(&mut self, _: &[u8]) -> Result<u64, SchemeError> {
        Ok(70)
    }

    fn take_back(&mut self, _: &[u8], _: Range<u64>) -> Result<bool, SchemeError> {
        Ok(true)
    }

    fn deposit_number(&self) -> u64 {
        self.deposit
    }
}

fn offering(offers: &[(u64, Range<u64>)]) -> Scripted {
    Scripted { offers: offers.iter().rev().cloned().collect(), ..Scripted::default() }
}

fn open(key: &Fixture) -> KeyFile {
    KeyFile::open(key.path("a.key"), &Settings::new().journal(key.path("journal"))).unwrap()
}

fn watched(key: &Fixture, store: impl Store + Send + 'static) -> Signer {
    open(key).into_signer_with(store).unwrap()
}

fn sign(signer: &Signer) -> Result<u64, Error> {
    signer.sign(b"m", &Options::new()).map(|signature| index(&signature))
}

fn assert_seen(key: &Fixture, deposit: u64, index: u64) {
    let error = sign(&watched(key, offering(&[(deposit, index..index + 1)]))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::RolledBack, "{index}");
}

#[test]
fn a_journal_refuses_what_lies_within_the_span_that_it_has_seen() {
    let (key, end) = (Fixture::new(), 1 << 20);
    let with = |range| sign(&watched(&key, offering(&[(0, range)]))).unwrap();
    assert_eq!([10..11, 12..13, 3..4, 9..10].map(with), [10, 12, 3, 9]);
    (10..13).for_each(|index| assert_seen(&key, 0, index));
    assert_eq!([13..14, end - 1..end + 9].map(with), [13, end - 1]);
    assert_seen(&key, 0, end - 1);
    // Such an entry does not pass for one of another set.
    open(&key).claim(0).unwrap();
}

#[test]
fn each_deposit_has_a_span_of_its_own() {
    let key = Fixture::new();
    let signer = watched(&key, offering(&[(0, 50..51), (1, 10..11), (2, 30..34)]));
    assert_eq!([(); 3].map(|()| sign(&signer).unwrap()), [50, 10, 30]);
    assert_eq!((signer.remaining().unwrap(), signer.finish().unwrap()), (Some(73), 0));
    for (deposit, index) in [(0, 50), (1, 10), (2, 30)] {
        assert_seen(&key, deposit, index);
    }
}

#[test]
fn a_journal_forgets_only_the_end_of_the_last_reservation() {
    let key = Fixture::new();
    let start = |first| {
        let signer = watched(&key, MemoryStore::new(first..99));
        signer.reserve_blocks(5).unwrap();
        assert_eq!(sign(&signer).unwrap(), first);
        signer
    };
    assert_eq!(start(0).finish().unwrap(), 4, "by default a store takes nothing back");
    let (earlier, _later) = (start(1), start(6));
    earlier.finish().unwrap();
    [0, 1, 6, 10].into_iter().for_each(|index| assert_seen(&key, 0, index));
}

#[test]
fn a_public_key_tells_what_a_store_knows_it_by() {
    for name in ["LMS-SHA256_M24_H5_W2", "HBSS-Multi-SHA256-m10", "SLH-DSA-SHA2-128f"] {
        let key = SecretKey::generate(&name.parse().unwrap(), &Settings::new()).unwrap();
        let (store_id, store) = (key.public_key().unwrap().store_id(), offering(&[(0, 0..1)]));
        if !key.set().is_stateful() {
            assert_eq!(store_id.unwrap_err().kind(), ErrorKind::Refused);
            continue;
        }
        let (asked_for, signer) = (store.asked_for.clone(), key.into_signer_with(store).unwrap());
        sign(&signer).unwrap();
        assert_eq!(store_id.unwrap(), *asked_for.lock().unwrap());
    }
}

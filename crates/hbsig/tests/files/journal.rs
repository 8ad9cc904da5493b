//! The journal, as the library reaches it. The program's tests go through the ways to fool it.

use std::fs;
use std::io::Write;

use hbsig::{Error, ErrorKind, KeyFile, Options, Pieces, PreHash, SchemeError, Settings, Signer};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Fixture, index};

const LOG: &str = "journal/log.jsonl";

impl Fixture {
    fn open_logged(&self, name: &str) -> KeyFile {
        KeyFile::open(self.path(name), &Settings::new().journal(self.path("journal"))).unwrap()
    }

    fn sign_logged(&self, name: &str) -> Result<u64, Error> {
        sign(&self.open_logged(name).into_signer()?)
    }

    fn log(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.path(LOG)).unwrap();
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }
}

fn sign(signer: &Signer) -> Result<u64, Error> {
    signer.sign_named("a \"name\"\n", b"m", &Options::new()).map(|signature| index(&signature))
}

#[test]
fn a_line_says_what_was_signed() {
    let key = Fixture::new();
    assert_eq!([(); 2].map(|()| key.sign_logged("a.key").unwrap()), [0, 1]);
    let fingerprint = hbsig::PublicKey::open(key.path("a.pub")).unwrap().fingerprint().unwrap();
    let line = &key.log()[1];
    assert_eq!((&line["key"], &line["index"]), (&fingerprint.to_string().into(), &1.into()));
    assert_eq!(line["file"], "a \"name\"\n");
    let digest = hex::encode(hbsig::prehash(PreHash::Sha256, "m").unwrap());
    assert_eq!((&line["hash"], &line["digest"]), (&"SHA2-256".into(), &digest.as_str().into()));
    humantime::parse_rfc3339(line["time"].as_str().unwrap()).unwrap();

    let set = "SLH-DSA-SHA2-128f".parse().unwrap();
    KeyFile::generate(&set, key.path("s"), &Settings::new()).unwrap();
    let signer = key.open_logged("s.key").into_signer().unwrap();
    signer.sign(hbsig::Reader::new(std::io::Cursor::new("m")), &Options::new()).unwrap();
    signer.sign(&[7; 64], &Options::new().prehashed(PreHash::Sha512)).unwrap();
    let [.., read, prehashed] = &key.log()[..] else { panic!() };
    assert!(read["index"].is_null() && read["digest"] == digest);
    assert!(prehashed["hash"] == "SHA2-512" && prehashed["digest"] == "07".repeat(64));
}

#[test]
fn a_torn_line_swallows_no_other_and_the_log_can_be_rotated() {
    let key = Fixture::new();
    key.sign_logged("a.key").unwrap();
    fs::File::options()
        .append(true)
        .open(key.path(LOG))
        .unwrap()
        .write_all(b"{\"key\":\"1f")
        .unwrap();
    key.sign("a.key").unwrap();
    assert_eq!(key.log().len(), 2);
    fs::remove_file(key.path(LOG)).unwrap();
    assert_eq!((key.sign("a.key").unwrap(), key.log().len()), (2, 1));
}

#[test]
fn a_signature_that_is_not_logged_is_not_left_in_the_buffer() {
    let key = Fixture::new();
    let signer = key.open_logged("a.key").into_signer().unwrap();
    fs::remove_file(key.path(LOG)).and_then(|()| fs::create_dir(key.path(LOG))).unwrap();
    let mut buffer = vec![0; signer.set().signature_bytes()];
    signer.sign_into(b"m", &Options::new(), &mut buffer).unwrap_err();
    assert!(buffer.iter().all(|&byte| byte == 0));
}

#[test]
fn a_twin_is_refused_until_it_is_claimed_and_then_the_first_is() {
    let key = Fixture::new();
    key.open("a.key").split(3, key.path("spare")).unwrap();
    assert_eq!(
        ["spare.key", "a.key"].map(|name| key.sign_logged(name).unwrap()),
        [(1 << 20) - 3, 0]
    );
    let twin = key.twin("twin");
    assert!(twin.usage().unwrap().unwrap().needs_claim);
    let errors = [
        key.sign("twin.key").err(),
        twin.split(1, key.path("b")).err(),
        twin.take_indices(1).err(),
    ];
    assert_eq!(errors.map(|error| error.unwrap().kind()), [ErrorKind::State; 3]);

    let usage = twin.claim(0).unwrap();
    assert_eq!((usage.next, usage.remaining, usage.needs_claim), (1, (1 << 20) - 4, false));
    assert_eq!(
        (key.sign("twin.key").unwrap(), key.log().len()),
        (1, 3),
        "it found the named journal"
    );
    assert_eq!(key.sign("a.key").unwrap_err().kind(), ErrorKind::RolledBack);
    key.sign("spare.key").unwrap();
}

#[test]
fn the_count_of_an_hbss_key_is_kept_under_any_name_of_its_set() {
    for names in [["HBSS-Multi-SHA256-m10", "HBSS-Multi-SHA256-m10-t2"], ["HBSS-SHA256-m10"; 2]] {
        let (key, sets) = (Fixture::new(), names.map(|name| name.parse().unwrap()));
        let first = KeyFile::generate(&sets[0], key.path("first"), &Settings::new()).unwrap();
        key.sign("first.key").unwrap();
        // What a signature reveals does not depend on SK.prf, so another one makes no other key.
        let mut seed = first.secret_key().as_bytes()[..96].to_vec();
        seed[32..64].fill(0);
        let again = |stem, settings| KeyFile::from_seed(&sets[1], &seed, key.path(stem), &settings);
        assert_eq!(again("second", Settings::new()).unwrap().claim(0).unwrap().next, 1);
        assert_eq!(
            again("third", Settings::new().extendable(true)).unwrap_err().kind(),
            ErrorKind::Refused
        );
    }
}

#[test]
fn of_copies_that_sign_at_once_only_one_gets_an_index() {
    for names_a_journal in [false, true] {
        let key = Fixture::new();
        let stems = ["b", "c", "d", "e", "f", "g"];
        for (stem, end) in stems.iter().flat_map(|stem| [(stem, "key"), (stem, "key.state")]) {
            fs::copy(key.path(&format!("a.{end}")), key.path(&format!("{stem}.{end}"))).unwrap();
        }
        let sign =
            |name: &str| if names_a_journal { key.sign_logged(name) } else { key.sign(name) };
        let signed = std::thread::scope(|scope| {
            let threads = stems.map(|stem| scope.spawn(move || sign(&format!("{stem}.key"))));
            threads.into_iter().filter_map(|thread| thread.join().unwrap().ok()).count()
        });
        assert_eq!(signed, 1);
    }
}

#[test]
fn a_spare_takes_the_journal_of_its_source() {
    let key = Fixture::new();
    key.sign_logged("a.key").unwrap();
    key.open("a.key").split(3, key.path("spare")).unwrap();
    let journal = key.open("spare.key").journal().unwrap();
    assert_eq!(journal, key.path("journal").canonicalize().unwrap());
}

#[test]
fn an_entry_that_cannot_be_read_is_no_reason_for_a_claim() {
    let key = Fixture::new();
    key.sign_logged("a.key").unwrap();
    let entry = key.path("journal/keys").read_dir().unwrap().next().unwrap().unwrap().path();
    fs::remove_file(&entry).and_then(|()| fs::create_dir(&entry)).unwrap();
    assert!(key.open("a.key").usage().unwrap_err().find::<std::io::Error>().is_some());
}

#[test]
fn a_message_that_changes_is_not_signed_under_a_log_either() {
    let key = Fixture::new();
    KeyFile::generate(&"SLH-DSA-SHA2-128f".parse().unwrap(), key.path("b"), &Settings::new())
        .unwrap();
    let mut readings = 0;
    let changing = Pieces::new(|sink| {
        readings += 1;
        sink(&[readings]);
        Ok(())
    });
    let answer = key.open_logged("b.key").into_signer().unwrap().sign(changing, &Options::new());
    assert!(matches!(answer, Err(Error::Scheme(SchemeError::MessageChanged))));
}

#[test]
fn a_later_page_of_version_1_is_read_to_its_end() {
    let (key, mut bits) = (Fixture::new(), [0; 2048]);
    bits[2047] = 1;
    let fingerprint = key.open("a.key").secret_key().public_key().unwrap().fingerprint().unwrap();
    let page = [b"HBSIG SEEN\0\x01", &bits[..], &Sha256::digest(bits)].concat();
    fs::create_dir_all(key.path("journal/seen")).unwrap();
    fs::write(key.path(&format!("journal/seen/{fingerprint}-2")), page).unwrap();
    assert_eq!(key.open_logged("a.key").claim(0).unwrap().next, (3 << 14) - 7);
}

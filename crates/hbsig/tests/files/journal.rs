//! The journal.

use std::fs;
use std::io::Write;

use hbsig::{Error, ErrorKind, KeyFile, Options, Settings};
use serde_json::Value;

use crate::{Fixture, index};

const LOG: &str = "journal/log.jsonl";

impl Fixture {
    fn sign_logged(&self, name: &str) -> Result<u64, Error> {
        let settings = Settings::new().journal(self.path("journal"));
        let signer = KeyFile::open(self.path(name), &settings)?.into_signer()?;
        signer.sign_named("a \"name\"\n", b"m", &Options::new()).map(|signature| index(&signature))
    }

    /// Whether the journal refuses index 0 of the key that every fixture has.
    fn refuses_a_twin(&self) -> bool {
        for end in ["key", "key.state", "pub"] {
            _ = fs::remove_file(self.path(&format!("twin.{end}")));
        }
        self.generate("twin");
        match self.sign_logged("twin.key") {
            Ok(0) => false,
            Err(Error::Repeated { index: 0, .. }) => true,
            other => panic!("{other:?}"),
        }
    }

    fn log(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.path(LOG)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn append_to_log(&self, bytes: &[u8]) {
        fs::File::options().append(true).open(self.path(LOG)).unwrap().write_all(bytes).unwrap();
    }

    fn pages(&self) -> Vec<std::path::PathBuf> {
        self.path("journal/seen").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

#[test]
fn a_line_says_what_was_signed() {
    let key = Fixture::new();
    assert_eq!([(); 2].map(|()| key.sign_logged("a.key").unwrap()), [0, 1]);
    let fingerprint = hbsig::PublicKey::open(key.path("a.pub")).unwrap().fingerprint().unwrap();
    let line = &key.log()[1];
    assert_eq!((&line["key"], &line["index"]), (&fingerprint.to_string().into(), &1.into()));
    assert_eq!(line["file"], "a \"name\"\n");
    humantime::parse_rfc3339(line["time"].as_str().unwrap()).unwrap();

    KeyFile::generate(&"SLH-DSA-SHA2-128f".parse().unwrap(), key.path("s"), &Settings::new())
        .unwrap();
    key.sign_logged("s.key").and(key.sign_logged("s.key")).unwrap();
    assert!(key.log().len() == 4 && key.log()[3]["index"].is_null());
}

#[test]
fn a_backup_and_a_twin_are_refused_for_good_and_a_spare_is_not() {
    let key = Fixture::new();
    key.open("a.key").split(3, key.path("spare")).unwrap();
    let backup = fs::read(key.path("a.key.state")).unwrap();
    let indices = ["spare.key", "a.key", "spare.key"].map(|name| key.sign_logged(name).unwrap());
    assert_eq!(indices, [(1 << 20) - 3, 0, (1 << 20) - 2]);
    assert!(key.refuses_a_twin());

    fs::write(key.path("a.key.state"), backup).unwrap();
    for outcome in [key.sign_logged("a.key"), key.sign_logged("a.key"), key.sign("a.key")] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::RolledBack);
    }
    assert_eq!(key.log().len(), 3);
    key.sign_logged("spare.key").unwrap();
}

#[test]
fn a_refused_signature_is_not_left_in_the_buffer() {
    let key = Fixture::new();
    key.sign_logged("a.key").unwrap();
    key.generate("twin");
    let twin = KeyFile::open(key.path("twin.key"), &Settings::new().journal(key.path("journal")));
    let signer = twin.unwrap().into_signer().unwrap();
    let mut buffer = vec![0; signer.set().signature_bytes()];
    signer.sign_into(b"m", &Options::new(), &mut buffer).unwrap_err();
    assert!(buffer.iter().all(|&byte| byte == 0));
}

#[test]
fn the_count_of_an_hbss_key_is_watched_under_any_name_of_its_set() {
    let key = Fixture::new();
    for names in [["HBSS-Multi-SHA256-m10", "HBSS-Multi-SHA256-m10-t2"], ["HBSS-SHA256-m10"; 2]] {
        let [first, second] = [0, 1].map(|i| {
            let stem = format!("{}-{i}", names[i]);
            KeyFile::from_seed(
                &names[i].parse().unwrap(),
                &[1; 96],
                key.path(&stem),
                &Settings::new(),
            )
            .unwrap();
            stem + ".key"
        });
        key.sign_logged(&first).and(key.sign_logged(&first)).unwrap();
        assert!(matches!(key.sign_logged(&second), Err(Error::Repeated { index: 0, .. })));
    }
}

#[test]
fn the_log_alone_or_the_bits_alone_remember() {
    let key = Fixture::new();
    key.sign_logged("a.key").unwrap();
    assert_eq!(key.pages().len(), 2, "a page and the checkpoint");
    for path in key.pages() {
        let len = path.metadata().unwrap().len() as usize;
        for contents in [Some(vec![0; len]), Some(vec![]), None] {
            contents
                .map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes))
                .unwrap();
            assert!(key.refuses_a_twin(), "{path:?}");
        }
    }
    fs::remove_dir_all(key.path("journal/seen")).unwrap();
    assert!(key.refuses_a_twin());

    key.sign_logged("a.key").unwrap();
    fs::remove_file(key.path(LOG)).unwrap();
    assert!(key.refuses_a_twin());
    fs::remove_dir_all(key.path("journal")).unwrap();
    assert!(!key.refuses_a_twin());
}

#[test]
fn lines_that_were_read_once_are_not_read_again() {
    let key = Fixture::new();
    (0..9).for_each(|_| _ = key.sign_logged("a.key").unwrap());
    let mut log = fs::read(key.path(LOG)).unwrap();
    log[0] = b'!';
    fs::write(key.path(LOG), log).unwrap();
    assert_eq!(key.sign_logged("a.key").unwrap(), 9);

    // Read from its start, the same log is refused before an index is spent.
    fs::remove_dir_all(key.path("journal/seen")).unwrap();
    let error = key.sign_logged("a.key").unwrap_err().to_string();
    assert!(error.contains("log.jsonl") && error.contains("byte 0"), "{error}");
    assert_eq!(key.sign("a.key").unwrap(), 10);
}

#[test]
fn a_torn_line_is_cut_off_and_a_log_as_editors_save_it_is_read() {
    let key = Fixture::new();
    key.sign_logged("a.key").unwrap();
    let line = fs::read_to_string(key.path(LOG)).unwrap();
    for torn in [&line.as_bytes()[..40], &[0; 90], &[&[0; 50], &line.as_bytes()[50..]].concat()] {
        key.append_to_log(torn);
        key.sign_logged("a.key").unwrap();
    }
    assert_eq!(key.log().len(), 4);

    for saved in [format!("\u{feff}\r\n{}\r\n\r\n", line.trim()), line.trim().into()] {
        fs::remove_dir_all(key.path("journal/seen")).unwrap();
        fs::write(key.path(LOG), saved).unwrap();
        assert!(key.refuses_a_twin());
    }
    key.sign_logged("a.key").unwrap();
    assert_eq!(key.log().len(), 2);

    key.append_to_log(b"some other file");
    key.sign_logged("a.key").unwrap_err();
    assert!(fs::read(key.path(LOG)).unwrap().ends_with(b"some other file"));
}

#[test]
fn of_copies_that_sign_at_once_only_one_gets_an_index() {
    let key = Fixture::new();
    let stems = ["b", "c", "d", "e", "f", "g"];
    stems.iter().for_each(|stem| key.generate(stem));
    let signed = std::thread::scope(|scope| {
        let key = &key;
        let threads =
            stems.map(|stem| scope.spawn(move || key.sign_logged(&format!("{stem}.key"))));
        threads.into_iter().filter_map(|thread| thread.join().unwrap().ok()).count()
    });
    assert_eq!((signed, key.log().len()), (1, 1));
}

//! Many messages under one key.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use hbsig::hbss::Limits;
use hbsig::store::{Store, hazmat::MemoryStore};
use hbsig::{
    Compute, Error, ErrorKind, KeyFile, Options, Pieces, PreHash, PublicKey, SchemeError,
    SecretKey, Settings, Signer,
};

use crate::{Fixture, index};

fn messages(count: usize) -> Vec<String> {
    (0..count).map(|i| i.to_string()).collect()
}

fn kinds(answers: &[Result<Vec<u8>, Error>]) -> Vec<Option<ErrorKind>> {
    answers.iter().map(|answer| answer.as_ref().err().map(Error::kind)).collect()
}

#[test]
fn a_batch_has_the_bytes_of_single_signatures() {
    let (folder, options) = (Fixture::new(), Options::new().deterministic());
    for (name, extendable) in [
        ("SLH-DSA-SHA2-128f", false),
        ("XMSSMT-SHA2_20/4_192", false),
        ("HSS-SHA256_M32_H5_W2+H5_W8", false),
        ("K-XMSSMT-LEA_20/4_256", false),
        ("HBSS-SHA256-m16", false),
        ("HBSS-Multi-SHA256-m10-t4", true),
    ] {
        let set: hbsig::Set = name.parse().unwrap();
        let settings =
            Settings::new().limits(Limits::new().allow_insecure()).extendable(extendable);
        let stem = |copy| folder.path(&format!("{}{copy}", name.replace('/', "-")));
        // A twin would be refused, so the second signer's files go back to where the first began.
        let settings = settings.journal(stem("-journal"));
        let key = KeyFile::generate(&set, stem(""), &settings).unwrap();
        let files = hbsig::files::of_journal(&stem("-journal")).chain([stem(".key.state")]);
        let start =
            Vec::from_iter(files.filter_map(|path| Some((std::fs::read(&path).ok()?, path))));
        let batch = key.into_signer().unwrap();
        let messages = messages(40);
        let (signatures, remaining) =
            (batch.sign_batch(&messages, &options), batch.remaining().unwrap());
        assert!(batch.sign_batch([""; 0], &options).is_empty());
        assert_eq!(batch.finish().unwrap(), 0);

        start.iter().for_each(|(bytes, path)| std::fs::write(path, bytes).unwrap());
        let single = KeyFile::open(stem(".key"), &settings).unwrap().into_signer().unwrap();
        for (message, signature) in messages.iter().zip(signatures) {
            assert!(signature.unwrap() == single.sign(message, &options).unwrap(), "{name}");
        }
        assert_eq!(remaining, single.remaining().unwrap());
    }
}

/// A store that notes the size of each request.
struct Watched(MemoryStore, Arc<Mutex<Vec<u64>>>);

impl Store for Watched {
    fn reserve(&mut self, key: &[u8], count: u64) -> Result<Range<u64>, SchemeError> {
        self.1.lock().unwrap().push(count);
        self.0.reserve(key, count)
    }

    fn remaining(&mut self, key: &[u8]) -> Result<u64, SchemeError> {
        self.0.remaining(key)
    }
}

#[test]
fn a_batch_reserves_once_and_signs_as_far_as_the_key_goes() {
    let key = SecretKey::generate(&"XMSSMT-SHA2_20/4_192".parse().unwrap(), &Settings::new());
    let requests = Arc::new(Mutex::new(Vec::new()));
    let store = Watched(MemoryStore::new(0..23), requests.clone());
    let (signer, options) = (key.unwrap().into_signer_with(store).unwrap(), Options::new());

    let refused = signer.sign_batch(&messages(2), &options.context(b"XMSS takes none"));
    assert_eq!(kinds(&refused), [Some(ErrorKind::Refused); 2]);
    assert_eq!(kinds(&signer.sign_batch(&messages(20), &options)), [None; 20]);
    signer.sign("alone", &options).unwrap();
    assert_eq!(*requests.lock().unwrap(), [20, 1]);

    let spent = Some(ErrorKind::Exhausted);
    assert_eq!(kinds(&signer.sign_batch(&messages(4), &options)), [None, None, spent, spent]);
}

#[test]
fn a_message_that_cannot_be_read_fails_alone_and_costs_no_index() {
    let folder = Fixture::new();
    let signer = folder.open("a.key").into_signer().unwrap();
    let message = |i: u8| {
        Pieces::new(move |sink| {
            sink(&[i]);
            if i % 3 == 1 { Err(SchemeError::MessageUnreadable) } else { Ok(()) }
        })
    };
    let answers = signer.sign_batch((0..30).map(message), &Options::new());
    assert_eq!(kinds(&answers), [None, Some(ErrorKind::Message), None].repeat(10));
    assert!(answers.iter().flatten().map(|signature| index(signature)).eq(0..20));
    assert_eq!(signer.finish().unwrap(), 0);
    assert_eq!(folder.sign("a.key").unwrap(), 20);
}

#[test]
fn a_journal_logs_a_batch_and_stops_its_repetition() {
    let (folder, names) = (Fixture::new(), messages(12));
    let settings = Settings::new().journal(folder.path("journal"));
    let signer = KeyFile::open(folder.path("a.key"), &settings).unwrap().into_signer().unwrap();
    let before = std::fs::read(folder.path("a.key.state")).unwrap();
    let sign = || signer.sign_batch(&names, &Options::new());
    let public = PublicKey::open(folder.path("a.pub")).unwrap();
    for (name, signature) in names.iter().zip(sign()) {
        public.verify(name, &signature.unwrap(), &Options::new()).unwrap();
    }
    std::fs::write(folder.path("a.key.state"), before).unwrap();
    assert_eq!(kinds(&sign()), [Some(ErrorKind::RolledBack); 12]);

    let log = std::fs::read_to_string(folder.path("journal/log.jsonl")).unwrap();
    let lines: Vec<serde_json::Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines.len(), 12);
    let digest = |name: String| hex::encode(hbsig::prehash(hbsig::PreHash::Sha256, &name).unwrap());
    assert!(lines.iter().all(|line| line["digest"] == digest(line["index"].to_string())));
}

#[test]
fn a_log_that_fails_ends_a_batch_and_a_refused_option_does_not() {
    let folder = Fixture::new();
    let settings =
        Settings::new().journal(folder.path("journal")).compute(Compute::new().one_thread());
    let signer = KeyFile::open(folder.path("a.key"), &settings).unwrap().into_signer().unwrap();
    let log = folder.path("journal/log.jsonl");
    _ = std::fs::remove_file(&log);
    std::fs::create_dir(log).unwrap();
    let skipped = |signer: &Signer, options| {
        let errors = signer.sign_batch([&[0; 32]; 3], &options).into_iter().map(Result::unwrap_err);
        errors.filter(|error| matches!(error, Error::Skipped { .. })).count()
    };
    assert_eq!(skipped(&signer, Options::new()), 2);

    let for_sha256 = crate::identifiers::pkcs8(36, None).unwrap().into_signer().unwrap();
    assert_eq!(skipped(&for_sha256, Options::new().prehashed(PreHash::Sha3_256)), 0);
}

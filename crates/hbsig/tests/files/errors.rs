//! What errors tell, and what they keep to themselves.

use std::{fs, io};

use hbsig::{Error, ErrorKind, KeyFile, Options, PublicKey, Set, Settings};

use crate::Fixture;

#[test]
fn a_damaged_state_is_one_kind_whichever_call_meets_it() {
    let key = Fixture::new();
    let signer = key.open("a.key").into_signer().unwrap();
    fs::write(key.path("a.key.state"), "damaged").unwrap();
    let early = key.open("a.key").into_signer().unwrap_err();
    let late = signer.sign(b"m", &Options::new()).unwrap_err();
    assert_eq!([early.kind(), late.kind()], [ErrorKind::State; 2]);
    assert!(matches!((early.cause(), late.cause()), (Error::State(_), Error::State(_))));
}

#[test]
fn the_error_of_the_system_is_among_the_sources() {
    let key = Fixture::new();
    let signer = key.open("a.key").into_signer().unwrap();
    fs::remove_file(key.path("a.key.state")).unwrap();
    fs::create_dir(key.path("a.key.state")).unwrap();
    let errors = [
        signer.sign(b"m", &Options::new()).unwrap_err(),
        PublicKey::open(key.path("absent")).unwrap_err(),
        KeyFile::generate(signer.set(), key.path("absent/b"), &Settings::new()).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::Io);
        assert!(error.find::<io::Error>().unwrap().raw_os_error().is_some(), "{error}");
    }
}

#[test]
fn a_key_in_the_place_of_a_path_or_a_name_is_not_shown() {
    let key = crate::formats::key("SLH-DSA-SHA2-128f", &Settings::new());
    let pem = key.to_pem().unwrap().to_string();
    let base64: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    for text in [&pem, &base64, &hex::encode(key.as_bytes())] {
        let errors = [
            KeyFile::open(text, &Settings::new()).unwrap_err(),
            PublicKey::open(text).unwrap_err(),
            text.parse::<Set>().unwrap_err(),
            format!("hbss-sha256-m{text}").parse::<Set>().unwrap_err(),
        ];
        for error in errors {
            let shown = format!("{error} {error:?}");
            assert!(
                shown.contains("looks like a key") && !shown.contains(&text[30..38]),
                "{shown}"
            );
        }
    }
}

#[test]
fn a_file_that_is_named_by_a_digest_is_shown() {
    let (folder, digest) = (Fixture::new(), "0123456789abcdef".repeat(4));
    fs::create_dir(folder.path(&digest)).unwrap();
    for name in [format!("{digest}/absent.pub"), format!("{digest}.pub"), digest.clone()] {
        assert!(PublicKey::open(folder.path(&name)).unwrap_err().to_string().contains(&name));
    }
    let long = "/home/builder/Projects/Firmware/Releases/Nightly/output/signing/public";
    assert!(PublicKey::open(long).unwrap_err().to_string().contains(long));
}

#[test]
fn a_file_that_is_written_to_while_it_is_read_is_refused_and_costs_no_index() {
    use hbsig::Message;
    use std::io::Write;

    let key = crate::Fixture::new();
    let mut writer = std::fs::File::create(key.path("m")).unwrap();
    writer.write_all(b"start").unwrap();
    let mut file = hbsig::FileReader::new(std::fs::File::open(key.path("m")).unwrap());
    let mut more = [b"more"].into_iter();
    let growing = hbsig::Pieces::new(|sink| {
        file.feed(&mut |piece| {
            more.next().inspect(|bytes| writer.write_all(*bytes).unwrap());
            sink(piece);
        })
    });
    let signer = key.open("a.key").into_signer().unwrap();
    assert_eq!(
        signer.sign(growing, &hbsig::Options::new()).unwrap_err().kind(),
        hbsig::ErrorKind::Message
    );
    assert_eq!(signer.remaining().unwrap(), Some(1 << 20));
}

//! A signer in a forked child. This is a program of its own, so that no other test's thread holds a
//! lock while it forks.

#![cfg(unix)]

use std::io::{Read, Write};

use hbsig::store::hazmat::MemoryStore;
use hbsig::{Error, KeyFile, Options, SchemeError, SecretKey, Settings, Signer};

const REFUSED: u8 = 0xff;

/// The index of a new signature, or `REFUSED` for a fork.
fn sign(signer: &Signer) -> u8 {
    match signer.sign(b"m", &Options::new()) {
        Ok(signature) => signature[2],
        Err(Error::Scheme(SchemeError::Forked)) => REFUSED,
        Err(_) => REFUSED - 1,
    }
}

fn sign_in_child(signer: &Signer) -> u8 {
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    let fork::Fork::Parent(child) = fork::fork().unwrap() else {
        std::process::exit(writer.write_all(&[sign(signer)]).is_err().into());
    };
    drop(writer);
    let mut answer = [0];
    reader.read_exact(&mut answer).unwrap();
    fork::waitpid(child).unwrap();
    answer[0]
}

#[test]
fn only_the_parent_uses_what_it_has_reserved() {
    let (folder, set) = (tempfile::tempdir().unwrap(), "XMSSMT-SHA2_20/4_192".parse().unwrap());
    let settings = Settings::new().reserve_blocks(2);
    let signer = KeyFile::generate(&set, folder.path().join("a"), &settings).unwrap();
    let signer = signer.into_signer().unwrap();
    assert_eq!([sign(&signer), sign_in_child(&signer), sign(&signer)], [0, REFUSED, 1]);
    // With nothing in hand, each process goes to the store.
    assert_eq!([sign_in_child(&signer), sign(&signer)], [2, 4]);

    let key = SecretKey::generate(&set, &Settings::new()).unwrap();
    let signer = key.into_signer_with(MemoryStore::new(0..9)).unwrap();
    assert_eq!([sign(&signer), sign_in_child(&signer), sign(&signer)], [0, REFUSED, 1]);
}

//! Keys, state and caches on disk.

mod batch;
mod errors;
mod few_time;
mod formats;
mod identifiers;
mod journal;
mod lists;
mod passphrases;
mod rollback;
mod samples;
mod state;
mod stores;

use std::path::{Path, PathBuf};

use hbsig::{Error, KeyFile, Options, Settings};

/// A stateful key in a folder of its own.
struct Fixture(tempfile::TempDir);

impl Fixture {
    fn new() -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        let set = "XMSSMT-SHA2_20/4_192".parse().unwrap();
        KeyFile::generate(&set, fixture.path("a"), &Settings::new()).unwrap();
        fixture
    }

    /// Makes the key `a` again from its seed.
    fn twin(&self, stem: &str) -> KeyFile {
        let key = self.open("a.key").into_secret_key();
        KeyFile::from_seed(key.set(), &key.as_bytes()[..72], self.path(stem), &Settings::new())
            .unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self, name: &str) -> KeyFile {
        KeyFile::open(self.path(name), &Settings::new()).unwrap()
    }

    /// What puts the state of `a` and the journal `journal` back as they are now.
    fn snapshot(&self) -> impl Fn() + use<> {
        let entries =
            self.path("journal/keys").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = entries
            .chain([self.path("a.key.state")])
            .map(|path| (std::fs::read(&path).unwrap(), path));
        let files = Vec::from_iter(files);
        move || files.iter().for_each(|(bytes, path)| std::fs::write(path, bytes).unwrap())
    }

    /// The index of a new signature, which is checked.
    fn sign(&self, name: &str) -> Result<u64, Error> {
        sign(&self.path(name)).map(|signature| index(&signature))
    }
}

fn sign(path: &Path) -> Result<Vec<u8>, Error> {
    let key = KeyFile::open(path, &Settings::new())?;
    let public = key.secret_key().public_key()?;
    let signature = key.into_signer()?.sign(b"m", &Options::new().deterministic())?;
    public.verify(b"m", &signature, &Options::new()).unwrap();
    Ok(signature)
}

fn index(signature: &[u8]) -> u64 {
    signature[..3].iter().fold(0, |index, &byte| index << 8 | u64::from(byte))
}

//! Keys on disk for the targets that read their files.

use std::fs;
use std::path::PathBuf;

use hbsig::hbss::Limits;
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Compute, Error, KeyFile, Options, PublicKey, SecretKey, Set, Settings};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

pub const MESSAGE: &[u8] = b"a message that is longer than one block of some of the hashes";

pub fn settings() -> Settings {
    let limits = Limits::new().allow_insecure().memory(64 << 20);
    Settings::new().compute(Compute::new().one_thread()).limits(limits)
}

pub fn seed(set: &Set) -> Vec<u8> {
    (0..set.seed_bytes() as u8).collect()
}

pub fn secret_key(name: &str) -> SecretKey {
    let set = name.parse().expect("a set");
    SecretKey::from_seed(&set, &seed(&set), &settings()).expect("a key")
}

/// `MAC` of docs/file-formats.md.
pub fn mac(label: &[u8], secret: &[u8], data: &[u8]) -> Vec<u8> {
    let hmac = |key: &[u8], data: &[u8]| {
        let mac = Hmac::<Sha256>::new_from_slice(key).expect("any key").chain_update(data);
        mac.finalize().into_bytes().to_vec()
    };
    hmac(&hmac(label, secret), data)
}

pub const MAGIC: &[u8] = b"HBSIG STATE\0";

/// The MAC of a journal's entry for the `FileStore` of `secret` and `identity`.
pub fn entry_mac(secret: &[u8], identity: &[u8], body: &[u8]) -> Vec<u8> {
    mac(b"HBSIG JOURNAL\0", &mac(MAGIC, secret, identity), body)
}

/// How the names of its entries start.
pub fn entry_prefix(secret: &[u8], identity: &[u8]) -> String {
    hex::encode(&entry_mac(secret, identity, b"")[..16])
}

/// Takes those entries out of the default journal, so that the next state is paired anew.
pub fn forget(prefix: &str) {
    let home = std::env::var_os("XDG_STATE_HOME").expect("XDG_STATE_HOME, as cargo sets it here");
    let entries = hbsig::files::of_journal(&PathBuf::from(home).join("hbsig/journal"));
    let own = entries.filter(|path| path.to_string_lossy().contains(prefix));
    own.for_each(|path| fs::remove_file(path).expect("it is ours"));
}

/// The files of the key `k`, in a folder of their own.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().expect("a folder"))
    }

    /// The key is not claimed.
    pub fn with_key(name: &str, settings: &Settings) -> Self {
        let (folder, set) = (Self::empty(), name.parse().expect("a set"));
        KeyFile::from_seed(&set, &seed(&set), folder.0.path().join("k"), settings).expect("a key");
        folder
    }

    /// The key is random, and has its journal in `k.journal`.
    pub fn with_paired_key(name: &str, settings: Settings) -> Self {
        let (folder, set) = (Self::empty(), name.parse().expect("a set"));
        let settings = settings.journal(folder.path("journal"));
        KeyFile::generate(&set, folder.0.path().join("k"), &settings).expect("a key");
        folder
    }

    /// What puts the state and the journal back as they are now.
    pub fn snapshot(&self) -> impl Fn() + use<> {
        let paths = hbsig::files::of_journal(&self.path("journal")).chain([self.path("key.state")]);
        let files = Vec::from_iter(paths.map(|path| (fs::read(&path).expect("a file"), path)));
        move || files.iter().for_each(|(bytes, path)| fs::write(path, bytes).expect("room"))
    }

    pub fn path(&self, extension: &str) -> PathBuf {
        self.0.path().join(format!("k.{extension}"))
    }

    pub fn read(&self, extension: &str) -> Vec<u8> {
        fs::read(self.path(extension)).expect("a file")
    }

    pub fn write(&self, extension: &str, bytes: &[u8]) {
        fs::write(self.path(extension), bytes).expect("room");
    }

    pub fn public_key(&self) -> PublicKey {
        PublicKey::open_with(self.path("pub"), &settings()).expect("a public key")
    }

    /// Signs as the key's first signature, whatever its state.
    pub fn sign_first(&self) -> Result<Vec<u8>, Error> {
        let key = KeyFile::open(self.path("key"), &settings())?;
        key.into_signer_with(MemoryStore::new(0..1))?.sign(MESSAGE, &Options::new())
    }

    pub fn sign(&self) -> Result<Vec<u8>, Error> {
        KeyFile::open(self.path("key"), &settings())?.into_signer()?.sign(MESSAGE, &Options::new())
    }
}

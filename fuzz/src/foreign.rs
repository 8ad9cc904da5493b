//! Other tools' secret keys: one is taken over only under its own public key, with its source
//! retired and a claim still to come. Otherwise no file changes.

use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use hbsig::{KeyFile, PublicKey};

use crate::files::{Folder, settings};
use crate::foreign_keys::samples;

static DEPLOYED: LazyLock<Vec<PublicKey>> = LazyLock::new(|| {
    samples().iter().map(|(_, public, _)| PublicKey::decode(public).expect("a key")).collect()
});

pub fn seeds() -> Vec<Vec<u8>> {
    (0..).zip(samples()).map(|(i, (secret, ..))| [vec![i], secret].concat()).collect()
}

pub fn check(mut input: Unstructured<'_>) -> Result<bool> {
    let (deployed, secret, folder) = (input.choose(&DEPLOYED)?, input.take_rest(), Folder::empty());
    let (source, stem) = (folder.path("old"), folder.path("new"));
    folder.write("old", secret);
    let imported = KeyFile::import(&source, deployed, stem, &settings());
    let Ok(imported) = imported.inspect_err(crate::assert_printable) else {
        assert_eq!(source.with_file_name("").read_dir().expect("a folder").count(), 1);
        assert!(folder.read("old") == secret);
        return Ok(false);
    };
    assert!(!source.exists() && folder.read("old.retired") == secret);
    let public = imported.key.secret_key().public_key().expect("a key");
    assert_eq!(public.as_bytes().ok(), deployed.as_bytes().ok());
    let usage = imported.key.usage().expect("a state").expect("it is stateful");
    assert!(usage.needs_claim && usage.remaining > 0);
    assert!(Some(usage.next + usage.remaining) <= imported.key.secret_key().set().capacity());
    Ok(true)
}

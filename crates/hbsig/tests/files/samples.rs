//! A frozen sample of version 1 of every stored format. **These files never change:** a new version
//! adds samples beside them. The keys are public knowledge, and sign nothing but the byte `m`.

use std::fs;

use hbsig::{KeyFile, Options, PublicKey, Settings, hbss::Limits};

use crate::Fixture;

#[test]
fn version_1_opens_whole() {
    let folder = Fixture(tempfile::tempdir().unwrap());
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap() {
        let path = entry.unwrap().path();
        fs::write(folder.0.path().join(path.file_name().unwrap()), fs::read(&path).unwrap())
            .unwrap();
    }
    let samples = [
        ("pkcs8", "SLH-DSA-SHA2-128f", None),
        ("own", "Ascon-Sign-128s-simple", None),
        ("encrypted", "K-SPHINCS-LSH-128f-simple", None),
        ("xmss", "XMSSMT-SHA2_20/4_192", Some(2)),
        ("table", "HBSS-SHA256-m5-k19", Some(1)),
        ("extendable", "HBSS-Multi-SHA256-m10-t4", Some(4)),
    ];
    for (stem, set, used) in samples {
        let path = |extension| folder.path(&format!("{stem}.{extension}"));
        let settings = Settings::new().passphrase(b"sample").limits(Limits::new().allow_insecure());
        let public = || {
            let key = PublicKey::open_with(path("pub"), &settings).unwrap();
            if path("chain").exists() {
                key.with_chain(path("chain"), &settings).unwrap()
            } else {
                key
            }
        };
        let (old, options) = (fs::read(path("sig")).unwrap(), Options::new().deterministic());
        assert_eq!(public().set().name(), set);
        public().verify(b"m", &old, &options).unwrap();

        // Building a tree would mean that the cache was not read.
        let cached = settings.clone().progress(move |_, _| assert_eq!(stem, "table"));
        let key = KeyFile::open(path("key"), &cached).unwrap();
        assert_eq!(key.usage().unwrap().map(|usage| usage.used), used);
        let new = key.into_signer().unwrap().sign(b"m", &options).unwrap();
        public().verify(b"m", &new, &options).unwrap();
        assert_eq!(new == old, stem != "xmss", "{stem}");
    }
}

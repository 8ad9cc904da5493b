//! A frozen sample of version 1 of every stored format. **These files never change:** a new version
//! adds samples beside them. The keys are public knowledge, and sign nothing but the byte `m`.

use std::fs;
use std::path::Path;

use hbsig::{KeyFile, Options, PublicKey, Settings, hbss::Limits};

use crate::Fixture;

/// A folder with a copy of every sample.
fn copy_of_samples() -> Fixture {
    fn copy(from: &Path, to: &Path) {
        for path in from.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let target = to.join(path.file_name().unwrap());
            match path.is_dir() {
                true => fs::create_dir(&target).map(|()| copy(&path, &target)).unwrap(),
                false => fs::write(target, fs::read(&path).unwrap()).unwrap(),
            }
        }
    }
    let folder = Fixture(tempfile::tempdir().unwrap());
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples"), folder.0.path());
    folder
}

#[test]
fn version_1_opens_whole() {
    // A journal would remember the samples from the last run, so this starts again in a new home.
    if std::env::var_os("IS_IN_A_NEW_HOME").is_none() {
        let home = tempfile::tempdir().unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.arg("version_1_opens_whole").env("IS_IN_A_NEW_HOME", "");
        let output = again.env("XDG_STATE_HOME", home.path()).output().unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
            "{output:?}"
        );
    }
    let folder = copy_of_samples();
    let samples = [
        ("pkcs8", "SLH-DSA-SHA2-128f", None),
        ("own", "Ascon-Sign-128s-simple", None),
        ("encrypted", "K-SPHINCS-LSH-128f-simple", None),
        ("xmss", "XMSSMT-SHA2_20/4_192", Some(2)),
        ("lms", "HSS-SHA256_M24_H5_W4_L2", Some(1)),
        ("layers", "SLH-DSA-SHA2-128f", None),
        ("tall", "SLH-DSA-SHA2-128-24:h=13,d=1,a=12,k=14,lgw=2,q=13", None),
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
        let cache_changed =
            || fs::metadata(path("key.cache")).and_then(|file| file.modified()).ok();
        let before = cache_changed();
        assert_eq!(key.usage().unwrap().map(|usage| usage.used), used);
        let new = key.into_signer().unwrap().sign(b"m", &options).unwrap();
        public().verify(b"m", &new, &options).unwrap();
        assert_eq!(new == old, !["xmss", "lms"].contains(&stem), "{stem}");
        assert!(used.is_some() || cache_changed() == before, "{stem}");
    }
}

//! Keys from the environment, and digests that were made elsewhere.

use crate::{FAST, Folder, STATEFUL};

#[test]
fn a_stateless_key_comes_from_the_environment() {
    let folder = Folder::with_key(FAST);
    folder.script(
        0,
        r#"for form in cat 'sed s/$/\r/' 'tr -d \n' 'sed -z s/\n/\\n/g'; do
               rm -f m.sig; K=$($form < k.key) hbsig sign --key-env K m; hbsig verify -p k.pub m
           done
           export P=secret; hbsig passwd -k k.key --new-passphrase-env P
           K=$(cat k.key) hbsig sign --key-env K --passphrase-env P --list SUMS m
           hbsig verify -p k.pub --list SUMS"#,
    );
    folder.ok(&format!("keygen --set {STATEFUL} --out x"));
    for (setting, cause) in [
        ("", "not set"),
        ("K=", "is empty"),
        ("K=$(cat k.key)", "needs a passphrase"),
        ("K=$(cat k.pub)", "not a secret key"),
        ("K=$(cat x.key)", "a file beside its state"),
    ] {
        let report = folder.script(2, &format!("{setting} hbsig sign --key-env K m"));
        assert!(report.contains(cause) && report.contains("--key-env"), "{setting}: {report}");
    }
}

#[test]
fn a_digest_stands_for_its_file() {
    let folder = Folder::with_key(FAST);
    let digest = String::from_utf8(folder.shell("sha256sum m").stdout).unwrap()[..64].to_owned();
    let given = format!("--prehash SHA2-256 --digest {}", digest.to_uppercase());
    folder.ok(&format!("sign -k k.key {given} --out s --deterministic"));
    folder.ok("sign -k k.key --prehash SHA2-256 m --deterministic");
    assert!(folder.read("s") == folder.read("m.sig"));
    assert_eq!(folder.ok(&format!("verify -p k.pub {given} --sig s")), "the digest: OK\n");
    assert!(folder.json(&format!("verify -p k.pub {given} --sig s"))[0]["file"].is_null());
    let other = format!("verify -p k.pub --prehash sha256 --digest {} -s s", "0".repeat(64));
    folder.fails(1, &other, "not valid");

    folder.ok(&format!("keygen --set {STATEFUL} --out x"));
    for (words, cause) in [
        (format!("sign -k k.key {given}"), "needs --out"),
        (format!("verify -p k.pub {given}"), "needs --sig"),
        (format!("sign -k k.key {given}00 -o s"), "64 hex digits"),
        (format!("sign -k k.key --digest {digest} -o s"), "needs --prehash"),
        (format!("sign -k x.key {given} -o s"), "--list"),
        (format!("verify -p x.pub --digest {digest} -s s"), "--list"),
    ] {
        folder.fails(2, &words, cause);
    }
    folder.expect(2, &format!("sign -k k.key {given} -o s m"));
}

//! `keygen`, `sign` and `verify`.

use std::ffi::OsStr;
use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt};

use crate::{FAST, Folder, PROGRAM, STATEFUL};

#[test]
fn files_pipes_and_nothing() {
    for set in [FAST, "ascon-sign-128f-simple", "K-XMSSMT-LSH_20/4_256"] {
        let folder = Folder::with_key(set);
        folder.write("empty", "");
        folder.ok("sign --key k.key m empty");
        assert_eq!(folder.ok("verify --pub k.pub m empty"), "m: OK\nempty: OK\n");
        folder.write("piped.sig", folder.pipe("sign --key k.key -", b"message").stdout);
        folder.ok("verify --pub k.pub m --sig piped.sig");
        assert!(folder.pipe("verify --pub k.pub - --sig m.sig", b"message").status.success());
        assert!(
            folder.pipe("verify --pub k.pub m --sig -", &folder.read("m.sig")).status.success()
        );
        assert!(folder.shell("hbsig sign --key k.key <(cat m) --out s; hbsig verify --pub - m --sig s < k.pub").status.success());
        folder.write("m", "massage");
        folder.fails(1, "verify --pub k.pub m", "m: the signature is not valid");
    }
}

#[test]
fn the_worst_file_decides_the_status() {
    let folder = Folder::with_key(FAST);
    let names: Vec<_> = (0..70).map(|i| i.to_string()).collect();
    names.iter().for_each(|name| folder.write(name, name));
    let names = names.join(" ");
    folder.fails(2, &format!("sign --key k.key absent {names}"), "absent");
    folder.write("33", "changed");
    assert_eq!(
        folder.expect(1, &format!("verify --pub k.pub {names}")).matches(": OK").count(),
        69
    );
    assert!(folder.expect(2, "verify --pub k.pub 33 m 34").contains("34: OK"));
}

#[test]
fn a_signature_that_is_something_else() {
    let folder = Folder::with_key(FAST);
    folder.ok("sign --key k.key m");
    let signature = folder.read("m.sig");
    let cases = [
        (vec![], "has 0 bytes"),
        (signature[1..].to_vec(), "has 17087 bytes"),
        ([&signature[..], b"\n"].concat(), "more than"),
        (hex::encode(&signature).into_bytes(), "is hex"),
        (folder.shell("base64 m.sig").stdout, "is base64"),
        (folder.shell("base64 m.sig | iconv -t UTF-16").stdout, "is base64"),
        (folder.shell("echo -----BEGIN SIGNATURE-----; base64 m.sig").stdout, "is PEM"),
        (folder.shell("echo -----BEGIN CMS-----; base64 m.sig").stdout, "is CMS"),
        (hex::decode("3082438006092a864886f70d010702a082").unwrap(), "is CMS"),
        (b"untrusted comment: verify with key.pub\n".to_vec(), "signify"),
        (signature[..7856].to_vec(), "another set than SLH-DSA-SHA2-128f: SLH-DSA-SHA2-128s"),
        (signature.repeat(2)[..29792].to_vec(), "SLH-DSA-SHA2-256s"),
        (vec![0; signature.len()], "needs a context or pre-hash"),
        (folder.read("k.pub"), "is a public key"),
    ];
    for (bytes, cause) in cases {
        folder.write("s", bytes);
        folder.fails(1, "verify --pub k.pub m --sig s", cause);
    }
    folder.fails(1, "verify --pub k.pub m.sig --sig m", "swapped");
    folder.fails(1, "verify --pub k.pub m --sig /dev/zero", "more than");
    folder.fails(2, "verify --pub /dev/zero m", "1 MiB");
    folder.fails(2, "verify --pub m.sig m --sig k.pub", "probably a signature");
    folder.fails(2, "verify --pub k.key m", "a secret key, not a public key");
    folder.fails(2, "sign --key k.pub m", "a public key, not a secret key");
}

#[test]
fn contexts_prehashes_and_determinism() {
    let folder = Folder::with_key(FAST);
    let signed =
        |options: &str| folder.pipe(&format!("sign --key k.key m --out - {options}"), b"").stdout;
    assert!(signed("") != signed("") && signed("--deterministic") == signed("--deterministic"));
    folder.ok("sign --key k.key m --context ab --prehash sha256");
    folder.ok("verify --pub k.pub m --context-hex 6162 --prehash SHA2-256");
    folder.expect(1, "verify --pub k.pub m --context ab");
    folder.expect(1, "verify --pub k.pub m --prehash sha256");
    folder.ok(&format!("sign --key k.key m --context {}", "x".repeat(255)));
    folder.fails(2, &format!("sign --key k.key m --context {}", "x".repeat(256)), "255");
    folder.fails(2, "sign --key k.key m --prehash md5", "SHA2-512");
}

#[test]
fn options_that_cannot_apply_spend_nothing() {
    let folder = Folder::with_key(STATEFUL);
    for (words, cause) in [
        ("sign --key k.key m --context c", "context"),
        ("verify --pub k.pub m --context c", "context"),
        ("sign --key k.key m --prehash sha256", "pre-hash"),
        ("sign --key k.key m m --out s", "one file"),
        ("verify --pub k.pub m m --sig s", "one file"),
        ("verify --pub k.pub -", "--sig"),
        ("verify --pub k.pub - --sig -", "only one"),
        ("sign --key k.key absent", "absent"),
        ("sign --key k.key .", "folder"),
        ("sign --key k.key m --out absent/s", "absent/s"),
        ("sign --key k.key m --out .", "directory"),
        ("sign --key k.key m --out m", "would replace"),
        ("sign --key k.key m --out k.key", "an input of this run"),
        ("sign --key k.key m --out k.key.state", "never overwritten"),
    ] {
        folder.fails(2, words, cause);
    }
    assert_eq!(folder.json("inspect k.key")["used"], 0);
}

#[test]
fn keygen_is_private_and_never_overwrites() {
    let folder = Folder::with_key(STATEFUL);
    for name in ["k.key", "k.key.state", "k.key.cache"] {
        assert_eq!(folder.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    let before = folder.read("k.key");
    folder.fails(2, "keygen --out k", "exists");
    assert_eq!(folder.read("k.key"), before);
    folder.write("other.pub", "");
    folder.fails(2, "keygen --out other", "other.pub");
    assert!(!folder.path("other.key").exists());
    folder.fails(2, "keygen --set SLH-DSA-SHA2-129s --out new", "SLH-DSA-SHA2-128s");
    folder.ok("keygen --out new");
    assert_eq!(folder.json("inspect new.pub")["set"], "SLH-DSA-SHA2-128s");
}

#[test]
fn seeds_and_warnings() {
    let folder = Folder::new();
    folder.write("lower", "ab".repeat(72));
    folder.write("untidy", format!("\u{feff}{}\r\n\r\n", "AB AB\r\n".repeat(36)));
    for name in ["lower", "untidy"] {
        assert!(
            folder
                .ok(&format!("keygen --set {STATEFUL} --seed-file {name} --out {name}"))
                .contains("claim")
        );
    }
    assert_eq!(folder.read("lower.pub"), folder.read("untidy.pub"));
    folder.fails(2, "keygen --seed-file lower --out k", "48 bytes, not 72");
    folder.fails(2, "keygen --seed-file m --out k", "hex digits");
    folder.warns("keygen --set Ascon-Sign-192f-simple --out weak", "128 bits");
    folder.warns("keygen --set SPHINCS-Streebog-128f-r1 --out paper", "reproduces a paper");
    assert!(folder.warnings("keygen --set Ascon-Sign-128f-simple --out k").is_empty());
}

#[test]
fn a_share_warns_and_runs_out() {
    let folder = Folder::with_key(STATEFUL);
    folder.ok("split --key k.key --count 2 --out spare");
    folder.fails(0, "sign --key spare.key m", "only 1 signatures remain");
    folder.fails(0, "sign --key spare.key m", "only 0");
    folder.fails(2, "sign --key spare.key m m", "no signatures left");
    folder.ok("verify --pub k.pub m");
    assert_eq!(folder.json("inspect spare.key")["remaining"], 0);
    assert_eq!(folder.json("inspect k.key")["remaining"], (1 << 20) - 2);
    assert_eq!(folder.ok("sign --key k.key m m m --reserve 100"), "");
    assert_eq!(folder.json("inspect k.key")["used"], 3);
}

#[test]
fn encrypted_keys() {
    let folder = Folder::new();
    folder.write("pass", "\u{feff}open sesame\r\n");
    folder.fails(2, "keygen --out k --encrypt", "--passphrase-file");
    folder.ok(&format!("keygen --set {STATEFUL} --out k --passphrase-file pass"));
    // A key that exists opens by the first line of a file.
    folder.write("pass", "\u{feff}open sesame\r\nsecond line");
    folder.fails(2, "sign --key k.key m", "needs a passphrase");
    folder.fails(2, "sign --key k.key m --passphrase-file m", "wrong passphrase");
    folder.ok("split --key k.key --count 99 --out b --passphrase-file pass");
    assert!(folder.read("b.key").starts_with(b"-----BEGIN HBSIG ENCRYPTED"));
    assert!(
        folder
            .shell("P='open sesame' hbsig sign --key b.key m --passphrase-env P")
            .status
            .success()
    );
    folder.ok("verify --pub k.pub m");
}

#[test]
fn odd_names_are_shown_safely() {
    let folder = Folder::with_key(FAST);
    let name = OsStr::from_bytes(b"a\x1b[2J\n\xff");
    let run = |words| {
        let output = folder.command(PROGRAM, words).arg(name).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.trim_end().contains(char::is_control), "{text:?}");
        output.status.code().unwrap()
    };
    let commands = ["sign --key k.key", "verify --pub k.pub", "hash --alg ascon-hash", "inspect"];
    assert_eq!(commands.map(run), [2; 4]);
    std::fs::write(folder.0.path().join(name), "text").unwrap();
    // To a pipe, `hash` writes the name as `sha256sum` reads it.
    assert_eq!([commands[0], commands[1], commands[3]].map(run), [0, 0, 2]);
}

#[test]
fn four_gibibytes_are_no_key_or_signature() {
    let folder = Folder::with_key(FAST);
    std::fs::File::create(folder.path("huge")).unwrap().set_len((4 << 30) + 1).unwrap();
    folder.fails(2, "sign --key huge m", "1 MiB");
    folder.fails(2, "verify --pub huge m", "1 MiB");
    folder.fails(1, "verify --pub k.pub m --sig huge", "more than");
}

#[test]
fn a_prehash_weaker_than_its_set_is_warned_of() {
    let folder = Folder::with_key("SLH-DSA-SHA2-192f");
    folder.fails(0, "sign --key k.key m --prehash SHA2-256", "weaker");
    assert!(folder.ok("verify --pub k.pub m --prehash SHA2-256").contains("weaker"));
    assert_eq!(folder.ok("sign --key k.key m --prehash SHA2-384"), "");
}

#[test]
fn standard_input_is_descriptor_0() {
    use std::io::Write;
    use std::os::{fd::OwnedFd, unix::net::UnixStream};

    let folder = Folder::with_key(FAST);
    for (words, input) in [
        ("sign --key - m", "k.key"),
        ("sign --key /dev/stdin m", "k.key"),
        ("verify --pub - m", "k.pub"),
        ("inspect -", "k.pub"),
    ] {
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        ours.write_all(&folder.read(input)).unwrap();
        ours.shutdown(std::net::Shutdown::Write).unwrap();
        let output = folder.command(PROGRAM, words).stdin(OwnedFd::from(theirs)).output().unwrap();
        assert!(output.status.success(), "{words}: {output:?}");
    }

    let folder = Folder::with_key(STATEFUL);
    let refusal = folder.script(2, "cat k.key | hbsig sign --key - m");
    assert!(refusal.contains("must be a file beside its state"), "{refusal}");
    #[cfg(target_os = "linux")]
    folder.script(0, "hbsig sign --key - m < k.key; hbsig verify --pub k.pub m");
}

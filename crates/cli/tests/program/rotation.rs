//! Several keys at once, and changing a passphrase.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::{FAST, Folder, STATEFUL};

#[test]
fn any_of_several_keys_verifies_and_is_named() {
    let folder = Folder::new();
    let sets = [FAST, FAST, STATEFUL, STATEFUL, "HBSS-Multi-SHA256-m10 --extendable"];
    for (i, set) in sets.iter().enumerate() {
        folder.script(0, &format!("hbsig keygen -s {set} -o {i}; echo {i} > {i}"));
        folder.ok(&format!("sign -k {i}.key {i}"));
    }
    let verify = "verify -p 0.pub -p 1.pub -p 2.pub -p 3.pub -p 4.pub --chain 4.chain";
    let (answers, mut lines) = (folder.json(&format!("{verify} 0 1 2 3 4")), String::new());
    for i in 0..sets.len() {
        let key = folder.json(&format!("inspect {i}.pub"));
        assert_eq!(answers[i]["key"], key["fingerprint"]);
        let short = &key["fingerprint"].as_str().unwrap()[..16];
        lines += &format!("{i}: OK, by {i}.pub ({short})\n");
    }
    // Two keys have used index 0, which is no cause for a warning.
    assert_eq!(folder.ok(&format!("{verify} 0 1 2 3 4")), lines);
    assert!(folder.pipe(&format!("{verify} - --sig 1.sig"), b"1\n").status.success());
    folder.fails(1, "verify -p 0.pub -p 2.pub 1", "another key");
    folder.fails(2, "verify -p 0.pub -p absent 0", "absent");
    folder.fails(2, "verify -p 0.pub --chain 4.chain 0", "only an HBSS key");

    folder.ok("sign -k 1.key 1 --context c");
    folder.ok(&format!("{verify} 1 --context c"));
    folder.fails(1, &format!("{verify} 2 --context c"), "passed over");
}

#[test]
fn a_new_key_tells_its_files_and_its_fingerprint() {
    let folder = Folder::new();
    let report = folder.ok(&format!("keygen --set {STATEFUL} --out x.key"));
    let written = report.lines().filter_map(|line| Some(line.strip_prefix("wrote:")?.trim()));
    assert!(written.eq(&folder.names(".")[1..]), "{report}");
    assert_eq!(folder.names("."), ["m", "x.key", "x.key.cache", "x.key.state", "x.pub"]);
    let key = folder.json("inspect x.key");
    for text in [report, folder.ok("inspect x.pub"), folder.ok("split -k x.key -n 1 -o y.pub")] {
        for field in ["fingerprint", "short_fingerprint"] {
            assert!(text.contains(&format!(" {}\n", key[field].as_str().unwrap())), "{text}");
        }
    }
    assert!(folder.path("y.key").exists());
}

#[test]
fn a_passphrase_is_added_changed_and_removed() {
    for set in [FAST, STATEFUL, "HBSS-SHA256-m16", "HBSS-Multi-SHA256-m16 --extendable"] {
        let folder = Folder::with_key(set);
        folder.script(0, "echo one > 1; ln -s k.key link; hbsig sign -k k.key m");
        let others = || {
            let names = folder.names(".").into_iter().filter(|name| name.starts_with("k."));
            Vec::from_iter(names.filter(|name| name != "k.key").map(|name| folder.read(&name)))
        };
        let (plain, before) = (folder.read("k.key"), others());
        folder.ok("passwd --key k.key --new-passphrase-file 1");
        folder.fails(2, "inspect k.key", "needs a passphrase");
        folder.script(0, "N=two hbsig passwd -k link --passphrase-file 1 --new-passphrase-env N");
        folder.fails(2, "inspect k.key --passphrase-file 1", "wrong passphrase");
        assert!(others() == before && folder.path("link").is_symlink());
        folder.script(0, "echo two > 2; hbsig sign -k k.key --passphrase-file 2 m");
        folder.ok("passwd --key k.key --passphrase-file 2 --no-passphrase");
        assert_eq!(folder.read("k.key"), plain);
        assert_eq!(folder.path("k.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_change_that_fails_leaves_the_key_as_it_was() {
    let folder = Folder::with_key(FAST);
    folder.script(0, "cat k.key k.pub > both");
    let before = (folder.names("."), folder.read("k.key"), folder.read("both"));
    for (script, cause) in [
        ("hbsig passwd -k k.key", "--no-passphrase"),
        ("N= hbsig passwd -k k.key --new-passphrase-env N", "empty"),
        ("hbsig passwd -k k.key --new-passphrase-env UNSET", "not set"),
        ("hbsig passwd -k k.pub --no-passphrase", "not a secret key"),
        ("hbsig passwd -k both --new-passphrase-file m", "the rest would be lost"),
        ("cat k.key | hbsig passwd -k - --new-passphrase-file m", "ordinary file"),
        ("ulimit -f 0; hbsig passwd -k k.key --new-passphrase-file m", "too large"),
    ] {
        let report = folder.script(2, script);
        assert!(report.contains(cause), "{script}: {report}");
    }
    assert_eq!((folder.names("."), folder.read("k.key"), folder.read("both")), before);
}

#[test]
fn a_key_keeps_its_owner_whoever_changes_its_passphrase() {
    let folder = Folder::with_key(FAST);
    assert!(folder.as_user("inspect k.key").status.success());
    let owner = || folder.path("k.key").metadata().unwrap().uid();
    let before = owner();
    folder.ok("passwd -k k.key --new-passphrase-file m");
    assert_eq!(owner(), before);
}

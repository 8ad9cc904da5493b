//! Passphrases, lists and digests as people really save and type them.

use crate::{FAST, Folder, STATEFUL};

const LIST: &str = "verify -p k.pub --list dist/SUMS";

fn with_release() -> Folder {
    let folder = Folder::with_key(FAST);
    folder.script(0, "mkdir -p dist/bin; echo a > dist/app.tar; echo b > dist/bin/tool");
    folder
}

#[test]
fn a_new_passphrase_is_never_cut_or_changed() {
    let folder = Folder::with_key(STATEFUL);
    folder.write("lines", "# a heading\nsecret\n");
    for command in ["keygen -o n --", "passwd -k k.key --new-", "split -k k.key -n 1 -o n --"] {
        folder.fails(2, &format!("{command}passphrase-file lines"), "several lines");
        let report = folder.script(2, &format!("P=$'secret\\n' hbsig {command}passphrase-env P"));
        assert!(report.contains("line end"), "{report}");
    }
    folder.write("spaced", "\r\nsecret\r\n\r\n");
    folder.ok("passwd -k k.key --new-passphrase-file spaced");
    folder.script(0, "P=secret hbsig export -k k.key --passphrase-env P");
    folder.fails(2, "export -k k.key --passphrase-file lines", "only the first line");
}

#[test]
fn a_key_opens_with_its_passphrase_in_another_form_and_a_spare_gets_the_true_one() {
    let folder = Folder::with_key(STATEFUL);
    folder.write("composed", "caf\u{e9}\nand a note\n");
    folder.script(
        0,
        "P=$'caf\\xc3\\xa9' hbsig passwd -k k.key --new-passphrase-env P
         P=$'cafe\\xcc\\x81\\r' hbsig split -k k.key -n 1 -o spare --passphrase-env P",
    );
    let settings = hbsig::Settings::new().passphrase("caf\u{e9}".as_bytes());
    hbsig::SecretKey::decode(&folder.read("spare.key"), &settings).unwrap();
    folder.ok("export -k k.key --passphrase-file composed");
    for (wrong, cause) in [("caf\u{e8}", "accents"), ("cafe", "line end")] {
        folder.write("wrong", wrong);
        folder.fails(2, "export -k k.key --passphrase-file wrong", cause);
    }
}

#[test]
fn a_second_signer_leaves_the_first_signature_valid() {
    for [first, second] in [["SUMS.sig", "SUMS.new.sig"], ["alice.sig", "bob.sig"]] {
        let folder = with_release();
        // Its list would have another hash.
        folder.ok("keygen --set SLH-DSA-SHA2-192f --out new");
        folder.ok(&format!("sign -k k.key --list dist/SUMS --out dist/{first} dist"));
        folder.script(0, "touch dist/SUMS.asc dist/.hbsig-a1B2c3.tmp");
        folder.ok(&format!("sign -k new.key --list dist/SUMS --out dist/{second} dist"));
        folder.ok(&format!("{LIST} --sig dist/{first}"));
        folder.ok(&format!("verify -p new.pub --list dist/SUMS --sig dist/{second}"));
        assert_eq!(folder.read("dist/SUMS").split(|&byte| byte == b'\n').count(), 3);
    }
    let folder = with_release();
    folder.script(0, "hbsig sign -k k.key --list dist/SUMS dist; cp dist/SUMS.sig dist/SUMS.2.sig; touch dist/.hbsig-a1B2c3.tmp");
    folder.ok(&format!("{LIST} dist"));
    folder.write("dist/app.tar", "changed");
    folder.warns("sign -k k.key --list dist/SUMS dist", "dist/SUMS.2.sig must be made again");
    folder.ok(&format!("{LIST} dist"));
}

#[test]
fn a_faulty_list_verifies_or_names_its_fault() {
    for (make, status, cause) in [
        ("sha256sum bin/tool | tr / '\\\\'", 1, "backslash"),
        ("sha256sum app.tar | sed 's/$/ /'", 1, "stray spaces"),
        ("sha256sum app.tar SUMS", 1, "names itself"),
        ("cd ..; sha256sum dist/bin/tool", 1, "relative to the list's own folder"),
        ("sha256sum app.tar; printf '\\xef\\xbb\\xbf'; sha256sum bin/tool", 0, "bin/tool: OK"),
        (
            "sha256sum app.tar | sed s/app/app-0123456789abcdef0123456789abcdef/",
            1,
            "app-0123456789abcdef",
        ),
        ("printf '%064d  %05000d\\n' 0 0", 2, "at most 4,096 bytes"),
    ] {
        let folder = with_release();
        folder
            .script(0, &format!("(cd dist; {{ {make}; }} > SUMS); hbsig sign -k k.key dist/SUMS"));
        let report = folder.expect(status, LIST);
        assert!(report.contains(cause), "{make}: {report}");
        assert!(!folder.expect(status, &format!("{LIST} --json")).contains("not shown"));
    }
}

#[test]
fn a_name_is_found_with_its_accents_written_the_other_way() {
    let folder = with_release();
    folder.script(0, "echo > dist/$'e\\xcc\\x81'; hbsig sign -k k.key --list dist/SUMS dist; mv dist/$'e\\xcc\\x81' dist/$'\\xc3\\xa9'");
    folder.ok(LIST);
    folder.ok(&format!("{LIST} dist"));
    folder.write("dist/\u{e9}", "changed");
    folder.expect(1, LIST);
}

#[test]
fn links_that_multiply_meet_a_limit() {
    let folder = with_release();
    folder.script(0, "cd dist; for i in $(seq 30); do mkdir $i; ln -s ../$((i + 1)) $i/a; ln -s ../$((i + 1)) $i/b; done; mkdir 31");
    folder.fails(2, "sign -k k.key --list dist/SUMS dist", "over 100 ways");
}

#[test]
fn coreutils_checks_all_that_hash_writes_and_json_tells_any_two_names_apart() {
    let folder = Folder::with_key(FAST);
    let names = r"$'a\tb' $'\xff' $'\xfe' $'\e[2J' 'c\d' $'e\nf'";
    folder.script(
        0,
        &format!(
            "for name in {names}; do echo > \"$name\"; done; hbsig hash {names} > SUMS
         [ $(sha256sum --strict -c SUMS | grep -ac OK) = 6 ]; hbsig hash -c SUMS
         hbsig sign -k k.key {names}; hbsig verify -p k.pub --json {names} > answers"
        ),
    );
    let answers: serde_json::Value = serde_json::from_slice(&folder.read("answers")).unwrap();
    assert_eq!([&answers[1]["file"], &answers[2]["file"]], ["\0ff", "\0fe"]);
}

#[test]
fn a_digest_is_taken_as_other_tools_print_it() {
    let folder = Folder::with_key(FAST);
    folder.ok("sign -k k.key --prehash sha256 m");
    let verify = |status, digest: &str| {
        folder.script(status, &format!("d=$(sha256sum m | cut -c -64); hbsig verify -p k.pub --prehash SHA2-256 --sig m.sig --digest \"{digest}\""))
    };
    for digest in [
        "sha256:$d",
        "$(sha256sum m)",
        "$(sha256sum --tag m)",
        "SHA2-256(m)= ${d^^}",
        "$(sed 's/../& /g' <<< $d)",
    ] {
        verify(0, digest);
    }
    assert!(verify(2, "sha3-256:$d").contains("SHA3-256"));
    for digest in ["blake3:$d", "$(sha256sum m m)", "${d}00"] {
        verify(2, digest);
    }
}

#[test]
fn import_takes_hex_as_openssl_prints_it_and_no_sentence() {
    let folder = Folder::with_key(FAST);
    folder.script(0, "hbsig export -p k.pub -f hex | sed 's/../&:/g; s/:$//' | fold -w 45 > text");
    folder.ok(&format!("import --set {FAST} --public text --out copy"));
    assert_eq!(folder.read("copy.pub"), folder.read("k.pub"));
    folder.write("text", "Error 404: this page has no key.");
    folder.fails(2, &format!("import --set {FAST} --public text --out n"), "this is text");
}

#[test]
fn long_work_on_a_lower_level_is_announced() {
    let keygen = "hbsig keygen --set HSS-SHAKE_M32_H5_W8+H25_W8 --out k";
    let report = Folder::new().script(
        0,
        &format!(
            "{keygen} 2> log & until [ -s log ]; do sleep 0.01; done; kill -9 $!; cat log >&2"
        ),
    );
    assert!(report.contains("million hashes"), "{report}");
}

/// strace kills the program at its first such call, then at its second, and so on.
#[test]
#[ignore = "needs strace"]
fn no_kill_leaves_a_plain_key_but_under_its_own_name() {
    for command in [
        "keygen -s LMS-SHA256_M24_H5_W2 -o new",
        "split -k k.key -n 1 -o new",
        "passwd -k locked.key --passphrase-file m --no-passphrase",
    ] {
        let folder = Folder::with_key("LMS-SHA256_M24_H10_W1");
        folder.ok(&format!("keygen -s {FAST} -o locked --passphrase-file m"));
        folder.script(0, &format!(
            "cp locked.key before; kills=0
             for call in write fsync linkat rename renameat2 unlink; do for when in $(seq 99); do
                 rm -f new.*; cp before locked.key
                 strace -fo /dev/null -e inject=$call:signal=KILL:when=$when hbsig {command} && break
                 kills=$((kills + 1)); hbsig export -k locked.key --passphrase-file m
                 [ -z \"$(grep -rlE 'BEGIN (HBSIG )?PRIVATE' . | grep -v '[.]key$')\" ]
             done; done; [ $kills -gt 8 ]"));
    }
}

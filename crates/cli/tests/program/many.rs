//! Many files in one run: patterns of the shell, threads, and answers for programs.

use serde_json::json;

use crate::{FAST, Folder, STATEFUL};

#[test]
fn a_pattern_may_match_the_signatures_too() {
    let folder = Folder::with_key(STATEFUL);
    folder.script(
        0,
        "mkdir dist; echo 1 > dist/a; echo 2 > dist/b
         hbsig sign -k k.key dist/*; hbsig sign -k k.key dist/* --reserve 9",
    );
    assert_eq!((folder.gone(), folder.names("dist").join(" ")), (4, "a a.sig b b.sig".into()));
    let answers = folder.ok("verify -p k.pub dist/a.sig ./dist/a dist/b ./dist/b.sig");
    assert_eq!(answers, "./dist/a: OK\ndist/b: OK\n");
    folder.fails(2, "verify -p k.pub dist/a.sig", "give the file that it signs, dist/a");
    folder.script(0, "rm dist/a");
    folder.fails(2, "verify -q -p k.pub dist/a.sig dist/b dist/b.sig", "there is no dist/a");
    folder.fails(2, "verify -p k.pub dist", "--list");
    folder.fails(2, "sign -k k.key dist", "--list");
}

#[test]
fn threads_change_no_signature_and_no_order() {
    let folder = Folder::with_key(FAST);
    // The first file is still being read when many later ones are done.
    folder.script(
        0,
        "for i in $(seq 90); do ((i % 9 == 0)) || echo $i > $i; done; truncate -s 20M 1
         run() { hbsig \"$@\" $(seq 90) 2>&1 || echo status $?; }
         for n in 1 4; do
             rm -f *.sig
             { run sign -k k.key --deterministic -j $n; cksum *.sig; cp 2.sig 50.sig
               run verify -p k.pub -j $n; run hash -j $n; } > report$n
         done",
    );
    let report = String::from_utf8(folder.read("report4")).unwrap();
    assert_eq!(report.as_bytes(), folder.read("report1"));
    assert_eq!(["OK", "No such", "status 2"].map(|text| report.matches(text).count()), [79, 30, 3]);
}

#[test]
fn threads_stop_at_a_full_disk_and_keep_within_the_descriptors() {
    let folder = Folder::with_key(FAST);
    folder.script(0, "for i in $(seq 99); do echo $i > $i; done");
    let before = folder.names(".");
    let report = folder.script(2, "ulimit -f 5; hbsig sign -k k.key -j 4 $(seq 99)");
    assert!(report.starts_with("hbsig: \"1.sig\"") && report.lines().count() == 1, "{report}");
    assert_eq!(folder.names("."), before);
    folder.script(
        0,
        "for limit in 16 28 40 90; do (ulimit -n $limit
             hbsig sign -k k.key -j 2 $(seq 99); hbsig sign -k k.key -j 16 $(seq 99)
             hbsig verify -p k.pub -j 16 $(seq 99)) done",
    );
}

#[test]
fn json_and_quiet_answer_for_every_file() {
    let folder = Folder::with_key(STATEFUL);
    folder.script(0, "cp m a; cp m $'\"\\n'; hbsig sign -k k.key a $'\"\\n'; echo >> a");
    let output = folder.shell("hbsig verify -p k.pub --json a $'\"\\n' absent");
    let key = &folder.json("inspect k.pub")["fingerprint"];
    let expected = json!([
        {"file": "a", "valid": false, "key": null, "index": null, "reused": false},
        {"file": "\"\n", "valid": true, "key": key, "index": 1, "reused": false},
        {"file": "absent", "valid": false, "key": null, "index": null, "reused": false},
    ]);
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(), expected);
    assert_eq!(output.status.code(), Some(2));
    folder.ok("sign -k k.key m");
    folder.fails(1, "verify -q -p k.pub m a", "a: the signature is not valid");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_shows_progress() {
    let folder = Folder::with_key(FAST);
    folder.script(0, "mkdir d; cp m d/a; cp m d/b; cp m d/c");
    for (words, shown) in [
        ("sign -k k.key d/a d/b d/c", true),
        ("verify -p k.pub d/a d/b d/c", true),
        ("verify -p k.pub d/a d/b d/c --quiet", false),
        ("sign -k k.key --list SUMS d/a d/b d/c", true),
    ] {
        let output = folder.shell(&format!("TERM=xterm script -qec 'hbsig {words}' /dev/null"));
        let screen = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && screen.contains("/3 files") == shown, "{screen}");
    }
}

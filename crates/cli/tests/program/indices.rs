//! No index is used twice, and none is thrown away without need.

use crate::{Folder, PROGRAM, STATEFUL};

fn with_files() -> Folder {
    let folder = Folder::with_key(STATEFUL);
    ["a", "b", "c", "d", "e", "f"].iter().for_each(|name| folder.write(name, name));
    folder
}

#[test]
fn a_rollback_during_a_run_is_refused_by_every_later_run() {
    // With a reserve in hand, the run notices only as it ends.
    for reserve in [1, 3] {
        let folder = with_files();
        let report = folder.script(
            2,
            &format!(
                "mkfifo gate; cp k.key.state old
                 hbsig sign --key k.key --reserve {reserve} a b gate &
                 {{ mv old k.key.state; echo message; }} > gate; wait $!"
            ),
        );
        assert!(report.contains("gone backward"), "{report}");
        for words in
            ["sign --key k.key m", "sign --key k.key m", "split --key k.key --count 1 --out s"]
        {
            folder.fails(2, words, "gone backward");
        }
        assert!(!folder.path("m.sig").exists());
    }
}

#[test]
fn a_log_has_each_file_and_is_no_output() {
    let folder = with_files();
    folder.ok("split --key k.key --count 99 --out spare");
    folder.fails(2, "sign --key k.key --journal m a", "m");
    folder.ok("sign --key k.key --journal audit/new a b");
    folder.script(0, "HBSIG_JOURNAL=audit/new hbsig sign --key spare.key c");
    folder.fails(2, "sign --key k.key m --out audit/new/log.jsonl", "an input");
    assert_eq!(folder.gone(), 99 + 2);

    let log = String::from_utf8(folder.read("audit/new/log.jsonl")).unwrap();
    let lines: Vec<serde_json::Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines.iter().map(|line| &line["file"]).collect::<Vec<_>>(), ["a", "b", "c"]);
    assert_eq!(lines[2]["index"], (1 << 20) - 99);
    assert!(folder.ok("hash c").starts_with(lines[2]["digest"].as_str().unwrap()));
    assert!(lines.iter().all(|line| line["key"] == folder.json("inspect k.pub")["fingerprint"]));
}

#[test]
fn verifying_refuses_one_index_on_two_messages() {
    let folder = with_files();
    folder.script(
        0,
        "mkdir copy; cp k.* copy; hbsig sign --key k.key a b; cp a twin; cp a.sig twin.sig",
    );
    folder.script(
        0,
        "export HOME=$PWD/other; hbsig claim -k copy/k.key --from 0; hbsig sign -k copy/k.key c",
    );
    let flags = |status, files| {
        let output = folder.pipe(&format!("verify --pub k.pub --json {files}"), b"");
        assert_eq!(output.status.code(), Some(status));
        let answers: Vec<serde_json::Value> = serde_json::from_slice(&output.stdout).unwrap();
        Vec::from_iter(
            answers.iter().map(|answer| ["valid", "reused"].map(|name| answer[name] == true)),
        )
    };
    assert_eq!(flags(0, "a b a twin"), [[true, false]; 4]);
    assert_eq!(flags(1, "a b c"), [[false, true], [true, false], [false, true]]);
    let report = folder.expect(1, &format!("verify --pub k.pub a {} c", "b ".repeat(40)));
    assert!(report.contains("a and c are signed with the same one-time key"), "{report}");
    folder.write("c", "changed");
    assert_eq!(flags(1, "a c"), [[true, false], [false, false]]);
}

/// The two sets have one public key, and their top leaves sign two different lower trees.
#[test]
fn verifying_refuses_one_upper_leaf_over_two_trees() {
    let folder = with_files();
    folder.write("seed", "5a".repeat(40));
    for (file, lower) in [("a", "H5_W4"), ("b", "H5_W2")] {
        folder.script(
            0,
            &format!(
                "export HOME=$PWD/home-{file}
             hbsig keygen --set HSS-SHA256_M24_H5_W4+{lower} --seed-file seed --out {file}
             hbsig claim -k {file}.key --from {}; hbsig sign -k {file}.key {file}",
                5 * u8::from(file == "a")
            ),
        );
        folder.ok(&format!("verify --pub a.pub {file}"));
    }
    assert!(folder.expect(1, "verify --pub a.pub a b").contains("the same one-time key"));
}

#[test]
fn a_run_loses_none_of_its_reserve() {
    let folder = with_files();
    assert_eq!(folder.ok("sign --key k.key --reserve 2 a b c"), "");
    assert_eq!(folder.gone(), 3);
    folder.expect(2, "sign --key k.key --reserve 100 absent a missing . b lost");
    assert_eq!(folder.gone(), 5);
}

#[test]
fn a_run_stops_where_every_later_file_would_fail() {
    // Its signature is over the limit below, and its state is not.
    let folder = Folder::with_key("XMSSMT-SHA2_20/4_256");
    ["a", "b", "c", "d", "e", "f"].iter().for_each(|name| folder.write(name, name));
    for (script, most_lost) in [
        ("ulimit -f 8; hbsig sign --key k.key a b c d e f", 1),
        ("ulimit -f 8; hbsig sign --key k.key --reserve 6 a b c d e f", 1),
        ("hbsig sign --key k.key a --out new/", 0),
        ("hbsig sign --key k.key a --out new/.", 0),
        ("hbsig sign --key k.key a --out - >&-", 0),
    ] {
        let before = folder.gone();
        let report = folder.script(2, script);
        assert!(
            report.lines().count() == 1 && folder.gone() == before + most_lost,
            "{script}: {report}"
        );
    }
    assert!(
        folder.names(".").iter().all(|name| !name.ends_with(".sig") && !name.ends_with(".tmp"))
    );

    folder.ok("sign --key k.key a b");
    for command in ["verify --pub k.pub", "hash --alg LSH-256-256"] {
        assert_eq!(
            folder.script(2, &format!("hbsig {command} a b > /dev/full")).lines().count(),
            1
        );
    }
}

#[test]
fn a_split_that_fails_leaves_its_source_as_it_was() {
    let folder = Folder::with_key(STATEFUL);
    let before = folder.names(".");
    for kibibytes in [0, 1, 4] {
        folder.script(
            2,
            &format!("ulimit -f {kibibytes}; hbsig split --key k.key --count 9 --out s"),
        );
        assert_eq!((folder.gone(), folder.names(".")), (0, before.clone()));
    }
    folder.script(0, "mkdir -m 0300 box");
    for words in
        ["split --key k.key --count 9 --out box/s", &format!("keygen --set {STATEFUL} --out box/k")]
    {
        assert_eq!(folder.as_user(words).status.code(), Some(2));
    }
    folder.script(0, "chmod 700 box");
    assert_eq!((folder.gone(), folder.names("box").len()), (0, 0));
}

#[test]
fn of_splits_at_once_to_one_name_only_one_takes_indices() {
    let folder = Folder::with_key(STATEFUL);
    for round in 1..=5 {
        let words = format!("split --key k.key --count 10 --out {round}");
        let children = [(); 4].map(|()| folder.command(PROGRAM, &words).spawn().unwrap());
        let done = children.map(|mut child| child.wait().unwrap().success());
        assert_eq!((done.iter().filter(|&&done| done).count(), folder.gone()), (1, 10 * round));
        assert_eq!(folder.json(&format!("inspect {round}.key"))["remaining"], 10);
    }
}

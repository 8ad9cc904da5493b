//! The frozen samples of states and journals, of every version.

use crate::Folder;

/// `xmss` has used two indices and `table` one, and the journal has seen the next of each.
fn samples() -> Folder {
    let folder = Folder::new();
    folder.script(0, concat!("cp -r ", env!("CARGO_MANIFEST_DIR"), "/../hbsig/tests/samples/. ."));
    folder
}

#[test]
fn a_state_of_version_1_is_paired_at_its_first_use_and_only_then() {
    for option in ["", "--journal j"] {
        let folder = samples();
        folder.script(0, "cp xmss.key.state old");
        assert_eq!(folder.next(&format!("xmss.key {option}")), 2);
        folder.script(0, "cp old xmss.key.state");
        folder.refuses("sign --key xmss.key m", "gone backward");
        folder.ok("claim --key xmss.key --from 0");
        assert_eq!(folder.next("xmss.key"), 3);
        folder.script(0, "rm xmss.key.state; hbsig claim --key xmss.key --from 0");
    }
}

#[test]
fn all_that_a_journal_of_version_1_knew_stays_known() {
    let damage = "for f in journal/seen/*; do echo > $f; done";
    for (key, harm, next) in [
        ("xmss.key", "rm -r journal/seen", 3),
        ("xmss.key", "rm journal/log.jsonl", 3),
        ("xmss.key", damage, 3),
        ("xmss.key", &format!("{damage}; rm journal/log.jsonl"), 2),
        ("table.key --allow-insecure", "rm journal/log.jsonl; cp journal/table.key.cache .", 2),
    ] {
        let folder = samples();
        folder.script(0, harm);
        folder.refuses(&format!("sign --key {key} m --journal journal"), "the journal in");
        folder.ok(&format!("claim --key {key} --from 0 --journal journal"));
        assert_eq!(folder.json(&format!("inspect {key}"))["next_index"], next);
    }
    let folder = samples();
    assert_eq!(folder.next("lms.key --journal journal"), 1);
}

#[test]
fn a_state_that_version_1_refused_waits_for_a_claim() {
    let gone = |folder: &Folder| {
        (1 << 20) - folder.json("inspect xmss.key")["remaining"].as_u64().unwrap()
    };
    let folder = samples();
    folder.script(0, "mv journal/refused.state xmss.key.state");
    folder.refuses("sign --key xmss.key m", "gone backward");
    folder.ok("claim --key xmss.key --from 9");
    assert_eq!((folder.next("xmss.key"), gone(&folder)), (9, 10));

    // Its numbers were wiped, and a spare that the journal knows still bounds it.
    let folder = samples();
    folder.ok("split --key xmss.key --count 100 --out spare");
    folder.script(0, "mv journal/refused.state xmss.key.state");
    folder.ok("claim --key xmss.key --from 9");
    assert_eq!(gone(&folder), 109);
}

#[test]
fn a_state_and_a_journal_of_version_2_agree() {
    let folder = samples();
    folder.script(0, "mkdir -p ~/.local/state/hbsig; mv version-2/journal ~/.local/state/hbsig");
    folder.refuses("sign --key lms.key m", "gone backward");
    folder.script(0, "mv version-2/lms.key.state .");
    assert_eq!(folder.next("lms.key"), 2);
}

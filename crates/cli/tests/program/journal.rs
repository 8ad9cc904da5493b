//! Whatever happens to a stateful key's files, it signs only while its journal agrees.

use crate::Folder;

const LMS: &str = "LMS-SHA256_M24_H5_W2";
const SIGN: &str = "sign --key k.key m";

impl Folder {
    /// The index of a new signature.
    pub fn next(&self, key: &str) -> u64 {
        self.ok(&format!("sign --key {key} m"));
        self.json("inspect m.sig")["index"].as_u64().unwrap()
    }

    /// A refusal that names its cause and the way on, and makes no signature.
    pub fn refuses(&self, words: &str, cause: &str) {
        self.script(0, "rm -f m.sig");
        self.fails(2, words, cause);
        self.fails(2, words, "a spare, or with `hbsig claim --key");
        assert!(!self.path("m.sig").exists());
    }

    fn lose_home(&self) {
        self.script(0, "rm -r ~/.local");
    }
}

#[test]
fn a_new_key_signs_wherever_its_folder_goes_and_its_journal_is_private() {
    let folder = Folder::new();
    folder.script(0, "mkdir one");
    let advice = folder.warnings(&format!("keygen --set {LMS} --out one/k"));
    assert!(advice.len() == 2 && advice[0].contains("never copy"), "{advice:?}");
    assert_eq!(folder.next("one/k.key"), 0);
    folder.script(0, "mv one two");
    assert_eq!(folder.next("two/k.key"), 1);
    folder.script(0, r#"cd ~/.local/state/hbsig; [ -z "$(find . -perm /077)" ]; [ $(find . -type f | wc -l) = 1 ]"#);
    folder.script(1, "grep -rE 'two|k\\.key|\"m\"' ~");
}

#[test]
fn a_stateless_key_writes_nothing() {
    let folder = Folder::with_key(crate::FAST);
    folder.script(0, "HBSIG_JOURNAL= hbsig sign --key k.key m; rmdir ~; mkdir ~");
}

#[test]
fn a_restored_state_or_folder_is_refused_every_time() {
    for restore in ["cp old/k.key.state .", "rm k.*; cp -a old/. ."] {
        let folder = Folder::with_key(LMS);
        folder.script(0, "mkdir old; cp k.* old");
        for round in 0..3 {
            assert_eq!(folder.next("k.key"), round);
            for _ in 0..2 {
                folder.script(0, restore);
                folder.refuses(SIGN, "gone backward");
                folder.refuses("split --key k.key --count 1 --out s", "gone backward");
            }
            assert_eq!(folder.json("inspect k.key")["needs_claim"], true);
            folder.ok("claim --key k.key --from 0");
        }
    }
}

#[test]
fn a_state_that_is_emptied_under_a_signer_is_refused_then_and_later() {
    let folder = Folder::with_key(LMS);
    folder.script(
        2,
        "mkfifo gate; cp k.key.state old; hbsig sign --key k.key --reserve 2 m gate &
         { : > k.key.state; echo message; } > gate; wait $!",
    );
    folder.script(0, "cp old k.key.state");
    folder.refuses(SIGN, "gone backward");
}

#[test]
fn of_two_copies_the_one_that_signs_first_goes_on() {
    let folder = Folder::with_key(LMS);
    folder.script(0, "mkdir copy; cp k.* copy");
    assert_eq!(folder.next("copy/k.key"), 0);
    folder.refuses(SIGN, "has reached index 1");
    folder.ok("claim --key k.key --from 0");
    folder.refuses("sign --key copy/k.key m", "is paired with another");
    assert_eq!(folder.next("k.key"), 1);
}

#[test]
fn on_another_machine_a_key_and_a_spare_wait_for_a_claim() {
    let folder = Folder::with_key(LMS);
    folder.ok("split --key k.key --count 10 --out spare");
    folder.lose_home();
    for key in ["k.key", "spare.key"] {
        folder.refuses(&format!("sign --key {key} m"), "does not know this key");
    }
    folder.script(0, "[ ! -e ~/.local ]");
    folder.fails(2, "claim --key k.key --from 22", "no unused index from 22 on");
    folder.ok("claim --key k.key --from 7");
    folder.ok("claim --key spare.key --from 0");
    assert_eq!(["k.key", "spare.key"].map(|key| folder.next(key)), [7, 22]);
}

#[test]
fn a_key_from_a_seed_goes_on_after_all_that_is_known_and_under_one_set() {
    let folder = Folder::new();
    folder.write("seed", "5a".repeat(40));
    let keygen = |set, out| format!("keygen --set {set} --seed-file seed --out {out}");
    assert!(folder.ok(&keygen(LMS, "k")).contains("hbsig claim --key k.key"));
    folder.ok(&keygen("LMS-SHA256_M24_H10_W2", "early"));
    folder.script(0, "[ ! -e ~/.local ]");
    folder.refuses(SIGN, "may have signed before");
    folder.ok("claim --key k.key --from 3");
    folder.ok("split --key k.key --count 10 --out spare");
    folder.ok("sign --key k.key m --journal j");

    folder.ok(&keygen(LMS, "again"));
    folder.refuses("sign --key again.key m", "may have signed before");
    folder.ok("claim --key again.key --from 0");
    assert_eq!(
        (folder.json("inspect again.key")["remaining"].as_u64(), folder.next("again.key")),
        (Some(18), 4)
    );
    folder.refuses(SIGN, "a copy of it has been used");
    folder.script(0, "rm again.key.state; hbsig claim --key again.key --from 0");

    folder.fails(2, "claim --key early.key --from 900", "in use as a key of LMS-SHA256_M24_H5_W2");
    folder.fails(2, &keygen("HSS-SHA256_M24_H5_W2+H5_W2", "late"), "in use as a key of");
    assert!(!folder.path("late.pub").exists());
}

#[test]
fn a_named_journal_is_remembered_and_may_move_but_not_be_doubled() {
    let folder = Folder::with_key(LMS);
    folder.script(
        0,
        "cp k.key.state before; hbsig sign --key k.key m --journal j; cp k.key.state after",
    );
    folder.script(0, "mkdir elsewhere; cd elsewhere; hbsig sign --key ../k.key ../m; [ $(wc -l < ../j/log.jsonl) = 2 ]");
    folder.script(0, "cp -a j double");
    for other in ["typo", "double"] {
        folder.refuses(&format!("{SIGN} --journal {other}"), "name that one, or none");
    }
    folder.script(0, "mv j moved");
    folder.refuses(SIGN, "not mounted");
    folder.refuses(&format!("{SIGN} --journal j"), "not mounted");
    folder.ok(&format!("{SIGN} --journal moved"));
    assert_eq!(folder.next("k.key"), 3);
    for old in ["before", "after"] {
        folder.script(0, &format!("cp {old} k.key.state"));
        for option in ["", "--journal typo", "--journal moved"] {
            folder.refuses(&format!("{SIGN} {option}"), "journal");
        }
    }
    assert!(!folder.path("typo").exists() && !folder.path("j").exists());
}

#[test]
fn a_journal_that_is_lost_damaged_or_old_is_refused() {
    let flip = |at| format!("printf X | dd of=$f bs=1 seek={at} conv=notrunc status=none");
    for harm in ["rm $f", ": > $f", "truncate -s 4096 $f", &flip(40), &flip(6000), "cp old $f"] {
        for (option, entries) in
            [("", "~/.local/state/hbsig/journal/keys"), ("--journal j", "j/keys")]
        {
            let folder = Folder::new();
            folder.script(
                0,
                &format!(
                    "hbsig keygen --set {LMS} --out k {option}; f=$(echo {entries}/*); cp $f old
                 hbsig {SIGN}; touch {entries}/.DS_Store; {harm}"
                ),
            );
            folder.refuses(SIGN, "the journal in");
            let is_old = folder.expect(2, SIGN).contains("\" has gone backward");
            assert_eq!(is_old, harm == "cp old $f", "{harm}");
            folder.ok("claim --key k.key --from 0");
            assert_eq!(folder.next("k.key"), 1, "{harm}");
        }
    }
}

#[test]
fn a_lost_state_is_made_again_only_from_its_journal() {
    let folder = Folder::with_key(LMS);
    folder.ok("split --key k.key --count 10 --out spare");
    assert_eq!(folder.next("spare.key"), 22);
    folder.script(0, "rm *.state");
    folder.refuses("sign --key spare.key m", "missing");
    folder.fails(2, "claim --key spare.key --from 99", "no unused index");
    folder.refuses("sign --key spare.key m", "may have signed before");
    for (key, next) in [("spare.key", 23), ("k.key", 0)] {
        folder.ok(&format!("claim --key {key} --from 0"));
        assert_eq!(folder.next(key), next);
    }
    folder.script(0, "rm k.key.state");
    folder.lose_home();
    folder.fails(2, "claim --key k.key --from 0", "no journal here knows");
    assert!(!folder.path("k.key.state").exists());
}

#[test]
fn a_copy_from_before_a_split_and_the_spare_never_share_a_journal() {
    let folder = Folder::with_key(LMS);
    folder.script(
        0,
        "mkdir old older; cp k.* old; cp k.* older; hbsig split --key k.key --count 10 --out spare",
    );
    folder.lose_home();
    folder.ok("claim --key spare.key --from 0");
    assert!(folder.ok("claim --key old/k.key --from 0").contains(" 22\n"));
    folder.lose_home();
    folder.ok("claim --key older/k.key --from 0");
    folder.fails(2, "claim --key spare.key --from 0", "another key file of this seed");
    folder.ok("claim --key k.key --from 0");
    folder.ok("claim --key spare.key --from 0");
}

#[test]
fn with_no_home_to_write_to_a_named_journal_will_do() {
    let folder = Folder::new();
    let homeless =
        |status, words: &str| folder.script(status, &format!("export HOME=$PWD/m; hbsig {words}"));
    homeless(2, &format!("keygen --set {LMS} --out k"));
    assert_eq!(folder.names("."), ["m"]);
    homeless(0, &format!("keygen --set {LMS} --out k --journal j"));
    homeless(0, &format!("{SIGN}; hbsig claim --key k.key --from 9; hbsig {SIGN}"));
}

#[test]
fn a_key_from_a_seed_remembers_its_journal_and_a_claim_asks_the_default_one_too() {
    let folder = Folder::new();
    folder.write("seed", "5a".repeat(40));
    folder.ok(&format!("keygen --set {LMS} --seed-file seed --out k --journal j"));
    folder.script(0, "mkdir far; cd far; hbsig claim --key ../k.key --from 0; test -f ../j/keys/*");
    folder.script(0, "cd ~/.local/state/hbsig/journal; rm -r keys; ln -s keys keys");
    folder.fails(2, "claim --key k.key --from 0", "symbolic links");
}

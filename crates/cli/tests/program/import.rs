//! Taking over other tools' LMS keys.

use crate::Folder;
use crate::foreign_keys::{ONE, SEED, bouncy_castle, hash_sigs, public, samples};

const IMPORT: &str = "import --secret old --public deployed --out k";

fn with(secret: &[u8], public: &[u8]) -> Folder {
    let folder = Folder::new();
    folder.write("old", secret);
    folder.write("deployed", public);
    folder
}

#[test]
fn each_tools_key_signs_under_its_old_public_key_from_a_safe_index() {
    for (secret, deployed, unused) in samples() {
        let folder = with(&secret, &deployed);
        for words in ["sign -k old m", "inspect old"] {
            folder.fails(2, words, "hbsig import");
        }
        assert_eq!(folder.ok(IMPORT).contains("may be able to forge"), secret.len() == 60);
        assert!(!folder.path("old").exists() && folder.read("old.retired") == secret);
        folder.refuses("sign -k k.key m", "may have signed before");
        folder.ok("claim -k k.key --from 0");
        assert_eq!(folder.json("inspect k.key")["remaining"], unused.end - unused.start);
        assert_eq!(folder.next("k.key"), unused.start);
        folder.ok("verify --pub deployed m");
    }
}

#[test]
fn a_key_that_cannot_be_taken_over_gets_its_cause_and_no_file_changes() {
    let (good, deployed) = (hash_sigs(3, &[0x53], SEED), public(ONE, SEED));
    let mut other = good.clone();
    other[20] ^= 1;
    for (secret, setup, cause) in [
        (good[..60].to_vec(), "", "cut short"),
        (bouncy_castle(0, 1024, true)[..150].to_vec(), "", "cut short"),
        ([&good[..], &[0]].concat(), "", "cut short"),
        (hash_sigs(3, &[], SEED), "", "not a whole"),
        ([&[1], &good[1..]].concat(), "", "not a whole"),
        ([&good[..], &[0; 61]].concat(), "", "not a whole"),
        // These have a type past the last, and types of two hashes.
        ([&[0, 0, 0, 25, 0, 0, 0, 17], &SEED[..], &[0; 4]].concat(), "", "not a whole"),
        ([&[0, 0, 0, 5, 0, 0, 0, 11], &SEED[..], &[0; 4]].concat(), "", "not a whole"),
        (b"some text".to_vec(), "", "not a whole"),
        (hash_sigs(32, &[0x53], SEED), "", "spent"),
        (vec![0xff; 64], "", "spent"),
        (bouncy_castle(0, 35, true), "", "spent"),
        (other, "", "not the one of that public key"),
        (hash_sigs(3, &[0x53; 2], SEED), "", "not the one of that public key"),
        // A tree of this height would take an hour to build.
        (hash_sigs(3, &[0x94], SEED), "", "not the one of that public key"),
        (good[..48].to_vec(), "", "method 1"),
        (good.clone(), "ln old link", "hard links"),
        (good.clone(), "touch old.retired", "exists already"),
        (good.clone(), "touch k.pub", "exists already"),
        (
            good.clone(),
            "tail -c 48 old | od -An -tx1 > seed; hbsig keygen -s LMS-SHA256_M32_H5_W1 --seed-file seed -o s; hbsig claim -k s.key --from 0",
            "in use as",
        ),
    ] {
        let folder = with(&secret, &deployed);
        folder.script(0, setup);
        let before = folder.names(".");
        folder.fails(2, IMPORT, cause);
        assert!(folder.names(".") == before && folder.read("old") == secret, "{cause}");
    }
}

#[test]
#[ignore = "needs HBSIG_FOREIGN_KEYS, a folder of other tools' keys with a cases.tsv"]
fn real_keys_are_taken_over() {
    let samples = std::path::PathBuf::from(std::env::var_os("HBSIG_FOREIGN_KEYS").unwrap());
    let cases = std::fs::read_to_string(samples.join("cases.tsv")).unwrap();
    for case in cases.lines().skip(1) {
        let [name, set, first] = Vec::from_iter(case.split('\t'))[..] else { panic!("{case}") };
        let read = |file| std::fs::read(samples.join(name).join(file)).unwrap();
        let folder = with(&read("key.prv"), &read("key.pub"));
        if first == "refused" {
            folder.fails(2, IMPORT, "cannot be taken over");
            continue;
        }
        folder.ok(IMPORT);
        folder.ok("claim -k k.key --from 0");
        assert_eq!(folder.json("inspect k.key")["set"], set);
        assert_eq!(folder.next("k.key").to_string(), first, "{name}");
        folder.write("last", read("last"));
        folder.write("last.sig", read("last.sig"));
        // The one tool that does not count has used that index, and verifying both shows it.
        folder.expect(name.starts_with("spsdk").into(), "verify --pub deployed m last");
    }
    assert!(cases.lines().count() > 1);
}

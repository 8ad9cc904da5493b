//! LMS and HSS through every command.

use crate::Folder;

const ONE: &str = "LMS-SHA256_M24_H5_W4";
const STACK: &str = "HSS-SHAKE_M32_H5_W2+H5_W4";

#[test]
fn a_stack_signs_across_its_trees_and_is_split() {
    let folder = Folder::with_key(&STACK.to_lowercase());
    let key = folder.json("inspect k.key");
    assert_eq!((key["set"].as_str(), key["remaining"].as_u64()), (Some(STACK), Some(1024)));
    let public = folder.json("inspect k.pub");
    assert_eq!(public["set"], "HSS-SHAKE_M32_H5_W2_L2");
    assert_eq!(public["fingerprint"], key["fingerprint"]);

    folder.script(0, "mkdir d; for i in $(seq 100 133); do echo $i > d/$i; done; hbsig sign -k k.key --journal j d/*");
    let verdicts = folder.script(0, "hbsig verify -p k.pub --json d/* >&2");
    let verdicts: Vec<serde_json::Value> = serde_json::from_str(&verdicts).unwrap();
    assert!(verdicts.iter().map(|verdict| verdict["index"].as_u64()).eq((0..34).map(Some)));
    let signature = folder.json("inspect d/133.sig");
    assert_eq!(
        (signature["sets"][0].as_str(), signature["index"].as_u64()),
        (Some(STACK), Some(33))
    );

    folder.script(0, "cp k.key.state old; hbsig split -k k.key -n 100 -o spare; hbsig sign -k spare.key --journal j m");
    assert_eq!(folder.json("verify -p k.pub m")[0]["index"], 924);
    folder.script(0, "hbsig sign -k k.key --journal j m; cp old k.key.state");
    folder.fails(2, "sign -k k.key --journal j m", "has reached index 35");
}

#[test]
fn the_last_index_signs_and_then_none() {
    let folder = Folder::with_key(ONE);
    folder.script(0, "for i in $(seq 32); do hbsig sign -k k.key m; done");
    assert_eq!(folder.json("verify -p k.pub m")[0]["index"], 31);
    folder.expect(2, "sign -k k.key m");
}

#[test]
fn every_form_of_a_key_and_of_a_signature_is_read() {
    let folder = Folder::with_key(ONE);
    folder.ok("sign -k k.key m");
    folder.ok("sign -k k.key m --bare --out bare.bin");
    folder.ok("sign -k k.key m --bare --out bare.bin");
    assert_eq!(folder.read("bare.bin").len() + 4, folder.read("m.sig").len());
    assert_eq!(folder.json("inspect bare.bin")["index"], 2);
    for form in ["der", "raw", "bare"] {
        folder.ok(&format!("export -p k.pub --format {form} --out {form}"));
    }
    let (raw, oid) = (folder.read("raw"), "060b2a864886f70d0109100311");
    let der = |start: String| [&hex::decode(start).unwrap()[..], &raw].concat();
    assert_eq!(folder.read("der"), der(format!("3046300d{oid}033500")));
    assert_eq!(folder.read("bare"), raw[4..]);
    folder.write("wrapped", der(format!("3048300d{oid}0337000434")));
    folder.write("null", der(format!("3048300f{oid}0500033500")));
    folder.ok(&format!("import --set {ONE} --public bare --out again"));
    for key in ["k.pub", "der", "raw", "bare", "wrapped", "null", "again.pub"] {
        folder.ok(&format!("verify -p {key} m"));
        folder.ok(&format!("verify -p {key} m --sig bare.bin"));
        assert_eq!(folder.ok(&format!("export -p {key}")).as_bytes(), folder.read("k.pub"));
    }
    folder.fails(2, "import --set LMS-SHA256_M24_H5_W8 --public raw --out other", ONE);
    folder.fails(2, &format!("import --set {ONE} --secret raw --out other"), "stateful");
    folder.fails(2, "sign -k k.key m --out raw", "never overwritten");

    folder.ok(&format!("keygen --set {STACK} --out stack"));
    folder.fails(2, "sign -k stack.key m --bare", "not one LMS tree");
    folder.fails(2, "export -p stack.pub --format bare --out none", "no bare form");
    folder.fails(1, "verify -p stack.pub m", ONE);
}

#[test]
fn no_field_of_a_signature_is_believed() {
    let folder = Folder::with_key(STACK);
    folder.ok("sign -k k.key m");
    let good = folder.read("m.sig");
    // The count of levels, q, the two types of the top tree, and those in the lower key.
    for at in [0, 4, 8, 4296, 4460, 4464] {
        folder.write("m.sig", [&good[..at], &[0xff; 4], &good[at + 4..]].concat());
        folder.fails(1, "verify -p k.pub m", "not valid");
    }
}

#[test]
fn a_name_gets_the_rule_that_it_breaks() {
    let folder = Folder::new();
    for (name, rule) in [
        ("LMS-SHA256_M32_H11_W4", "5, 10, 15, 20 or 25"),
        ("LMS-SHA256_M32_H10_W3", "1, 2, 4 or 8"),
        ("HSS-SHA512_M32_H5_W4+H5_W4", "the hash is"),
        ("HSS-SHA256_M32_H5", "one tree is named"),
        ("HSS-SHA256_M32_H5_W4_L9", "1 to 8 levels"),
        ("HSS-SHA256_M32_H5_W4_L2", "makes no keys"),
        ("HSS-SHA256_M32_H25_W1+H25_W1+H15_W1", "at most 60"),
    ] {
        folder.fails(2, &format!("keygen --set {name} --out k"), rule);
    }
    assert_eq!(folder.names(""), ["m"]);
    // However it is typed, a set has one name, so two names never share a seed or a state.
    for (typed, name) in [
        ("HSS-SHA256_M32_H5_W4", "LMS-SHA256_M32_H5_W4"),
        ("LMS-SHA256_M32_H05_W4+H5_W4", "HSS-SHA256_M32_H5_W4+H5_W4"),
    ] {
        assert_eq!(folder.json(&format!("list {typed}"))[0]["set"], name);
    }
}

#[test]
fn the_list_folds_the_sets_of_each_hash_unless_they_are_asked_for() {
    let folder = Folder::new();
    let rows = |words| folder.ok(words).lines().filter(|line| line.starts_with("LMS-")).count();
    assert_eq!([rows("list"), rows("list lms"), rows("list LMS-SHAKE_M24_H*_W*")], [4, 80, 20]);
    assert_eq!(folder.json("list lms").as_array().unwrap().len(), 80);
    assert_eq!(folder.json(&format!("list {STACK}"))[0]["signature_bytes"], 6868);
    folder.fails(2, "list hss", "HSS-SHA256_M32_H10_W4+H5_W8");
}

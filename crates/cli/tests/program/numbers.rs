//! Stateless sets for few signatures: those of SP 800-230, and those with their own numbers.

use crate::Folder;

/// Its one tree is tall enough to be kept as those of SP 800-230 are.
const TALL: &str = "SLH-DSA-SHA2-128-24:h=13,d=1,a=12,k=14,lgw=2,q=13";

#[test]
fn a_set_is_named_by_the_numbers_that_differ() {
    let folder = Folder::new();
    let name = "Ascon-Sign-128f-simple:h=12,d=4,a=10,k=20,lgw=4,q=12";
    folder.warns(
        "keygen --set ascon-sign-128f-simple:q=12,K=20,a=10,d=4,h=12 --out k",
        "2^12 signatures",
    );
    let key = folder.json("inspect k.pub");
    assert_eq!([&key["set"], &key["standing"]], [name, "our own"]);
    assert_eq!([&key["strength_bits"], &key["signature_limit"]], [128, 4096]);
    folder.script(0, "hbsig sign -k k.key m; hbsig verify -p k.pub m; hbsig sign -k k.key -l L m; hbsig verify -p k.pub -l L");
    assert_eq!(folder.read("m.sig").len(), 16 * (1 + 20 * 11 + 12 + 4 * 35));
    folder.fails(2, "export -p k.pub --format der --out der", "no standard DER");
}

#[test]
fn numbers_out_of_range_or_beyond_reach_are_refused_at_once() {
    let folder = Folder::new();
    for (numbers, rule) in [
        ("", "after the colon"),
        ("n=32", "after the colon"),
        ("h=20,h=20", "given once"),
        ("h=-1", "whole"),
        ("h=20", "divides"),
        ("d=0", "divides"),
        ("h=31,d=1", "1 to 30"),
        ("h=80,d=8", "at most 64"),
        ("a=26", "1 to 25"),
        ("k=65", "2 to 64"),
        ("lgw=9", "2 to 8"),
        ("a=20,k=60", "96 bytes"),
        ("q=65", "q is at most 64"),
        ("h=7", "too weak"),
    ] {
        folder.fails(2, &format!("keygen --set SLH-DSA-SHA2-128s:{numbers} --out k"), rule);
    }
    let said = folder.expect(2, "keygen --set SLH-DSA-SHA2-128s:h=60,d=2,q=60 --out k");
    assert!(said.contains("603443 million hashes") && said.contains("the limit is 2^36"), "{said}");
    folder.fails(2, "list SLH-DSA-SHA2-128s:a=26 --json", "1 to 25");
    folder.fails(2, "list XMSS-SHA2_10_256:h=12", "only the name of a SPHINCS+");
    assert_eq!(folder.names(""), ["m"]);
}

#[test]
fn a_weak_set_needs_consent_from_signer_and_verifier() {
    let (folder, weak) = (Folder::new(), "SLH-DSA-SHA2-128f:h=21,d=7,a=12,k=14,q=31");
    assert_eq!(folder.json(&format!("list {weak}"))[0]["strength_bits"], 30);
    assert!(
        folder.ok(&format!("keygen --set {weak} --out k --allow-insecure")).contains("too small")
    );
    for words in ["sign -k k.key m", "verify -p k.pub m"] {
        folder.fails(2, words, "--allow-insecure");
        folder.ok(&format!("{words} --allow-insecure"));
    }
}

#[test]
fn a_tall_tree_is_built_once_and_again_only_without_its_cache() {
    let folder = Folder::with_key(TALL);
    let (cache, sign) = (folder.read("k.key.cache"), "sign -k k.key m --deterministic");
    assert!(folder.warnings(sign).is_empty());
    let signature = folder.read("m.sig");
    for damage in [
        "rm k.key.cache",
        "printf x | dd of=k.key.cache bs=1 seek=99 conv=notrunc; echo >> k.key.cache",
    ] {
        folder.script(0, damage);
        folder.warns(sign, "no valid cache");
        assert!(folder.read("m.sig") == signature && folder.read("k.key.cache") == cache);
    }
    assert!(folder.script(0, "K=$(cat k.key) hbsig sign --key-env K m").contains("no valid cache"));
    folder.ok("verify -p k.pub m");
}

#[test]
fn the_draft_sets_say_what_they_are() {
    let sets = Folder::new().json("list SLH-DSA-SHA*-24");
    let sizes = sets.as_array().unwrap().iter().map(|set| {
        assert_eq!(set["standing"], "a draft standard");
        assert_eq!(set["signature_limit"], 1 << 24);
        assert!(set["warning"].as_str().unwrap().contains("2^24"));
        set["signature_bytes"].as_u64().unwrap()
    });
    assert!(sizes.eq([3856, 7752, 14944].repeat(2)));
}

//! Taking over other tools' LMS keys. The samples are made here, from each tool's layout.

use hbsig::{Encoding, SecretKey, Settings};
use sha2::{Digest, Sha256};

use crate::Folder;

const ONE: &str = "LMS-SHA256_M32_H5_W4";
const TWO: &str = "HSS-SHA256_M32_H5_W4+H5_W2";
const IMPORT: &str = "import --secret old --public deployed --out k";
/// `SEED ‖ I`.
const SEED: &[u8; 48] = b"the seed of the top tree, and then an identifier";

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn public(set: &str, seed: &[u8]) -> Vec<u8> {
    let key = SecretKey::from_seed(&set.parse().unwrap(), seed, &Settings::new()).unwrap();
    key.public_key().unwrap().encode(Encoding::Raw).unwrap()
}

fn hash_sigs(count: u32, types: &[u8], seed: &[u8]) -> Vec<u8> {
    [&words(&[0, count])[..], types, &[0xff; 8][types.len()..], seed].concat()
}

fn tree(ots: u32, next: u32) -> Vec<u8> {
    [&words(&[5, ots])[..], SEED, &words(&[next])].concat()
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let length = (body.len() as u16).to_be_bytes();
    let head = match body.len() {
        ..128 => vec![tag, length[1]],
        128..256 => vec![tag, 0x81, length[1]],
        _ => vec![tag, 0x82, length[0], length[1]],
    };
    [head, body].concat()
}

fn pkcs8(oid: &str, key: &[u8]) -> Vec<u8> {
    der(0x30, &[&[2, 1, 0], &der(0x30, &[&der(6, &[&hex::decode(oid).unwrap()])]), &der(4, &[key])])
}

/// At index 35 of two levels, with a limit. Its lower tree is derived as ours are, or is not.
fn bouncy_castle(version: u32, limit: u32, is_derived: bool) -> Vec<u8> {
    let id = Sha256::digest(
        [&SEED[32..], &words(&[is_derived.into()]), &[0xff; 3], &SEED[..32]].concat(),
    );
    let tree = |ots, id: &[u8], next| {
        let nodes = if version == 1 { [words(&[2]), vec![9; 64]].concat() } else { Vec::new() };
        [&words(&[0, 5, ots])[..], id, &words(&[next, 32, 32]), &SEED[..32], &nodes].concat()
    };
    let body = [
        words(&[2, version, 2, 0, 35, 0, limit]),
        vec![0],
        tree(3, &SEED[32..], 2),
        tree(2, &id[..16], 3),
    ];
    pkcs8("2a864886f70d0109100311", &der(4, &[&body.concat()]))
}

fn with(secret: &[u8], public: &[u8]) -> Folder {
    let folder = Folder::new();
    folder.write("old", secret);
    folder.write("deployed", public);
    folder
}

#[test]
fn each_tools_key_signs_under_its_old_public_key_from_a_safe_index() {
    let [one, two] = [ONE, TWO].map(|set| public(set, SEED));
    let derive =
        |what, from: &[u8]| Sha256::digest([&[0; 20][..], &[0xfe, 0xfe, what], from].concat());
    let master = derive(0, &SEED[..32]);
    let of_master = public(ONE, &[&derive(1, &master)[..], &derive(2, &master)[..16]].concat());
    let short = public("HSS-SHAKE_M24_H5_W8+H5_W8", &SEED[..40]);
    let single =
        [&words(&[1, 0, 5, 3])[..], &SEED[32..], &words(&[3, 20, 32]), &SEED[..32]].concat();
    for (secret, deployed, unused) in [
        (hash_sigs(35, &[0x53, 0x52], SEED), &two, 35..1024),
        (hash_sigs(3, &[0x53], &SEED[..32]), &of_master, 3..32),
        ([hash_sigs(3, &[0x53], SEED), one.clone()].concat(), &one, 3..32),
        (hash_sigs(7, &[0x50; 2], &SEED[..40]), &short, 7..1024),
        (
            [words(&[2, 0x11111111, 60]), tree(3, 1), words(&[4, 0, 60]), tree(2, 3)].concat(),
            &two,
            32..1024,
        ),
        ([words(&[1, 29]), tree(3, 3)].concat(), &one, 3..32),
        (tree(3, 0), &one[4..].to_vec(), 0..32),
        (pkcs8("2a864886f70d0109100311", &der(4, &[&single])), &one, 3..20),
        (bouncy_castle(0, 1024, true), &two, 35..1024),
        (bouncy_castle(1, 100, true), &two, 35..100),
        (bouncy_castle(1, 1024, false), &two, 64..1024),
        (
            pkcs8("2b0601040181c52a010d", &[&words(&[2, 0, 35, 5, 3, 5, 2])[..], SEED].concat()),
            &two,
            35..1024,
        ),
    ] {
        let folder = with(&secret, deployed);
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
        (hash_sigs(32, &[0x53], SEED), "", "spent"),
        (vec![0xff; 64], "", "spent"),
        (bouncy_castle(0, 35, true), "", "spent"),
        (other, "", "not the one of that public key"),
        (hash_sigs(3, &[0x53; 2], SEED), "", "not the one of that public key"),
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

//! `search`, the counts of `list`, and the charts.

use hbsig::{Search, SecretKey, Set, Settings};
use serde_json::Value;

use crate::Folder;

fn costs(set: &Set) -> [u64; 3] {
    let calls = set.hash_calls().unwrap();
    [set.signature_bytes() as u64, calls.sign, calls.verify]
}

/// A limit on signing keeps every set within the range that is enumerated.
#[test]
fn the_search_agrees_with_plain_enumeration() {
    let (base, mut search): (Set, _) = ("SLH-DSA-SHA2-128s".parse().unwrap(), Search::new(2));
    (search.bits, search.max_sign_hashes) = (Some(100), Some(9000));
    let mut all = Vec::new();
    for (h, d) in
        (1..=16usize).flat_map(|h| (1..=h).map(move |d| (h, d))).filter(|(h, d)| h % d == 0)
    {
        for (a, k, lgw) in
            (1..=10).flat_map(|a| (2..=64).flat_map(move |k| (2..=8).map(move |w| (a, k, w))))
        {
            let numbers = hbs_core::sphincs::Parameters { h_prime: h / d, d, a, k, lg_w: lgw };
            if numbers.hash_calls(16).sign <= 9000 && numbers.forgery_bits(2) >= 100 {
                all.push(costs(
                    &format!("{base}:h={h},d={d},a={a},k={k},lgw={lgw},q=2").parse().unwrap(),
                ));
            }
        }
    }
    let beats =
        |one: &[u64; 3], other: &[u64; 3]| one != other && (0..3).all(|i| one[i] <= other[i]);
    let mut best = all.clone();
    best.retain(|set| !all.iter().any(|other| beats(other, set)));
    best.sort();
    best.dedup();
    assert!(best.len() > 10, "{best:?}");
    assert_eq!(Vec::from_iter(base.search(&search).unwrap().iter().map(costs)), best);
}

#[test]
fn at_the_costs_of_the_draft_its_sizes_are_found() {
    for draft in Set::all().filter(|set| set.name().ends_with("-24")) {
        let ([bytes, sign, verify], mut search) = (costs(&draft), Search::new(24));
        (search.max_sign_hashes, search.max_verify_hashes) = (Some(sign), Some(verify));
        let smallest = &draft.search(&search).unwrap()[0];
        assert!(costs(smallest)[0] <= bytes && smallest.strength() == draft.strength(), "{draft}");
    }
}

#[test]
fn the_stated_size_of_a_secret_key_is_its_size() {
    for name in [
        "Ascon-Sign-192f-simple",
        "LMS-SHA256_M24_H5_W1",
        "XMSSMT-SHA2_20/4_192",
        "HBSS-SHA256-m16",
        "HBSS-Merkle-SHA256-m16",
    ] {
        let key = SecretKey::generate(&name.parse().unwrap(), &Settings::new()).unwrap();
        assert_eq!(key.set().secret_key_bytes(), key.as_bytes().len(), "{name}");
    }
}

#[test]
fn a_row_names_a_set_that_signs() {
    let folder = Folder::new();
    let said = folder.shell(
        "hbsig search ascon-sign-128f-simple --q 10 --max-sign-hashes 50k --json --svg s.svg",
    );
    let rows: Vec<Value> = serde_json::from_slice(&said.stdout).unwrap();
    assert!(rows.is_sorted_by_key(|row| row["signature_bytes"].as_u64()));
    assert!(
        rows.iter()
            .all(|row| row["sign_hashes"].as_u64() <= Some(50_000) && row["strength_bits"] == 128)
    );
    folder.script(
        0,
        &format!(
            "hbsig keygen --set {} --out k; hbsig sign -k k.key m; hbsig verify -p k.pub m
        test $(wc -c < m.sig) = {}; grep -q Ascon-Sign-128f-simple s.svg
        hbsig speed SLH-DSA-SHA2-128f --svg s.svg; grep -q SLH-DSA-SHA2-128f s.svg",
            rows[0]["set"], rows[0]["signature_bytes"]
        ),
    );
    for (arguments, cause) in [
        ("XMSS-SHA2_10_256 --q 10", "not of SPHINCS+"),
        ("SLH-DSA-SHA2-128s --q 1000000", "logarithm"),
        ("SLH-DSA-SHA2-128s --q 20 --bits 192", "over 128 bits"),
        ("SLH-DSA-SHA2-128s --q 20 --bits 64", "--allow-insecure"),
        ("SLH-DSA-SHA2-128s --q 20 --max-signature-bytes 100", "within these limits"),
        ("SLH-DSA-SHA2-128s --q 20 --svg k.key", "never overwritten"),
    ] {
        folder.fails(2, &format!("search {arguments}"), cause);
    }
}

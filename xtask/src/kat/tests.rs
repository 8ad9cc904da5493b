//! The readers of others' forms, on files that are made here: right answers pass, and all else fails.

use hbsig::store::hazmat::MemoryStore;
use hbsig::{Encoding, Options, PreHash, SecretKey, Settings};
use serde_json::{Value, json};

/// The failures of a file, after checking that it had `cases` in all.
fn failures(name: &str, contents: &str, set: Option<&str>, cases: usize) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    let set = set.map(|set| set.parse().unwrap());
    let outcomes = super::check_file(&path, set.as_ref(), true).unwrap_or_else(|e| vec![Err(e)]);
    assert_eq!(outcomes.len(), cases);
    outcomes.into_iter().filter_map(Result::err).map(|error| format!("{error:#}\n")).collect()
}

fn acvp(algorithm: &str, mode: &str, mut group: Value, test: &Value) -> String {
    group["tests"] = json!([test]);
    let file = json!([{ "acvVersion": "1.0" }, { "algorithm": algorithm, "mode": mode, "testGroups": [group] }]);
    failures("a.json", &file.to_string(), None, 1)
}

fn changed(test: &Value, name: &str, value: impl Into<Value>) -> Value {
    let mut test = test.clone();
    test[name] = value.into();
    test
}

#[test]
fn an_rsp_file_is_checked_as_people_save_it() {
    let set = "Ascon-Sign-128f-simple";
    let good = crate::rsp::tests::first_case(set);
    let saved = format!("\u{feff}# Ascon\n\n{}\n", good.to_lowercase()).replace('\n', "\r\n");
    assert_eq!(failures("a.RSP", &saved, Some(set), 1), "");
    for (contents, set, reason) in [
        (good.clone(), None, "--set"),
        (good.clone(), Some("SLH-DSA-SHA2-128f"), "wrong public key"),
        (good.clone(), Some("XMSS-SHA2_10_256"), "stateful"),
        (good.replace("sk = 7C", "sk = 7D"), Some(set), "wrong secret key"),
        (good.replace("msg = D8", "msg = D9"), Some(set), "does not end with"),
        (good.replace("\nmlen = 33", "\nmlen = 34"), Some(set), "`mlen` is not 33"),
        (good[..good.find("smlen").unwrap()].into(), Some(set), "no `sm`"),
        ("# nothing\n".into(), Some(set), "no cases"),
    ] {
        assert!(failures("a.rsp", &contents, set, 1).contains(reason), "{reason}");
    }
}

#[test]
fn every_interface_of_slh_dsa_is_checked() {
    let name = "SLH-DSA-SHA2-128f";
    let key = SecretKey::from_seed(&name.parse().unwrap(), &[7; 48], &Settings::new()).unwrap();
    let [sk, pk] =
        [key.as_bytes(), key.public_key().unwrap().as_bytes().unwrap()].map(hex::encode_upper);
    let part = "07".repeat(16);
    let keygen = json!({ "skSeed": part, "skPrf": part, "pkSeed": part, "sk": sk, "pk": pk });
    let group = json!({ "parameterSet": name });
    assert_eq!(acvp("SLH-DSA", "keyGen", group.clone(), &keygen), "");
    assert!(
        acvp("SLH-DSA", "keyGen", group.clone(), &changed(&keygen, "sk", &*pk)).contains("wrong")
    );
    assert!(acvp("ML-DSA", "keyGen", group, &keygen).contains("ML-DSA"));

    let (signer, plain) = (key.into_signer().unwrap(), Options::new().deterministic());
    let digest = hbsig::prehash(PreHash::Shake128, b"m").unwrap();
    for (interface, prehash, message, options) in [
        ("internal", "none", &b"m"[..], plain.unframed()),
        ("external", "pure", b"m", plain.context(b"c")),
        ("external", "preHash", &digest, plain.context(b"c").prehashed(PreHash::Shake128)),
    ] {
        let group = json!({
            "parameterSet": name, "signatureInterface": interface, "preHash": prehash, "deterministic": true,
        });
        let signature = hex::encode(signer.sign(message, &options).unwrap());
        let test = json!({
            "sk": sk, "pk": pk, "message": "6D", "context": "63", "hashAlg": "SHAKE-128",
            "signature": signature, "testPassed": true,
        });
        let check = |mode, test: &Value| acvp("SLH-DSA", mode, group.clone(), test);
        assert_eq!(check("sigGen", &test) + &check("sigVer", &test), "");
        let short = changed(&test, "signature", &signature[2..]);
        assert!(check("sigGen", &short).contains("wrong signature"));
        assert!(check("sigVer", &short).contains("answered false"));
        assert_eq!(check("sigVer", &changed(&short, "testPassed", false)), "");
        assert!(check("sigVer", &changed(&test, "testPassed", ())).contains("no `testPassed`"));
        let hedged = changed(&test, "deterministic", false);
        assert!(check("sigGen", &hedged).contains("no `additionalRandomness`"));
    }
}

#[test]
fn the_bare_forms_of_lms_are_checked() {
    let set = "LMS-SHAKE_M24_H5_W2".parse().unwrap();
    let key = SecretKey::from_seed(&set, &[7; 40], &Settings::new()).unwrap();
    let public = hex::encode(key.public_key().unwrap().encode(Encoding::Bare).unwrap());
    let signer = key.into_signer_with(MemoryStore::new(3..4)).unwrap();
    let signature = hex::encode(&signer.sign(b"m", &Options::new()).unwrap()[4..]);
    let group = json!({ "lmsMode": "LMS_SHAKE_M24_H5", "lmOtsMode": "LMOTS_SHAKE_N24_W2" });
    let test = json!({
        "seed": "07".repeat(24), "i": "07".repeat(16), "publicKey": public,
        "message": "6d", "signature": signature, "testPassed": true,
    });
    for (mode, field) in [("keyGen", "publicKey"), ("sigGen", "message"), ("sigVer", "message")] {
        assert_eq!(acvp("LMS", mode, group.clone(), &test), "");
        assert_ne!(acvp("LMS", mode, group.clone(), &changed(&test, field, "00")), "");
    }
    let mixed = changed(&group, "lmOtsMode", "LMOTS_SHA256_N24_W2");
    assert!(acvp("LMS", "sigVer", mixed, &test).contains("another hash"));
}

//! Encrypted secret keys, and the cost that a file may ask for.

use hbsig::{Error, SecretKey, Settings};
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::{Encode, asn1::OctetStringRef};
use pkcs8::pkcs5::{pbes2::Parameters, scrypt};

use crate::Fixture;
use crate::formats::{SETS, key, pem, tlv};

fn with(passphrase: &str) -> Settings {
    Settings::new().passphrase(passphrase.as_bytes())
}

#[test]
fn only_the_right_passphrase_opens_a_key() {
    for key in [SETS[0], SETS[3]].map(|name| key(name, &with("right"))) {
        let pem = key.to_pem().unwrap();
        let read = |settings| SecretKey::decode(pem.as_bytes(), &settings);
        assert_eq!(read(with("right")).unwrap().as_bytes(), key.as_bytes());
        assert!(matches!(read(with("wrong")), Err(Error::WrongPassphrase)));
        assert!(matches!(read(Settings::new()), Err(Error::PassphraseNeeded)));
    }
}

#[test]
fn scrypt_opens_a_key_and_valid_padding_alone_does_not() {
    let open = |label: &str, plain: &[u8]| {
        let cost = scrypt::Params::new(4, 2, 3).unwrap();
        let scheme = Parameters::generate_scrypt_aes256cbc(cost, &[0; 16], [0; 16]).unwrap();
        let sealed = scheme.encrypt("p", plain).unwrap();
        let info = EncryptedPrivateKeyInfoRef {
            encryption_algorithm: scheme.into(),
            encrypted_data: OctetStringRef::new(&sealed).unwrap(),
        };
        let label = label.replace("PRIVATE", "ENCRYPTED PRIVATE");
        SecretKey::decode(pem(&label, &info.to_der().unwrap()).as_bytes(), &with("p"))
    };
    for key in [SETS[0], SETS[3]].map(|name| key(name, &Settings::new())) {
        let file = key.to_pem().unwrap();
        let (label, plain) = pem_rfc7468::decode_vec(file.as_bytes()).unwrap();
        assert_eq!(open(label, &plain).unwrap().as_bytes(), key.as_bytes());
        assert!(matches!(open(label, &[0xc5; 99]), Err(Error::WrongPassphrase)));
    }
}

#[test]
fn a_passphrase_changes_again_unless_another_key_has_taken_the_name() {
    let folder = Fixture::new();
    let mut file = folder.open("a.key");
    assert!(matches!(file.change_passphrase(Some(b"")), Err(Error::File { .. })));
    file.change_passphrase(Some(b"one")).unwrap();
    file.change_passphrase(None).unwrap();
    assert_eq!(folder.sign("a.key").unwrap(), 0);

    // A spare has the same secret, and another share.
    file.split(9, folder.path("spare")).unwrap();
    let another = key(SETS[0], &Settings::new()).to_pem().unwrap();
    for contents in [&std::fs::read(folder.path("spare.key")).unwrap(), another.as_bytes()] {
        std::fs::write(folder.path("a.key"), contents).unwrap();
        assert!(file.change_passphrase(None).unwrap_err().to_string().contains("has changed"));
        assert_eq!(std::fs::read(folder.path("a.key")).unwrap(), contents);
    }
}

/// The cost is judged before the passphrase is asked for, so none of it is paid here.
#[test]
fn a_cost_past_the_limits_is_refused_before_any_work() {
    let oid = |text| tlv(6, &[&hex::decode(text).unwrap()]);
    let accepted = |kdf, numbers: &[u32]| {
        let salt = tlv(4, &[&[0; 16]]);
        let numbers: Vec<_> = numbers.iter().flat_map(|number| number.to_der().unwrap()).collect();
        let kdf = tlv(0x30, &[&oid(kdf), &tlv(0x30, &[&salt, &numbers])]);
        let pbes2 = tlv(0x30, &[&kdf, &tlv(0x30, &[&oid("60864801650304012a"), &salt])]);
        let der = tlv(0x30, &[&tlv(0x30, &[&oid("2a864886f70d01050d"), &pbes2]), &salt]);
        let error = SecretKey::decode(&der, &Settings::new()).unwrap_err();
        let accepted = matches!(error, Error::PassphraseNeeded);
        assert!(accepted || error.to_string().contains("limits"), "{error}");
        accepted
    };
    let rounds = [0, 1, 10_000_000, 10_000_001];
    assert_eq!(rounds.map(|r| accepted("2a864886f70d01050c", &[r])), [false, true, true, false]);
    let scrypt = |n_r_p: [u32; 3]| accepted("2b06010401da47040b", &n_r_p);
    assert!(scrypt([2, 1, 1]) && scrypt([1 << 15, 8, 4]));
    let refused =
        [[1, 1, 1], [2, 0, 1], [2, 1, 0], [1 << 16, 8, 4], [1 << 15, 9, 4], [1 << 15, 8, 5]];
    assert_eq!(refused.map(scrypt), [false; 6]);
}

#[test]
fn an_unknown_cipher_comes_with_a_remedy() {
    let der = tlv(0x30, &[&tlv(0x30, &[&[6, 3, 0x2a, 3, 4]]), &tlv(4, &[&[0; 16]])]);
    let error = SecretKey::decode(&der, &Settings::new()).unwrap_err();
    assert!(error.to_string().contains("openssl pkcs8 -topk8"), "{error}");
}

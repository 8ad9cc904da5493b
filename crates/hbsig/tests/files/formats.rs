//! Key files as people save them, and as they damage them.

use hbsig::files::{Kind, identify};
use hbsig::{Encoding, Error, Options, PreHash, PublicKey, SecretKey, Set, Settings};

pub const SETS: [&str; 4] = [
    "SLH-DSA-SHAKE-128f",
    "Ascon-Sign-128f-simple",
    "XMSSMT-SHA2_20/4_256",
    "K-XMSSMT-LSH_20/4_256",
];

pub fn key(name: &str, settings: &Settings) -> SecretKey {
    let set: Set = name.parse().unwrap();
    SecretKey::from_seed(&set, &vec![9; set.seed_bytes()], settings).unwrap()
}

/// A DER value of less than 256 bytes.
pub fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let len = u8::try_from(parts.concat().len()).unwrap();
    let head = if len < 128 { vec![tag, len] } else { vec![tag, 0x81, len] };
    [head, parts.concat()].concat()
}

pub fn pem(label: &str, der: &[u8]) -> String {
    pem_rfc7468::encode_string(label, pem_rfc7468::LineEnding::LF, der).unwrap()
}

fn as_people_save(pem: &str) -> Vec<Vec<u8>> {
    let texts = [
        pem.replace('\n', "\r\n"),
        pem.replace('\n', "\r"),
        pem.replace('\n', " \t\n"),
        pem.replace('\n', "\n\n"),
        pem.replace('\n', "\n    "),
        pem.replace('\n', " "),
        pem.trim_end().into(),
        pem.replace('\n', "\\n"),
        format!("{{\"key\": \"{}\"}}", pem.replace('\n', "\\r\\n").replace('/', "\\/")),
        pem.replace('+', "\\u002B").replace('=', "\\u003d"),
        format!("\u{feff}{pem}"),
        format!("0. Our key, café:\n\n{pem}\npriv:\n    00:01\n"),
        format!("-----BEGIN EC PARAMETERS-----\nAA==\n-----END EC PARAMETERS-----\n{pem}"),
    ];
    let utf16 = format!("\u{feff}{pem}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"caf\xe9\n", pem.as_bytes()].concat();
    texts.into_iter().map(String::into_bytes).chain([utf16, latin1]).collect()
}

#[test]
fn untidy_files_read_as_clean_ones() {
    for key in SETS.map(|name| key(name, &Settings::new())) {
        for file in as_people_save(&key.to_pem().unwrap()) {
            assert_eq!(
                SecretKey::decode(&file, &Settings::new()).unwrap().as_bytes(),
                key.as_bytes()
            );
        }
        let public = key.public_key().unwrap();
        let pem = String::from_utf8(public.encode(Encoding::Pem).unwrap()).unwrap();
        for file in as_people_save(&pem) {
            assert_eq!(PublicKey::decode(&file).unwrap(), public);
        }
    }
}

#[test]
fn every_set_with_a_short_key_round_trips() {
    for set in Set::all().filter(|set| set.public_key_bytes() <= 128) {
        let mut bytes = vec![4; set.public_key_bytes() as usize];
        if set.family() == "LMS" {
            // The sets are listed in the order of their types.
            let place =
                Set::all().filter(|set| set.family() == "LMS").position(|other| other == set);
            let place = place.unwrap() as u32;
            let fields = [1, 5 + place / 4, 1 + place / 20 * 4 + place % 4];
            bytes[..12].copy_from_slice(fields.map(u32::to_be_bytes).as_flattened());
        }
        let key = PublicKey::from_bytes(&set, &bytes).unwrap();
        assert_eq!(PublicKey::from_bytes(&set, &key.encode(Encoding::Raw).unwrap()).unwrap(), key);
        let forms = [Encoding::Pem, Encoding::Der, Encoding::BotanPem];
        let files: Vec<_> = forms.iter().filter_map(|&form| key.encode(form).ok()).collect();
        let expected = match set.family() {
            "XMSS" => 3,
            "SLH-DSA" | "LMS" if set.signature_limit().is_none() => 2,
            _ => 1,
        };
        assert_eq!(files.len(), expected, "{set}");
        assert!(files.iter().all(|file| PublicKey::decode(file).unwrap() == key), "{set}");
    }
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let secret = key(SETS[0], &Settings::new());
    let public = secret.public_key().unwrap().encode(Encoding::Pem).unwrap();
    let as_secret =
        |bytes: &[u8]| SecretKey::decode(bytes, &Settings::new()).unwrap_err().to_string();
    let as_public = |bytes: &[u8]| PublicKey::decode(bytes).unwrap_err().to_string();
    let der = |text| hex::decode(text).unwrap();
    let cases = [
        (as_secret(&public), "a public key, not a secret key"),
        (as_public(secret.to_pem().unwrap().as_bytes()), "a secret key, not a public key"),
        (as_public(&der("3013300d06092a864886f70d010101050003020000")), "RSA"),
        (as_secret(b"-----BEGIN RSA PRIVATE KEY-----\nAA==\n-----END RSA PRIVATE KEY-----"), "RSA"),
        (as_secret(&der("3012020100300a06082b06010505070622040100")), "stateful"),
        (as_public(&[0; 7856]), "signature"),
        (as_secret(&certificate(&[], &self::public(1).1)), "a certificate, not"),
        (as_secret(b"HBSIG CHAIN\0\x01"), "a key's chain, not"),
        (as_secret(b"HBSIG STATE\0\x01"), "a key's signing state, not"),
        (as_secret(b"HBSIG CACHE\0\x01"), "a key's cache, not"),
        (as_public(b""), "empty"),
        (as_public(pem("RAW SPHINCS+ PUBLIC KEY", &[1; 32]).as_bytes()), "import it with the name"),
        (as_public(pem("RAW DATA", &[1; 32]).as_bytes()), "not a hash-based key"),
        (as_public(pem("OTHER KEY", &[1; 32]).as_bytes()), "not a hash-based key"),
        (as_public(pem("KEY then text", &[1; 32]).as_bytes()), "BEGIN line"),
        (as_public(pem(&"A".repeat(49), &[1; 32]).as_bytes()), "BEGIN line"),
        (as_secret(&der("3011020100300806062bce0f06040d04020000")), "Open Quantum Safe"),
        (as_public(&public[..60]), "END line"),
        (
            as_public(b"-----BEGIN HBSIG PUBLIC KEY-----\nAgA=\n-----END HBSIG PUBLIC KEY-----"),
            "version 2",
        ),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_key_file_has_at_most_a_mebibyte() {
    let (key, der) = public(1);
    let file = tempfile::NamedTempFile::new().unwrap();
    let open = |len| {
        let mut padded = der.clone();
        padded.resize(len, b'\n');
        std::fs::write(&file, padded).unwrap();
        PublicKey::open(&file)
    };
    assert_eq!(open(1 << 20).unwrap(), key);
    assert!(open((1 << 20) + 1).unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn only_slh_dsa_writes_its_secret_keys_as_pkcs8() {
    let kinds = SETS.map(|name| identify(key(name, &Settings::new()).to_pem().unwrap().as_bytes()));
    assert_eq!(kinds, [Kind::Secret, Kind::OwnSecret, Kind::OwnSecret, Kind::OwnSecret].map(Some));
    assert_eq!(identify(b"a message"), None);
}

#[test]
fn no_damage_panics_or_gives_another_secret() {
    for key in SETS.map(|name| key(name, &Settings::new())) {
        let pem = key.to_pem().unwrap().as_bytes().to_vec();
        for at in 0..pem.len() - 1 {
            SecretKey::decode(&pem[..at], &Settings::new()).unwrap_err();
            let mut flipped = pem.clone();
            flipped[at] ^= 2;
            // A stateful key's root is checked when it first signs.
            if let Ok(read) = SecretKey::decode(&flipped, &Settings::new()) {
                assert!(
                    key.set().is_stateful()
                        || read.public_key().unwrap().as_bytes().unwrap()
                            == key.public_key().unwrap().as_bytes().unwrap()
                );
            }
        }
    }
}

fn public(byte: u8) -> (PublicKey, Vec<u8>) {
    let key = PublicKey::from_bytes(&SETS[0].parse().unwrap(), &[byte; 32]).unwrap();
    let der = key.encode(Encoding::Der).unwrap();
    (key, der)
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    PublicKey::decode(file.as_ref()).unwrap_err().to_string()
}

/// With a serial number of 24 bytes and a date before 1970, both of which OpenSSL will write.
fn certificate(version: &[u8], key: &[u8]) -> Vec<u8> {
    let (serial, empty) = (tlv(2, &[&[0x71; 24]]), tlv(0x30, &[]));
    let validity = tlv(0x30, &[&tlv(0x17, &[b"600101000000Z"]), &tlv(0x18, &[b"99991231235959Z"])]);
    let body = tlv(0x30, &[version, &serial, &empty, &empty, &validity, &empty, key]);
    tlv(0x30, &[&body, &empty, &[3, 1, 0]])
}

#[test]
fn a_certificate_is_read_as_openssl_may_write_it() {
    let (key, der) = public(1);
    for version in [&[][..], &[0xa0, 3, 2, 1, 2]] {
        let certificate = certificate(version, &der);
        assert_eq!(PublicKey::decode(&certificate).unwrap(), key);
        let trusted = pem("TRUSTED CERTIFICATE", &[&certificate[..], &[0x30, 0]].concat());
        assert_eq!(PublicKey::decode(trusted.as_bytes()).unwrap(), key);
        assert_eq!(
            PublicKey::decode(pem("X509 CERTIFICATE", &certificate).as_bytes()).unwrap(),
            key
        );
        assert!(refusal(pem("CERTIFICATE", &certificate[..99])).contains("damaged"));
    }
}

/// A certificate that any parser takes.
fn dated(key: &[u8], from: &str, to: &str) -> Vec<u8> {
    let algorithm = tlv(0x30, &[&[6, 3, 0x2b, 0x65, 0x70]]);
    let name = |name: &str| {
        tlv(
            0x30,
            &[&tlv(0x31, &[&tlv(0x30, &[&[6, 3, 0x55, 4, 3], &tlv(12, &[name.as_bytes()])])])],
        )
    };
    let validity = tlv(0x30, &[&tlv(0x17, &[from.as_bytes()]), &tlv(0x17, &[to.as_bytes()])]);
    let usage = hex::decode("300b0603551d0f04040302078030130603551d25040c300a06082b06010505070303")
        .unwrap();
    let extensions = tlv(0xa3, &[&tlv(0x30, &[&usage])]);
    let body = tlv(
        0x30,
        &[
            &[0xa0, 3, 2, 1, 2, 2, 1, 1],
            &algorithm,
            &name("Root"),
            &validity,
            &name("Signer"),
            key,
            &extensions,
        ],
    );
    tlv(0x30, &[&body, &algorithm, &[3, 1, 0]])
}

fn current(key: &[u8]) -> String {
    pem("CERTIFICATE", &dated(key, "200101000000Z", "491231235959Z"))
}

#[test]
fn a_certificate_verifies_only_within_its_dates() {
    let secret = key(SETS[0], &Settings::new());
    let der = secret.public_key().unwrap().encode(Encoding::Der).unwrap();
    let signature = secret.into_signer().unwrap().sign(b"m", &Options::new()).unwrap();
    let key = PublicKey::decode(current(&der).as_bytes()).unwrap();
    key.verify(b"m", &signature, &Options::new()).unwrap();
    let found = key.certificate().unwrap();
    assert_eq!(
        [&found.subject, &found.issuer, &found.not_after],
        ["CN=Signer", "CN=Root", "2049-12-31T23:59:59Z"]
    );
    assert_eq!(found.usage, ["digitalSignature", "codeSigning"]);
    for (from, to, cause) in [
        ("990101000000Z", "200101000000Z", "expired"),
        ("500101000000Z", "591231000000Z", "expired at 1959"),
        ("490101000000Z", "491231000000Z", "not valid before"),
    ] {
        let key = PublicKey::decode(&dated(&der, from, to)).unwrap();
        let error = key.verify(b"m", &signature, &Options::new()).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("export --pub"), "{error}");
        let bare = PublicKey::decode(key.to_pem().unwrap().as_bytes()).unwrap();
        bare.verify(b"m", &signature, &Options::new()).unwrap();
    }
}

#[test]
fn a_bundle_gives_its_first_certificate_and_no_other() {
    let rsa = hex::decode("3013300d06092a864886f70d010101050003020000").unwrap();
    let [leaf, issuer, rsa] = [public(1).1, public(2).1, rsa].map(|key| current(&key));
    let with_own_key =
        pem("PUBLIC KEY", &public(1).1) + "subject=Signer\r\n" + &leaf.replace('\n', "\r\n");
    for (file, later) in [(leaf + &issuer, 1), (with_own_key, 0)] {
        let key = PublicKey::decode(file.as_bytes()).unwrap();
        assert!(key == public(1).0 && key.certificate().unwrap().followed_by == later);
    }
    assert!(!refusal(&rsa).contains("first of"));
    let message = refusal(rsa + &issuer);
    assert!(message.contains("first of these 2") && message.contains("RSA"), "{message}");
}

#[test]
fn a_file_in_which_openssl_could_see_another_key_is_refused() {
    let (other, signer) = (current(&public(1).1), current(&public(2).1));
    let der = dated(&public(1).1, "200101000000Z", "491231235959Z");
    assert!(refusal(pem("PUBLIC KEY", &public(1).1) + &signer).contains("more than one"));
    for first in [
        other.replace(" CERT", " X.509 CERT").into_bytes(),
        other.replace(" CERT", " TRUSTED CERT").into(),
        other.replace("CERTIFICATE", "RSA PUBLIC KEY").into(),
        format!("# {other}").into(),
        format!("\n\u{feff}{other}").into(),
        other.replacen('\n', "", 1).into(),
        other.replacen('\n', "\\n\n", 2).into(),
        other.replace("\n-----END", "\n\n-----END").into(),
        other.replace("\nM", "\n\x0cM").into(),
        other.replace("\nM", "\n\u{a0}M").into(),
        format!("{}x\n", other.trim_end()).into(),
        pem("CERTIFICATE", &certificate(&[], &public(1).1)).into(),
        [&der[..], b"\n"].concat(),
    ] {
        let message = refusal([&first, signer.as_bytes()].concat());
        assert!(message.contains("another tool could read another key"), "{message}");
    }
}

#[test]
fn a_weak_set_is_refused_from_raw_bytes_too() {
    let set = "SLH-DSA-SHA2-128f:h=4,d=2,a=2,k=2".parse().unwrap();
    assert!(PublicKey::from_bytes(&set, &[1; 32]).unwrap_err().to_string().contains("too weak"));
    PublicKey::from_bytes_with(&set, &[1; 32], &Settings::new().allow_insecure()).unwrap();
}

#[test]
fn a_new_passphrase_keeps_the_attributes_of_a_key() {
    let (folder, secret) = (tempfile::tempdir().unwrap(), key(SETS[0], &Settings::new()));
    let der = pem_rfc7468::decode_vec(secret.to_pem().unwrap().as_bytes()).unwrap().1;
    let attributes = hex::decode("a00f300d0603551d0f31060304000000ff").unwrap();
    let (path, before) =
        (folder.path().join("a.key"), pem("PRIVATE KEY", &tlv(0x30, &[&der[2..], &attributes])));
    std::fs::write(&path, &before).unwrap();
    let mut file = hbsig::KeyFile::open(&path, &Settings::new()).unwrap();
    file.change_passphrase(Some(b"new")).and(file.change_passphrase(None)).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), before);
}

#[test]
fn a_set_is_found_however_it_is_typed() {
    for set in hbsig::Set::all() {
        for typed in [
            set.name().to_uppercase().replace('-', "_"),
            format!("id-{}", set.name().replace(['_', '/'], " ")),
        ] {
            assert_eq!(typed.parse::<hbsig::Set>().unwrap(), set);
        }
    }
    for (typed, name) in [
        ("LMS_SHA256_M32_H5/LMOTS_SHA256_N32_W8", "LMS-SHA256_M32_H5_W8"),
        (
            "LMS_SHAKE_M24_H10/LMOTS_SHAKE_N24_W4, LMS_SHAKE_M24_H5/LMOTS_SHAKE_N24_W8",
            "HSS-SHAKE_M24_H10_W4+H5_W8",
        ),
        ("10/4,5/8", "HSS-SHA256_M32_H10_W4+H5_W8"),
        ("hss_sha256_m32_h10_w4_l2", "HSS-SHA256_M32_H10_W4_L2"),
        ("SPHINCS+-SHA2-128f-simple", "SPHINCS-SHA2-128f-simple"),
    ] {
        assert_eq!(typed.parse::<hbsig::Set>().unwrap().name(), name);
    }
    "LMS_SHA256_M32_H5/LMOTS_SHAKE_N32_W8".parse::<hbsig::Set>().unwrap_err();
    let error = "id-hash-slh-dsa-sha2-192s-with-sha512".parse::<hbsig::Set>().unwrap_err();
    assert!(error.to_string().contains("nearest are SLH-DSA-SHA2-192s,"), "{error}");
}

#[test]
fn two_bare_keys_are_ambiguous() {
    let [a, b] = [1, 2].map(|byte| pem("PUBLIC KEY", &public(byte).1));
    assert_eq!(PublicKey::decode(a.repeat(2).as_bytes()).unwrap(), public(1).0);
    assert!(refusal(a + &b).contains("more than one public key"));
    let both = [SETS[0], "SLH-DSA-SHA2-128f"]
        .map(|set| key(set, &Settings::new()).to_pem().unwrap().to_string());
    let error = SecretKey::decode(both.concat().as_bytes(), &Settings::new()).unwrap_err();
    assert!(error.to_string().contains("more than one secret key"));
}

#[test]
fn der_may_end_with_a_newline() {
    // This key's own last byte is a newline too.
    let (key, der) = public(b'\n');
    assert_eq!(PublicKey::decode(&[&der[..], b"\r\n"].concat()).unwrap(), key);
    assert!(refusal([&der[..], b"x"].concat()).contains("damaged"));
}

#[test]
fn other_files_of_openssl_are_named() {
    let der = |text| hex::decode(text).unwrap();
    let cases = [
        (der("3010300902010030003000a0003000030100"), "certificate request"),
        (der("300d30063000300017003000030100"), "revocation list"),
        (der("300702010330003000"), "PKCS #12"),
        (der("300506012aa000"), "PKCS #7"),
        (der("30070201010400a000"), "elliptic-curve"),
        (der("3009020100020101020103"), "RSA"),
        (der("3006020101020103"), "RSA public key"),
        (der("300a300506032b656e030100"), "X25519"),
        (der("3010300b0609608648016503040402030100"), "ML-KEM"),
        (public(1).1[..40].to_vec(), "cut short"),
        ("SLH-DSA-SHA2-128s Public-Key:\npub:\n    00:01\n".into(), "OpenSSL's text"),
        ("0a".repeat(32).into(), "hex"),
        ("MDAw".repeat(17).into(), "without BEGIN"),
        (("x".repeat(10475) + "=\n").into(), "signature in base64"),
    ];
    for (file, expected) in cases {
        let message = refusal(file);
        assert!(message.contains(expected), "{expected}: {message}");
    }
    assert_eq!(hbsig::files::encoded_bytes(&"0a ".repeat(32)), Some(("hex", 32)));
}

#[test]
fn a_damaged_name_shows_nothing_of_the_seed() {
    let set = SETS[1].parse().unwrap();
    let key = SecretKey::from_seed(&set, &[b'Z'; 48], &Settings::new()).unwrap().to_pem().unwrap();
    let (label, mut body) = pem_rfc7468::decode_vec(key.as_bytes()).unwrap();
    body[1] += 20;
    let error = SecretKey::decode(pem(label, &body).as_bytes(), &Settings::new()).unwrap_err();
    assert!(
        error.to_string().contains("damaged") && !format!("{error:?}").contains('Z'),
        "{error}"
    );
}

#[test]
fn a_certificate_for_pure_signatures_verifies_no_prehashed_one() {
    let secret = key(SETS[0], &Settings::new());
    let bare = secret.public_key().unwrap();
    let certified =
        PublicKey::decode(&certificate(&[], &bare.encode(Encoding::Der).unwrap())).unwrap();
    let (signer, digest) = (secret.into_signer().unwrap(), [3; 32]);
    let prehashed = Options::new().prehashed(PreHash::Shake128);
    let signature = signer.sign(&digest, &prehashed).unwrap();
    bare.verify(&digest, &signature, &prehashed).unwrap();
    assert!(matches!(certified.verify(&digest, &signature, &prehashed), Err(Error::Refused(_))));
    let answers = certified.verify_batch([(&digest, &signature[..])], &prehashed);
    assert!(matches!(answers[..], [Err(Error::Refused(_))]));
    certified.verify(b"m", &signer.sign(b"m", &Options::new()).unwrap(), &Options::new()).unwrap();
}

//! The object identifiers of the standards, and what they bind a key to.

use hbsig::{Encoding, Error, Options, PreHash, PublicKey, SchemeError, SecretKey, Settings};

use crate::formats::tlv;

#[test]
fn the_identifiers_of_the_standards() {
    let read = |head: &str, len| {
        let key = PublicKey::decode(&[hex::decode(head).unwrap(), vec![1; len]].concat()).unwrap();
        (key.set().to_string(), key.prehash().map(|hash| hash.name()))
    };
    let cases = [
        ("3030300b0609608648016503040314032100", 32, "SLH-DSA-SHA2-128s", None),
        ("3050300b060960864801650304031f034100", 64, "SLH-DSA-SHAKE-256f", None),
        ("3030300b0609608648016503040324032100", 32, "SLH-DSA-SHA2-128f", Some("SHA2-256")),
        ("3040300b0609608648016503040325033100", 48, "SLH-DSA-SHA2-192s", Some("SHA2-512")),
        ("3030300b060960864801650304032a032100", 32, "SLH-DSA-SHAKE-128f", Some("SHAKE-128")),
        ("3040300b060960864801650304032b033100", 48, "SLH-DSA-SHAKE-192s", Some("SHAKE-256")),
        ("3053300a06082b0601050507062203450000000002", 64, "XMSS-SHA2_16_256", None),
        ("3053300a06082b0601050507062303450000000002", 64, "XMSSMT-SHA2_20/4_256", None),
        ("3054300b060904007f000f01010d0003450000000001", 64, "XMSS-SHA2_10_256", None),
        ("3056300b060904007f000f01010e00034700044400000001", 64, "XMSSMT-SHA2_20/2_256", None),
    ];
    for (head, len, set, prehash) in cases {
        assert_eq!(read(head, len), (set.into(), prehash));
    }
}

/// PKCS #8 of SLH-DSA-SHA2-128f, whose identifier ends in 21, or with SHA-256 as its pre-hash in 36.
pub fn pkcs8(last_arc: u8, public_key: Option<&[u8]>) -> Result<SecretKey, Error> {
    let key = SecretKey::from_seed(&"SLH-DSA-SHA2-128f".parse()?, &[9; 48], &Settings::new())?;
    let oid = tlv(6, &[&hex::decode("6086480165030403").unwrap(), &[last_arc]]);
    let public = public_key.map_or(vec![], |bytes| tlv(0x81, &[&[0], bytes]));
    let version = [2, 1, public_key.is_some().into()];
    let der = tlv(0x30, &[&version, &tlv(0x30, &[&oid]), &tlv(4, &[key.as_bytes()]), &public]);
    SecretKey::decode(&der, &Settings::new())
}

#[test]
fn a_public_key_beside_a_secret_one_must_be_its_own() {
    let public = pkcs8(21, None).unwrap().public_key().unwrap();
    pkcs8(21, Some(public.as_bytes().unwrap())).unwrap();
    assert!(matches!(pkcs8(21, Some(&[9; 32])), Err(Error::Scheme(SchemeError::InvalidKey))));
}

#[test]
fn a_key_for_a_prehash_hashes_first_and_takes_no_other() {
    let key = pkcs8(36, None).unwrap();
    let (public, pure) =
        (key.public_key().unwrap(), pkcs8(21, None).unwrap().public_key().unwrap());
    assert!(
        public != pure
            && PublicKey::decode(&public.encode(Encoding::Der).unwrap()).unwrap() == public
    );
    let key = SecretKey::decode(key.to_pem().unwrap().as_bytes(), &Settings::new()).unwrap();
    let signer = key.into_signer().unwrap();
    let signature = signer.sign(b"m", &Options::new()).unwrap();
    assert_eq!(signer.buffer_bytes(), signature.len());
    let digest = hbsig::prehash(PreHash::Sha256, b"m").unwrap();
    let as_digest =
        |key: &PublicKey, hash| key.verify(&digest, &signature, &Options::new().prehashed(hash));
    public.verify(b"m", &signature, &Options::new()).unwrap();
    as_digest(&public, PreHash::Sha256).and(as_digest(&pure, PreHash::Sha256)).unwrap();
    assert!(matches!(as_digest(&public, PreHash::Sha3_256), Err(Error::Refused(_))));
    assert!(pure.verify(b"m", &signature, &Options::new()).unwrap_err().is_invalid_signature());
}

/// The starts of the digests of the empty message, from NIST's examples.
#[test]
fn each_prehash_is_the_hash_of_its_name() {
    let starts = "d14a028c e3b0c442 38b060a7 cf83e135 6ed0dd02 c672b8d1 6b4e0342 a7ffc6f8 0c63a75b \
        a69f73cc 7f9c2ba4 46b9dd2b";
    let digests =
        PreHash::ALL.iter().map(|&hash| hex::encode(&hbsig::prehash(hash, b"").unwrap()[..4]));
    assert_eq!(digests.collect::<Vec<_>>().join(" "), starts);
}

#[test]
fn a_raw_xmss_key_may_start_with_its_own_number_only() {
    let set = "XMSS-SHA2_16_256".parse().unwrap();
    let read = |number: &[u8]| PublicKey::from_bytes(&set, &[number, &[1; 64]].concat()).ok();
    assert!(read(&[]).is_some() && read(&[0, 0, 0, 2]) == read(&[]));
    assert!(read(&[0, 0, 0, 1]).is_none() && read(&[2]).is_none());
    assert!(read(&[]) != PublicKey::from_bytes(&set, &[2; 64]).ok());
}

#[test]
fn a_raw_secret_key_is_stateless_and_checked() {
    let key = pkcs8(21, None).unwrap();
    let read =
        |name: &str, bytes| SecretKey::from_bytes(&name.parse().unwrap(), bytes, &Settings::new());
    assert_eq!(read("SLH-DSA-SHA2-128f", key.as_bytes()).unwrap().as_bytes(), key.as_bytes());
    // The second has a tall tree, whose root is not checked when a key file is opened.
    for other in ["SLH-DSA-SHAKE-128f", "SLH-DSA-SHA2-128-24:h=13,d=1,a=12,k=14,lgw=2,q=13"] {
        assert!(matches!(read(other, key.as_bytes()), Err(Error::Scheme(SchemeError::InvalidKey))));
    }
    assert!(matches!(read("XMSS-SHA2_10_256", &[0; 128]), Err(Error::Refused(_))));
}

#[test]
fn the_identifiers_of_open_quantum_safe_are_read_and_never_written() {
    let read = |arcs: [u8; 2], len| {
        let algorithm = tlv(0x30, &[&tlv(6, &[&[0x2b, 0xce, 0x0f, 6], &arcs])]);
        PublicKey::decode(&tlv(0x30, &[&algorithm, &tlv(3, &[&[0], &vec![1; len]])]))
    };
    for (first, hash) in [(4, "SHA2"), (7, "SHAKE")] {
        for (arc, bits, [fast, small]) in
            [(0, 128, [13, 16]), (1, 192, [10, 12]), (2, 256, [10, 12])]
        {
            for (last, size) in [(fast, 'f'), (small, 's')] {
                let key = read([first + arc, last], bits / 4).unwrap();
                assert_eq!(key.set().name(), format!("SPHINCS-{hash}-{bits}{size}-simple"));
                key.encode(Encoding::Der).unwrap_err();
            }
        }
    }
    assert!(read([4, 1], 32).unwrap_err().to_string().contains("an earlier SPHINCS+"));
}

#[test]
fn an_identifier_has_no_parameters_but_for_the_null_of_hss() {
    let (slh_dsa, hss) = ("608648016503040315", "2a864886f70d0109100311");
    let of_hss = [&[0, 0, 0, 1, 0, 0, 0, 5, 0, 0, 0, 3][..], &[7; 48]].concat();
    let (null, number) = (&[5, 0][..], &[2, 1, 0][..]);
    for (oid, key, parameters, is_read) in [
        (slh_dsa, &[7; 32][..], null, false),
        (hss, &of_hss, null, true),
        (hss, &of_hss, number, false),
    ] {
        let algorithm = tlv(0x30, &[&tlv(6, &[&hex::decode(oid).unwrap()]), parameters]);
        let read = PublicKey::decode(&tlv(0x30, &[&algorithm, &tlv(3, &[&[0], key])]));
        assert_eq!(
            read.err().map(|error| error.to_string().contains("no parameters")),
            (!is_read).then_some(true)
        );
    }
}

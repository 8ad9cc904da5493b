//! Keys by name in generic code, and their conversions to and from typed keys.

use std::collections::HashSet;

use hbsig::hbss::{self, HbssMultiSha256M16, Set as _};
use hbsig::pkcs8::{DecodePublicKey, EncodePublicKey};
use hbsig::signature::digest::Update;
use hbsig::signature::{
    DigestSigner, DigestVerifier, Keypair, MultipartSigner, MultipartVerifier, SignatureEncoding,
    Signer, Verifier,
};
use hbsig::slh_dsa::{self, Sha2_128f, Shake128f};
use hbsig::store::hazmat::MemoryStore;
use hbsig::xmss::{self, sha2_192::H20D4};
use hbsig::{
    Error, ErrorKind, Fingerprint, NamedSet, Options, PublicKey, SecretKey, Set, Settings,
    Signature,
};
use serde_json::json;
use sha2::{Digest, Sha256};

fn secret(name: &str) -> SecretKey {
    let set: Set = name.parse().unwrap();
    SecretKey::from_seed(&set, &vec![5; set.seed_bytes()], &Settings::new()).unwrap()
}

/// A stateful key gets two indices.
fn signer(name: &str) -> hbsig::Signer {
    let key =
        SecretKey::decode(secret(name).to_pem().unwrap().as_bytes(), &Settings::new()).unwrap();
    match key.set().is_stateful() {
        true => key.into_signer_with(MemoryStore::new(0..2)).unwrap(),
        false => key.into_signer().unwrap(),
    }
}

fn round_trip<S: SignatureEncoding, K>(key: &K)
where
    K: Signer<S> + MultipartSigner<S> + Keypair<VerifyingKey: Verifier<S> + MultipartVerifier<S>>,
{
    let public = key.verifying_key();
    let signature = S::try_from(&key.try_sign(b"message").unwrap().to_vec()).ok().unwrap();
    public.multipart_verify(&[b"mess", b"", b"age"], &signature).unwrap();
    public.verify(b"massage", &signature).unwrap_err();
    public.verify(b"message", &key.try_multipart_sign(&[b"m", b"essage"]).unwrap()).unwrap();
}

#[test]
fn a_key_from_pem_enters_generic_code() {
    for name in [Sha2_128f::NAME, H20D4::NAME, "HBSS-Multi-SHA256-m10", "HBSS-SHA256-m10"] {
        let signer = signer(name);
        round_trip(&signer);
        assert_eq!(signer.public_key().unwrap(), secret(name).public_key().unwrap());
        if signer.set().is_stateful() {
            let error = signer.try_sign(b"m").unwrap_err();
            let source = std::error::Error::source(&error).unwrap().downcast_ref::<Error>();
            assert_eq!(source.unwrap().kind(), ErrorKind::Exhausted);
        }
    }
}

#[test]
fn a_digest_is_signed_as_hash_slh_dsa() {
    let update = |hash: &mut Sha256| {
        Update::update(hash, b"message");
        Ok(())
    };
    let key = signer(Sha2_128f::NAME);
    let (public, signature) = (key.public_key().unwrap(), key.try_sign_digest(update).unwrap());
    public.verify_digest(update, &signature).unwrap();
    let options = Options::new().prehashed(hbsig::PreHash::Sha256);
    public.verify(&Sha256::digest(b"message")[..], signature.as_bytes(), &options).unwrap();
    signer(H20D4::NAME).try_sign_digest(update).unwrap_err();
}

#[test]
fn a_signature_goes_into_a_buffer_with_room_for_it() {
    for name in [Sha2_128f::NAME, H20D4::NAME, "HBSS-Multi-SHA256-m10"] {
        let (signer, options) = (signer(name), Options::new());
        let mut buffer = vec![0; signer.set().signature_bytes() + 9];
        let short = &mut buffer[10..];
        assert_eq!(signer.sign_into(b"m", &options, short).unwrap_err().kind(), ErrorKind::Format);
        let len = signer.sign_into(b"m", &options, &mut buffer).unwrap();
        signer.public_key().unwrap().verify(b"m", &buffer[..len], &options).unwrap();
    }
}

#[test]
fn typed_keys_convert_both_ways_within_their_set() {
    assert_eq!(Set::of::<Sha2_128f>(), "SLH-DSA-SHA2-128f".parse().unwrap());
    let typed = slh_dsa::SigningKey::<Sha2_128f>::try_from(&secret(Sha2_128f::NAME)).unwrap();
    let public = PublicKey::from(typed.verifying_key());
    assert_eq!(public, SecretKey::from(&typed).public_key().unwrap());
    assert_eq!(
        public.to_public_key_der().unwrap(),
        typed.verifying_key().to_public_key_der().unwrap()
    );
    assert_eq!(PublicKey::from_public_key_pem(&public.to_pem().unwrap()).unwrap(), public);
    let signature = Signature::from(typed.sign(b"m"));
    Verifier::verify(&public, b"m", &signature).unwrap();
    let back = slh_dsa::VerifyingKey::<Sha2_128f>::try_from(&public).unwrap();
    back.verify(b"m", &(&signature).try_into().unwrap()).unwrap();

    let errors = [
        slh_dsa::VerifyingKey::<Shake128f>::try_from(&public).unwrap_err(),
        slh_dsa::SigningKey::<Shake128f>::try_from(secret(Sha2_128f::NAME)).unwrap_err(),
        xmss::SecretKey::<H20D4>::try_from(secret(Sha2_128f::NAME)).unwrap_err(),
        hbss::VerifyingKey::<HbssMultiSha256M16, Vec<u8>>::try_from(&public).unwrap_err(),
    ];
    assert!(
        errors.iter().all(|error| error.to_string().contains("a key of SLH-DSA-SHA2-128f, not"))
    );

    let typed = xmss::SecretKey::<H20D4>::try_from(secret(H20D4::NAME)).unwrap();
    assert_eq!(PublicKey::from(typed.verifying_key()), secret(H20D4::NAME).public_key().unwrap());
    SecretKey::from(typed).take_indices().unwrap_err();

    let public = secret(HbssMultiSha256M16::NAME).public_key().unwrap();
    let typed = hbss::VerifyingKey::<HbssMultiSha256M16, Vec<u8>>::try_from(&public).unwrap();
    assert!(PublicKey::from(typed) == public && *public.set() == HbssMultiSha256M16::PARAMS.into());
}

#[test]
fn keys_are_told_apart_by_set_and_bytes() {
    let key =
        |name: &str, byte| PublicKey::from_bytes(&name.parse().unwrap(), &[byte; 32]).unwrap();
    let keys = [
        key(Sha2_128f::NAME, 1),
        key(Sha2_128f::NAME, 1),
        key(Sha2_128f::NAME, 2),
        key(Shake128f::NAME, 1),
    ];
    let fingerprints = keys.each_ref().map(|key| key.fingerprint().unwrap());
    let expected = Sha256::digest([&b"SLH-DSA-SHA2-128f\0"[..], &[1; 32]].concat());
    assert_eq!(fingerprints[0].as_bytes()[..], expected[..]);
    assert_eq!(
        fingerprints[0].to_string().to_uppercase().parse::<Fingerprint>().unwrap(),
        fingerprints[1]
    );
    assert_eq!((HashSet::from(fingerprints).len(), HashSet::from(keys).len()), (3, 3));
}

#[test]
fn serde_has_hex_for_people_and_bytes_for_machines() {
    let signer = signer(Sha2_128f::NAME);
    let (public, signature) = (signer.public_key().unwrap(), signer.try_sign(b"m").unwrap());
    let all = (public.set().clone(), public.clone(), signature, public.fingerprint().unwrap());
    let text = serde_json::to_value(&all).unwrap();
    let key: String = public.as_bytes().unwrap().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(text[1], json!({"set": "SLH-DSA-SHA2-128f", "key": key, "prehash": null}));
    assert_eq!((&text[0], &text[3]), (&text[1]["set"], &json!(all.3.to_string())));
    assert_eq!(all, serde_json::from_value(text).unwrap());
    let mut binary = Vec::new();
    ciborium::into_writer(&all, &mut binary).unwrap();
    assert!(binary.len() < 17088 + 200 && all == ciborium::from_reader(&binary[..]).unwrap());

    let read = |set, key: &str, prehash| {
        serde_json::from_value::<PublicKey>(json!({"set": set, "key": key, "prehash": prehash}))
    };
    let bound = read(Sha2_128f::NAME, &key, Some("SHA2-256")).unwrap();
    assert_eq!(
        slh_dsa::VerifyingKey::<Sha2_128f>::try_from(bound).unwrap_err().kind(),
        ErrorKind::Refused
    );
    read(Sha2_128f::NAME, &key, Some("SHA2-512")).unwrap_err();
    read(Sha2_128f::NAME, &key[2..], None).unwrap_err();
    assert!(
        read("HBSS-Multi-SHA256-m2-k3", &key.repeat(2), None)
            .unwrap_err()
            .to_string()
            .contains("too weak")
    );
}

#[test]
fn neighbours_share_only_their_upper_one_time_keys() {
    for (name, levels) in [("XMSSMT-SHA2_20/4_192", 4), ("HSS-SHA256_M24_H5_W2+H5_W2", 2)] {
        let (signer, public) = crate::named(name, 1, hbsig::Compute::new());
        let signatures = [b"a", b"b"].map(|message| signer.sign(message, &Options::new()).unwrap());
        let [a, b] = signatures.each_ref().map(|signature| public.one_time_keys(signature));
        assert_eq!([a.len(), a.iter().filter(|key| b.contains(key)).count()], [levels, levels - 1]);
        assert_eq!(public.one_time_keys(&signatures[0][..2]), []);
        // This byte is the first of a chain in XMSS, and lies in C in HSS.
        let mut changed = signatures[0].clone();
        changed[27] ^= 1;
        let [ours, theirs] = [a[0], public.one_time_keys(&changed)[0]];
        assert!(ours.0 == theirs.0 && ours.1 != theirs.1);
    }
}

#[test]
fn a_keyring_names_the_key_and_refuses_options_that_none_takes() {
    let names = ["XMSSMT-SHA2_20/4_192", "LMS-SHA256_M24_H5_W2"];
    let keys = names.map(|name| crate::named(name, 1, hbsig::Compute::new()));
    let ring = hbsig::Keyring::from_iter(keys.iter().map(|key| key.1.clone()));
    for (place, (signer, _)) in keys.iter().enumerate() {
        let signature = signer.sign(b"m", &Options::new()).unwrap();
        assert_eq!(ring.verify(b"m", &signature, &Options::new()).unwrap(), place);
        let refusal = ring.verify(b"m", &signature, &Options::new().context(b"c")).unwrap_err();
        assert!(!refusal.is_invalid_signature());
    }
}

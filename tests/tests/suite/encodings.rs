//! Typed keys through `pkcs8`, `spki` and `serde`.

use std::fmt::Debug;
use std::time::Duration;

use hbs_core::internal::Identifiers;
use hbs_core::pkcs8::der::asn1::BitStringRef;
use hbs_core::pkcs8::der::{Decode, Encode};
use hbs_core::pkcs8::spki::DynSignatureAlgorithmIdentifier;
use hbs_core::pkcs8::{
    AlgorithmIdentifierRef, DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey,
    LineEnding, PrivateKeyInfoRef, SubjectPublicKeyInfoRef,
};
use hbs_core::signature::{Keypair, Signer};
use hbs_core::sphincs::SigningKey;
use hbs_core::{Compute, Options, Signature, VerifyingKey};
use hbsig::slh_dsa::{Sha2_128f, Shake128f};
use hbsig::{Encoding, PublicKey, SecretKey, Settings, ascon_sign, slh_dsa, sphincs, xmss};
use serde::{Serialize, de::DeserializeOwned};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::spki::SubjectPublicKeyInfoOwned;
use x509_cert::time::Validity;

use crate::key;
use crate::traits::{FewTime, Stateful, few_time, stateful};

fn spki(oid: &str, key: &[u8]) -> Vec<u8> {
    let algorithm = AlgorithmIdentifierRef { oid: oid.parse().unwrap(), parameters: None };
    let subject_public_key = BitStringRef::from_bytes(key).unwrap();
    SubjectPublicKeyInfoRef { algorithm, subject_public_key }.to_der().unwrap()
}

#[test]
fn a_typed_secret_key_has_the_file_of_the_key_by_name() {
    let typed = key::<Sha2_128f>(1, Compute::new());
    let pem = typed.to_pkcs8_pem(LineEnding::LF).unwrap();
    let named = SecretKey::decode(pem.as_bytes(), &Settings::new()).unwrap();
    assert_eq!((named.set().name(), named.as_bytes()), ("SLH-DSA-SHA2-128f", typed.as_bytes()));
    let read = SigningKey::<Sha2_128f>::from_pkcs8_pem(&named.to_pem().unwrap()).unwrap();
    assert_eq!(read.as_bytes(), typed.as_bytes());
    SigningKey::<Shake128f>::from_pkcs8_pem(&pem).unwrap_err();
}

#[test]
fn a_secret_key_whose_parts_disagree_is_refused() {
    let typed = key::<Sha2_128f>(1, Compute::new());
    let mut der = typed.to_pkcs8_der().unwrap().as_bytes().to_vec();
    let stating = |public: &[u8]| {
        let mut info = PrivateKeyInfoRef::from_der(&der).unwrap();
        info.public_key = Some(BitStringRef::from_bytes(public).unwrap());
        SigningKey::<Sha2_128f>::try_from(info)
    };
    stating(typed.verifying_key().as_bytes()).unwrap();
    stating(&[0; 32]).unwrap_err();
    *der.last_mut().unwrap() ^= 1;
    SigningKey::<Sha2_128f>::from_pkcs8_der(&der).unwrap_err();
}

#[test]
fn a_typed_public_key_has_the_file_of_the_key_by_name() {
    let typed = key::<Sha2_128f>(1, Compute::new()).verifying_key();
    let der = typed.to_public_key_der().unwrap();
    assert_eq!(der.as_bytes(), spki("2.16.840.1.101.3.4.3.21", typed.as_bytes()));
    assert_eq!(VerifyingKey::from_public_key_der(der.as_bytes()), Ok(typed.clone()));
    VerifyingKey::<Shake128f>::from_public_key_der(der.as_bytes()).unwrap_err();
    let prehashed = spki("2.16.840.1.101.3.4.3.36", typed.as_bytes());
    VerifyingKey::<Sha2_128f>::from_public_key_der(&prehashed).unwrap_err();

    let typed = stateful(1).verifying_key();
    let der = typed.to_public_key_der().unwrap();
    assert_eq!(der.as_bytes(), spki("1.3.6.1.5.5.7.6.35", &typed.to_rfc8391()));
    let named = PublicKey::decode(der.as_bytes()).unwrap();
    for encoding in [Encoding::Pem, Encoding::BotanPem] {
        let pem = String::from_utf8(named.encode(encoding).unwrap()).unwrap();
        assert_eq!(VerifyingKey::from_public_key_pem(&pem), Ok(typed.clone()));
        // The first has the same identifier, and the second has the same number.
        VerifyingKey::<xmss::sha2_256::H20D2>::from_public_key_pem(&pem).unwrap_err();
        VerifyingKey::<xmss::sha2_256::H16>::from_public_key_pem(&pem).unwrap_err();
    }
}

#[test]
fn each_slh_dsa_row_states_the_identifiers_of_its_keys() {
    let (standard, drafts) = slh_dsa::SETS.split_at(12);
    assert!(drafts.iter().all(|row| row.info.identifiers == Identifiers::None));
    for row in standard {
        let Identifiers::SlhDsa { pure, prehashed, prehash } = row.info.identifiers else {
            panic!("{} has no identifiers", row.info.name);
        };
        // RFC 9909 numbers the sets by hash, then by strength, and then with s before f.
        let place = |parts: &[&str]| parts.iter().position(|part| row.info.name.contains(part));
        let place = 6 * place(&["SHA2", "SHAKE"]).unwrap()
            + 2 * place(&["128", "192", "256"]).unwrap()
            + usize::from(row.info.name.ends_with('f'));
        let oid = |first: usize| format!("2.16.840.1.101.3.4.3.{}", first + place);
        assert_eq!([pure, prehashed], [oid(20), oid(35)]);
        let hash = ["SHA2-256", "SHA2-512", "SHA2-512", "SHAKE-128", "SHAKE-256", "SHAKE-256"];
        assert_eq!(prehash.name(), hash[place / 2]);
    }
}

#[test]
fn a_set_without_a_standard_identifier_is_never_written() {
    let old = key::<sphincs::Sha2_128sSimple>(1, Compute::new());
    let theirs = spki("1.3.9999.6.4.16", old.verifying_key().as_bytes());
    assert_eq!(VerifyingKey::from_public_key_der(&theirs), Ok(old.verifying_key()));
    VerifyingKey::<sphincs::Sha2_128sRobust>::from_public_key_der(&theirs).unwrap_err();
    old.verifying_key().to_public_key_der().unwrap_err();
    old.to_pkcs8_der().unwrap_err();
    let stated = sphincs::SETS.iter().filter(|row| row.info.identifiers != Identifiers::None);
    assert_eq!(stated.count(), 12);

    let own = key::<ascon_sign::AsconSign128fSimple>(1, Compute::new());
    own.verifying_key().to_public_key_der().unwrap_err();
    own.signature_algorithm_identifier().unwrap_err();
}

fn certify<P, K>(issuer: &K)
where
    K: Keypair + DynSignatureAlgorithmIdentifier + Signer<Signature<P>>,
    K::VerifyingKey: EncodePublicKey,
{
    let key = SubjectPublicKeyInfoOwned::from_key(&issuer.verifying_key()).unwrap();
    let profile = Root::new(false, "CN=Root,O=Example,C=NL".parse().unwrap()).unwrap();
    let validity = Validity::from_now(Duration::from_secs(60)).unwrap();
    let builder = CertificateBuilder::new(profile, 1u32.into(), validity, key.clone()).unwrap();
    let certificate = builder.build::<_, Signature<P>>(issuer).unwrap();
    assert_eq!(*certificate.signature_algorithm(), key.algorithm);

    let public = PublicKey::decode(&key.to_der().unwrap()).unwrap();
    let body = certificate.tbs_certificate().to_der().unwrap();
    public.verify(&body, certificate.signature().raw_bytes(), &Options::new()).unwrap();
}

#[test]
fn typed_keys_issue_certificates_with_no_adapter() {
    certify(&key::<Sha2_128f>(1, Compute::new()));
    certify(&stateful(1));
}

/// `value` is `bytes` in hex in JSON, and as a byte string in CBOR. One byte fewer is refused.
fn check_serde<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, bytes: &[u8]) {
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(serde_json::to_value(value).unwrap(), hex);
    assert_eq!(serde_json::from_value::<T>(hex.as_str().into()).unwrap(), *value);
    serde_json::from_value::<T>(hex[2..].into()).unwrap_err();

    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    assert!(cbor.ends_with(bytes) && cbor.len() <= bytes.len() + 5);
    assert_eq!(ciborium::from_reader::<T, _>(&cbor[..]).unwrap(), *value);
}

#[test]
fn public_keys_and_signatures_are_their_bytes() {
    let signer = key::<Sha2_128f>(1, Compute::new());
    let (public, signature) = (signer.verifying_key(), signer.sign(b"m"));
    check_serde(&public, public.as_bytes());
    check_serde(&signature, signature.as_bytes());
    let public: VerifyingKey<Stateful> = stateful(1).verifying_key();
    check_serde(&public, public.as_bytes());
    let (public, signature) = (few_time(1).public_key().unwrap(), few_time(1).sign(b"m"));
    check_serde(&public, public.bytes());
    check_serde(&signature, signature.as_bytes());
}

#[test]
fn an_hbss_set_is_its_name() {
    let (params, json) = (<FewTime as hbss::Set>::PARAMS, r#""HBSS-Multi-SHA256-m10""#);
    assert_eq!(serde_json::to_string(&params).unwrap(), json);
    assert_eq!(serde_json::from_str::<hbss::Params>(json).unwrap(), params);
    serde_json::from_str::<hbss::Params>(r#""HBSS-Multi-SHA256-m32""#).unwrap_err();
}

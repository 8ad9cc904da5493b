//! The forms that other tools read: SLH-DSA as in RFC 9909, and XMSS as in RFC 9802.

use hbs_core::PreHash;
use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::{foreign_state, outline, raw};
use crate::set::Scheme;
use crate::{Error, PublicKey, SecretKey, Set, Settings};

const NIST_SIGNATURES: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3");

/// For one tree, and for several.
const XMSS: [ObjectIdentifier; 2] = [
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.6.34"),
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.6.35"),
];
const XMSS_DRAFT: [ObjectIdentifier; 2] = [
    ObjectIdentifier::new_unwrap("0.4.0.127.0.15.1.1.13.0"),
    ObjectIdentifier::new_unwrap("0.4.0.127.0.15.1.1.14.0"),
];

/// The keys that are most often given by mistake, by the start of their identifiers.
const OTHERS: [(&str, &str); 11] = [
    ("1.2.840.113549.1.1.", "an RSA key"),
    ("1.2.840.10045.", "an elliptic-curve key"),
    ("1.2.840.10040.", "a DSA key"),
    ("1.3.101.110", "an X25519 key"),
    ("1.3.101.111", "an X448 key"),
    ("1.3.101.112", "an Ed25519 key"),
    ("1.3.101.113", "an Ed448 key"),
    ("2.16.840.1.101.3.4.3.1", "an ML-DSA key"),
    ("2.16.840.1.101.3.4.4.", "an ML-KEM key"),
    ("1.2.840.113549.1.9.16.3.17", "an LMS key"),
    ("1.3.6.1.4.1.22554.2.", "a key in a private form of Bouncy Castle"),
];

/// Each SLH-DSA identifier, with its set and the pre-hash that it names.
fn slh_dsa() -> impl Iterator<Item = (ObjectIdentifier, Set, Option<PreHash>)> {
    // The table of sets is in the order of the identifiers.
    let sets = Set::all().filter(|set| set.family() == "SLH-DSA");
    (0..).zip(sets).flat_map(|(i, set)| {
        let hash = match i {
            0..2 => PreHash::Sha256,
            2..6 => PreHash::Sha512,
            6..8 => PreHash::Shake128,
            _ => PreHash::Shake256,
        };
        let oid = |first: u32| NIST_SIGNATURES.push_arc(first + i).expect("short enough");
        [(oid(20), set.clone(), None), (oid(35), set, Some(hash))]
    })
}

fn slh_dsa_algorithm(
    set: &Set,
    prehash: Option<PreHash>,
) -> Option<AlgorithmIdentifierRef<'static>> {
    let oid = slh_dsa().find(|known| (&known.1, known.2) == (set, prehash))?.0;
    Some(AlgorithmIdentifierRef { oid, parameters: None })
}

/// For a standard XMSS set: which of the two identifiers it takes, and its number.
fn xmss_number(set: &Set) -> Option<(usize, u32)> {
    match set.scheme {
        Scheme::Xmss(scheme) if set.family() == "XMSS" => {
            Some(((scheme.layers() > 1).into(), scheme.oid()))
        }
        _ => None,
    }
}

fn xmss_kind(oid: ObjectIdentifier) -> Option<usize> {
    XMSS.iter().chain(&XMSS_DRAFT).position(|&known| known == oid).map(|at| at % 2)
}

fn unknown(oid: ObjectIdentifier) -> Error {
    let oid = oid.to_string();
    Error::Format(match OTHERS.iter().find(|other| oid.starts_with(other.0)) {
        Some((_, what)) => format!("this is {what}, which hbsig does not use"),
        None => format!("this key's algorithm, {oid}, is not one that this hbsig has"),
    })
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::Format(format!("the key is damaged: {error}"))
}

/// Only the key is parsed: a strict parser refuses dates and serial numbers that OpenSSL writes,
/// and nothing here depends on them.
pub(super) fn decode_certificate(bytes: &[u8]) -> Result<PublicKey, Error> {
    let key = || {
        let der = outline::split_value(bytes).ok()?.0;
        let [body, _, _] = outline::fields(der).ok()?[..] else { return None };
        let fields = outline::fields(body).ok()?;
        // After the version, if any: serial number, algorithm, issuer, validity and subject.
        let has_version = fields.first()?.starts_with(&[0xa0]);
        fields.get(5 + usize::from(has_version)).copied()
    };
    decode_public(key().ok_or_else(|| Error::format("the certificate is damaged"))?)
}

pub(super) fn decode_public(der: &[u8]) -> Result<PublicKey, Error> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(damaged)?;
    let bytes =
        info.subject_public_key.as_bytes().ok_or_else(|| damaged("it ends within a byte"))?;
    let Some(kind) = xmss_kind(info.algorithm.oid) else {
        let (set, prehash) = slh_dsa_set(info.algorithm)?;
        let mut key = PublicKey::from_bytes(&set, bytes)?;
        key.prehash = prehash;
        return Ok(key);
    };
    // A bare key starts with a zero byte, so it never reads as an OCTET STRING.
    let bytes = <&OctetStringRef>::from_der(bytes).map_or(bytes, OctetStringRef::as_bytes);
    let (number, key) = bytes.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    let number = u32::from_be_bytes(*number);
    let set = Set::all().find(|set| xmss_number(set) == Some((kind, number))).ok_or_else(|| {
        Error::Format(format!(
            "this hbsig has no {} set number {number:#x}",
            ["XMSS", "XMSS^MT"][kind]
        ))
    })?;
    hbs_core::Error::check_length("public key", 2 * set.n(), key.len())?;
    PublicKey::from_bytes(&set, key)
}

fn slh_dsa_set(algorithm: AlgorithmIdentifierRef<'_>) -> Result<(Set, Option<PreHash>), Error> {
    let known = slh_dsa().find(|known| known.0 == algorithm.oid);
    let (_, set, prehash) = known.ok_or_else(|| unknown(algorithm.oid))?;
    match algorithm.parameters {
        Some(_) => Err(damaged("an SLH-DSA identifier has no parameters")),
        None => Ok((set, prehash)),
    }
}

pub(super) fn decode_secret(der: &[u8], settings: &Settings) -> Result<SecretKey, Error> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(damaged)?;
    if xmss_kind(info.algorithm.oid).is_some() {
        return Err(foreign_state());
    }
    let (set, prehash) = slh_dsa_set(info.algorithm)?;
    let mut key = SecretKey::load(&set, info.private_key.as_bytes(), settings)?;
    key.prehash = prehash;
    match info.public_key {
        Some(public) if public.raw_bytes() != key.identity() => {
            Err(hbs_core::Error::InvalidKey.into())
        }
        _ => Ok(key),
    }
}

fn spki(algorithm: AlgorithmIdentifierRef<'_>, key: &[u8]) -> Option<Vec<u8>> {
    let subject_public_key = BitStringRef::from_bytes(key).ok()?;
    SubjectPublicKeyInfoRef { algorithm, subject_public_key }.to_der().ok()
}

/// `None` if the set has no identifier.
pub(super) fn encode_public(key: &PublicKey) -> Option<Vec<u8>> {
    let algorithm = match xmss_number(key.set()) {
        Some((kind, _)) => AlgorithmIdentifierRef { oid: XMSS[kind], parameters: None },
        None => slh_dsa_algorithm(key.set(), key.prehash)?,
    };
    spki(algorithm, &raw(key))
}

/// The draft's identifier, with the key in an OCTET STRING.
pub(super) fn encode_draft(key: &PublicKey) -> Option<Vec<u8>> {
    let oid = XMSS_DRAFT[xmss_number(key.set())?.0];
    let wrapped = OctetStringRef::new(&raw(key)).and_then(|key| key.to_der()).ok()?;
    spki(AlgorithmIdentifierRef { oid, parameters: None }, &wrapped)
}

/// `None` unless the set is one of SLH-DSA.
pub(super) fn encode_secret(key: &SecretKey) -> Option<Zeroizing<Vec<u8>>> {
    let algorithm = slh_dsa_algorithm(&key.set, key.prehash)?;
    let info = PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(key.as_bytes()).ok()?);
    info.to_der().ok().map(Zeroizing::new)
}

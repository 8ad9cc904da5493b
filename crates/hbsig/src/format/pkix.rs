//! The forms that other tools read: SubjectPublicKeyInfo and PKCS #8.

use hbs_core::PreHash;
use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::record::{PublicRecord, SecretRecord};
use crate::description::{Catalogue, Convention, Description, Identifier};
use crate::error::Error;

/// The keys that are most often given by mistake, by the start of their identifiers.
const OTHERS: [(&str, &str); 12] = [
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
    ("1.3.9999.6.", "a key of an earlier SPHINCS+ than 3.1, or of a hybrid with it"),
];

/// The sets that have this identifier. Those of XMSS and of LMS share theirs.
fn sets_of<S: Catalogue>(oid: ObjectIdentifier) -> impl Iterator<Item = (S, Identifier)> {
    S::all().filter_map(move |set| {
        let identifier = *set.description().identifiers.iter().find(|known| known.oid == oid)?;
        Some((set, identifier))
    })
}

/// The first set that has this algorithm.
fn look_up<S: Catalogue>(algorithm: AlgorithmIdentifierRef<'_>) -> Result<(S, Identifier), Error> {
    let (set, identifier) = sets_of(algorithm.oid).next().ok_or_else(|| unknown(algorithm.oid))?;
    if identifier.convention == Convention::Rfc9909 && algorithm.parameters.is_some() {
        return Err(damaged("an SLH-DSA identifier has no parameters"));
    }
    // Bouncy Castle reads a NULL there, as is the habit with RSA.
    if identifier.convention == Convention::Rfc9708
        && algorithm.parameters.is_some_and(|any| !any.is_null())
    {
        return Err(damaged("the identifier of HSS has no parameters"));
    }
    Ok((set, identifier))
}

pub(crate) fn foreign_state() -> Error {
    Error::refused(
        "a stateful secret key of another tool is taken over only if it is of LMS or HSS, by `hbsig \
         import` with no --set; for any other, make a new key",
    )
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

pub(super) fn decode_public<S: Catalogue>(der: &[u8]) -> Result<PublicRecord<S>, Error> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(damaged)?;
    let bytes =
        info.subject_public_key.as_bytes().ok_or_else(|| damaged("it ends within a byte"))?;
    let (set, identifier) = look_up::<S>(info.algorithm)?;
    if identifier.convention == Convention::Rfc9708 {
        return decode_hss(unwrapped(bytes));
    }
    if set.description().number.is_none() {
        return Ok(PublicRecord { prehash: identifier.prehash, ..PublicRecord::new(set, bytes) });
    }
    let (number, key) =
        unwrapped(bytes).split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    let (number, oid) = (u32::from_be_bytes(*number), identifier.oid);
    let found = sets_of::<S>(oid).find(|(set, _)| set.description().number == Some(number));
    let missing = || Error::Format(format!("this hbsig has no set number {number:#x} under {oid}"));
    let (set, _) = found.ok_or_else(missing)?;
    let expected = set.description().public_key_bytes as usize;
    hbs_core::Error::check_length("public key", expected, key.len())?;
    Ok(PublicRecord::new(set, key))
}

/// Drafts put a stateful key in an OCTET STRING. The key itself starts with zero, and so is none.
fn unwrapped(key: &[u8]) -> &[u8] {
    <&OctetStringRef>::from_der(key).map_or(key, OctetStringRef::as_bytes)
}

pub(super) fn decode_hss<S: Catalogue>(key: &[u8]) -> Result<PublicRecord<S>, Error> {
    let rule = "an HSS key has 1 to 8 levels, two known types of one hash, and their length";
    Ok(PublicRecord::new(S::of_key(key).ok_or_else(|| damaged(rule))?, key))
}

pub(super) fn decode_secret<S: Catalogue>(der: &[u8]) -> Result<SecretRecord<S>, Error> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(damaged)?;
    let (set, identifier) = look_up::<S>(info.algorithm)?;
    match identifier.convention {
        Convention::Rfc9909 => Ok(SecretRecord {
            prehash: identifier.prehash,
            public_key: info.public_key.map(|public| public.raw_bytes().to_vec()),
            ..SecretRecord::new(set, info.private_key.as_bytes())
        }),
        Convention::Rfc9802 | Convention::XmssDraft | Convention::Rfc9708 => Err(foreign_state()),
        Convention::OpenQuantumSafe => Err(Error::Format(format!(
            "this is a secret key of {} in the form of Open Quantum Safe, which is not read; \
             import its raw bytes",
            set.description().name
        ))),
    }
}

fn spki(oid: ObjectIdentifier, key: &[u8]) -> Option<Vec<u8>> {
    let algorithm = AlgorithmIdentifierRef { oid, parameters: None };
    let subject_public_key = BitStringRef::from_bytes(key).ok()?;
    SubjectPublicKeyInfoRef { algorithm, subject_public_key }.to_der().ok()
}

/// The identifier that a standard gives to the public keys and the signatures of a set.
pub(crate) fn standard_oid(
    set: &Description,
    prehash: Option<PreHash>,
) -> Option<ObjectIdentifier> {
    let standards = [Convention::Rfc9909, Convention::Rfc9802, Convention::Rfc9708];
    standards.into_iter().find_map(|convention| set.oid(convention, prehash))
}

/// The SubjectPublicKeyInfo of a raw key, or `None` if no standard identifies the set.
pub(super) fn encode_public(
    set: &Description,
    prehash: Option<PreHash>,
    raw: &[u8],
) -> Option<Vec<u8>> {
    spki(standard_oid(set, prehash)?, raw)
}

/// The same under the draft's identifier, with the key in an OCTET STRING.
pub(super) fn encode_draft(set: &Description, raw: &[u8]) -> Option<Vec<u8>> {
    let wrapped = OctetStringRef::new(raw).and_then(|key| key.to_der()).ok()?;
    spki(set.oid(Convention::XmssDraft, None)?, &wrapped)
}

/// PKCS #8, or `None` if no standard has a form for the set's secret keys.
pub(super) fn encode_secret<S: Catalogue>(key: &SecretRecord<S>) -> Option<Zeroizing<Vec<u8>>> {
    let oid = key.set.description().oid(Convention::Rfc9909, key.prehash)?;
    let algorithm = AlgorithmIdentifierRef { oid, parameters: None };
    let info = PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(&key.bytes).ok()?);
    info.to_der().ok().map(Zeroizing::new)
}

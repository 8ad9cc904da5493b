//! The forms that other tools read: SubjectPublicKeyInfo and PKCS #8.

use hbs_core::PreHash;
use hbs_core::internal::Identifiers::{Hss, OpenQuantumSafe, SlhDsa, Xmss};
use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::record::{PublicRecord, SecretRecord};
use crate::error::Error;
use crate::set::Set;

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

/// The sets that have this identifier, each with the pre-hash that it binds their keys to. Those of
/// XMSS and of LMS share theirs.
fn sets_of(oid: ObjectIdentifier) -> impl Iterator<Item = (Set, Option<PreHash>)> {
    let oid = oid.to_string();
    Set::all().filter_map(move |set| match set.identifiers() {
        SlhDsa { prehashed, prehash, .. } if prehashed == oid => Some((set, Some(prehash))),
        SlhDsa { pure: own, .. } | OpenQuantumSafe(own) | Hss(own) if own == oid => {
            Some((set, None))
        }
        Xmss { rfc9802, draft } if rfc9802 == oid || draft == oid => Some((set, None)),
        _ => None,
    })
}

/// The first set that has this algorithm.
fn look_up(algorithm: AlgorithmIdentifierRef<'_>) -> Result<(Set, Option<PreHash>), Error> {
    let found = sets_of(algorithm.oid).next().ok_or_else(|| unknown(algorithm.oid))?;
    match (found.0.identifiers(), algorithm.parameters) {
        (SlhDsa { .. }, Some(_)) => Err(damaged("an SLH-DSA identifier has no parameters")),
        // Bouncy Castle reads a NULL there, as is the habit with RSA.
        (Hss(_), Some(any)) if !any.is_null() => {
            Err(damaged("the identifier of HSS has no parameters"))
        }
        _ => Ok(found),
    }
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

pub(super) fn decode_public(der: &[u8]) -> Result<PublicRecord, Error> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(damaged)?;
    let bytes =
        info.subject_public_key.as_bytes().ok_or_else(|| damaged("it ends within a byte"))?;
    let (set, prehash) = look_up(info.algorithm)?;
    if let Hss(_) = set.identifiers() {
        return decode_hss(unwrapped(bytes));
    }
    if set.number().is_none() {
        return Ok(PublicRecord { prehash, ..PublicRecord::new(set, bytes) });
    }
    let (number, key) =
        unwrapped(bytes).split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    let (number, oid) = (u32::from_be_bytes(*number), info.algorithm.oid);
    let found = sets_of(oid).find(|(set, _)| set.number() == Some(number));
    let missing = || Error::Format(format!("this hbsig has no set number {number:#x} under {oid}"));
    let (set, _) = found.ok_or_else(missing)?;
    let expected = set.public_key_bytes() as usize;
    hbs_core::Error::check_length("public key", expected, key.len())?;
    Ok(PublicRecord::new(set, key))
}

/// Drafts put a stateful key in an OCTET STRING. The key itself starts with zero, and so is none.
fn unwrapped(key: &[u8]) -> &[u8] {
    <&OctetStringRef>::from_der(key).map_or(key, OctetStringRef::as_bytes)
}

pub(super) fn decode_hss(key: &[u8]) -> Result<PublicRecord, Error> {
    let rule = "an HSS key has 1 to 8 levels, two known types of one hash, and their length";
    Ok(PublicRecord::new(Set::of_key(key).ok_or_else(|| damaged(rule))?, key))
}

pub(super) fn decode_secret(der: &[u8]) -> Result<SecretRecord, Error> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(damaged)?;
    let (set, prehash) = look_up(info.algorithm)?;
    match set.identifiers() {
        SlhDsa { .. } => Ok(SecretRecord {
            prehash,
            public_key: info.public_key.map(|public| public.raw_bytes().to_vec()),
            ..SecretRecord::new(set, info.private_key.as_bytes())
        }),
        _ if set.is_stateful() => Err(foreign_state()),
        _ => Err(Error::Format(format!(
            "this is a secret key of {set} in the form of Open Quantum Safe, which is not read; \
             import its raw bytes"
        ))),
    }
}

pub(super) fn spki(oid: ObjectIdentifier, key: &[u8]) -> Option<Vec<u8>> {
    let algorithm = AlgorithmIdentifierRef { oid, parameters: None };
    let subject_public_key = BitStringRef::from_bytes(key).ok()?;
    SubjectPublicKeyInfoRef { algorithm, subject_public_key }.to_der().ok()
}

/// The identifier that a standard gives to the public keys and the signatures of a set.
pub(crate) fn standard_oid(set: &Set, prehash: Option<PreHash>) -> Option<ObjectIdentifier> {
    match (set.identifiers(), prehash) {
        (SlhDsa { pure: oid, .. } | Xmss { rfc9802: oid, .. } | Hss(oid), None) => oid.parse().ok(),
        (SlhDsa { prehashed, prehash, .. }, Some(hash)) if hash == prehash => {
            prehashed.parse().ok()
        }
        _ => None,
    }
}

/// The SubjectPublicKeyInfo under the draft's identifier, with the key in an OCTET STRING.
pub(super) fn encode_draft(set: &Set, raw: &[u8]) -> Option<Vec<u8>> {
    let wrapped = OctetStringRef::new(raw).and_then(|key| key.to_der()).ok()?;
    let Xmss { draft, .. } = set.identifiers() else { return None };
    spki(draft.parse().ok()?, &wrapped)
}

/// PKCS #8, or `None` if no standard has a form for the set's secret keys.
pub(super) fn encode_secret(key: &SecretRecord) -> Option<Zeroizing<Vec<u8>>> {
    let oid = standard_oid(&key.set, key.prehash).filter(|_| !key.set.is_stateful())?;
    let algorithm = AlgorithmIdentifierRef { oid, parameters: None };
    let info = PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(&key.bytes).ok()?);
    info.to_der().ok().map(Zeroizing::new)
}

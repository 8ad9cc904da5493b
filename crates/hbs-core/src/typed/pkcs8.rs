//! The traits of `pkcs8` and `spki`: SLH-DSA as in RFC 9909, and XMSS and HSS as in RFC 9802.
//!
//! A key of another set than the type's is an error, and so is a set that has no identifier. That
//! includes a key for HashSLH-DSA, since a typed key could not keep to its one pre-hash. A stateful
//! secret key has no encoding, because a copy of it would sign with spent indices.

use pkcs8::der::Decode;
use pkcs8::der::asn1::{BitString, BitStringRef, OctetStringRef};
use pkcs8::spki::{
    self, AlgorithmIdentifierOwned, DynAssociatedAlgorithmIdentifier,
    DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding,
};
use pkcs8::{
    AlgorithmIdentifierRef, Document, EncodePublicKey, ObjectIdentifier, SubjectPublicKeyInfoRef,
};

use super::info::{Identifiers, NamedSet};
use super::set::ParameterSet;
use super::signature::Signature;
use super::verifying_key::VerifyingKey;

/// The identifier under which keys and signatures of `P` are written.
pub(crate) fn written<P: NamedSet>() -> spki::Result<AlgorithmIdentifierRef<'static>> {
    match P::IDENTIFIERS {
        Identifiers::SlhDsa { pure: oid, .. }
        | Identifiers::Xmss { rfc9802: oid, .. }
        | Identifiers::Hss(oid) => {
            Ok(AlgorithmIdentifierRef { oid: ObjectIdentifier::new_unwrap(oid), parameters: None })
        }
        Identifiers::OpenQuantumSafe(_) | Identifiers::None => Err(spki::Error::KeyMalformed),
    }
}

pub(crate) fn written_owned<P: NamedSet>() -> spki::Result<AlgorithmIdentifierOwned> {
    Ok(AlgorithmIdentifierOwned { oid: written::<P>()?.oid, parameters: None })
}

/// Checks that `algorithm` is one of `accepted`, none of which has parameters.
pub(crate) fn check(algorithm: &AlgorithmIdentifierRef<'_>, accepted: &[&str]) -> spki::Result<()> {
    if !accepted.iter().any(|oid| ObjectIdentifier::new_unwrap(oid) == algorithm.oid) {
        return Err(spki::Error::OidUnknown { oid: algorithm.oid });
    }
    algorithm.parameters.is_none().then_some(()).ok_or(spki::Error::KeyMalformed)
}

/// Drafts put a stateful key in an OCTET STRING. A bare one starts with zero, and so is none.
fn unwrapped(key: &[u8]) -> &[u8] {
    <&OctetStringRef>::from_der(key).map_or(key, OctetStringRef::as_bytes)
}

impl<P: ParameterSet + NamedSet> EncodePublicKey for VerifyingKey<P> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let bytes = [P::KEY_PREFIX, self.as_bytes()].concat();
        let subject_public_key = BitStringRef::from_bytes(&bytes)?;
        SubjectPublicKeyInfoRef { algorithm: written::<P>()?, subject_public_key }.try_into()
    }
}

/// This also reads the identifiers of the draft before RFC 9802, and those that Open Quantum Safe
/// gave to SPHINCS+ 3.1.
impl<P: ParameterSet + NamedSet> TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey<P> {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        let mut bytes = info.subject_public_key.as_bytes().ok_or(spki::Error::KeyMalformed)?;
        match P::IDENTIFIERS {
            Identifiers::None => check(&info.algorithm, &[])?,
            Identifiers::SlhDsa { pure: oid, .. } | Identifiers::OpenQuantumSafe(oid) => {
                check(&info.algorithm, &[oid])?;
            }
            Identifiers::Xmss { rfc9802, draft } => {
                check(&info.algorithm, &[rfc9802, draft])?;
                bytes = unwrapped(bytes);
            }
            Identifiers::Hss(oid) => {
                let parameters = info.algorithm.parameters.filter(|value| !value.is_null());
                check(&AlgorithmIdentifierRef { parameters, ..info.algorithm }, &[oid])?;
                bytes = unwrapped(bytes);
            }
        }
        let key = bytes.strip_prefix(P::KEY_PREFIX).and_then(|key| Self::from_bytes(key).ok());
        key.ok_or(spki::Error::KeyMalformed)
    }
}

impl<P: ParameterSet + NamedSet> DynAssociatedAlgorithmIdentifier for VerifyingKey<P> {
    fn algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        written_owned::<P>()
    }
}

impl<P: ParameterSet + NamedSet> DynSignatureAlgorithmIdentifier for VerifyingKey<P> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        written_owned::<P>()
    }
}

impl<P> SignatureBitStringEncoding for Signature<P> {
    fn to_bitstring(&self) -> pkcs8::der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}

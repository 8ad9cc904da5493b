//! The traits of the crate `spki`, by which certificate builders take a key. They fail for a set
//! that no standard identifies.

use hbs_core::PreHash;
use pkcs8::der::asn1::BitString;
use pkcs8::der::{self, Document, Encode};
use pkcs8::spki::{
    self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, EncodePublicKey,
    SignatureBitStringEncoding, SubjectPublicKeyInfoRef,
};

use super::signing::Signature;
use crate::format::{Encoding, standard_oid};
use crate::public::PublicKey;
use crate::set::Set;
use crate::signer::Signer;

impl EncodePublicKey for PublicKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let der = self.encode(Encoding::Der).map_err(|_| spki::Error::KeyMalformed)?;
        Ok(der.try_into()?)
    }
}

/// This gives `DecodePublicKey` too.
impl TryFrom<SubjectPublicKeyInfoRef<'_>> for PublicKey {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        Self::decode(&info.to_der()?).map_err(|_| spki::Error::KeyMalformed)
    }
}

/// RFC 9909 and RFC 9802 give a key and its signatures one identifier.
fn algorithm(set: &Set, prehash: Option<PreHash>) -> spki::Result<AlgorithmIdentifierOwned> {
    let oid = standard_oid(set, prehash).ok_or(spki::Error::KeyMalformed)?;
    Ok(AlgorithmIdentifierOwned { oid, parameters: None })
}

impl DynSignatureAlgorithmIdentifier for PublicKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        algorithm(self.set(), self.prehash())
    }
}

impl DynSignatureAlgorithmIdentifier for Signer {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        algorithm(self.set(), self.prehash)
    }
}

impl SignatureBitStringEncoding for Signature {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}

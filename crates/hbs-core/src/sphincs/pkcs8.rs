//! The traits of `pkcs8` on a secret key of SLH-DSA (RFC 9909).

use pkcs8::der::asn1::OctetStringRef;
use pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier};
use pkcs8::{EncodePrivateKey, KeyError, PrivateKeyInfoRef, SecretDocument};

use super::key::SigningKey;
use super::set::SphincsSet;
use crate::typed::info::{Identifiers, NamedSet};
use crate::typed::pkcs8::{check, written, written_owned};

impl<P: SphincsSet + NamedSet> EncodePrivateKey for SigningKey<P> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        PrivateKeyInfoRef::new(written::<P>()?, OctetStringRef::new(self.as_bytes())?).try_into()
    }
}

/// This checks the root, which costs as much as making a key.
impl<P: SphincsSet + NamedSet> TryFrom<PrivateKeyInfoRef<'_>> for SigningKey<P> {
    type Error = pkcs8::Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> pkcs8::Result<Self> {
        let Identifiers::SlhDsa { pure, .. } = P::IDENTIFIERS else {
            return Err(spki::Error::OidUnknown { oid: info.algorithm.oid }.into());
        };
        check(&info.algorithm, &[pure])?;
        let agrees = |key: &Self| {
            info.public_key
                .is_none_or(|stated| stated.raw_bytes() == key.verifying_key().as_bytes())
        };
        let key = Self::from_bytes(info.private_key.as_bytes()).ok().filter(agrees);
        key.ok_or(pkcs8::Error::KeyMalformed(KeyError::Invalid))
    }
}

impl<P: SphincsSet + NamedSet> DynSignatureAlgorithmIdentifier for SigningKey<P> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        written_owned::<P>()
    }
}

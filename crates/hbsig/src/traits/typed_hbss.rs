//! The same for HBSS. Only public keys convert: a typed secret key does not count its signatures.

use hbss::{ReadAt, VerifyingKey};

use super::typed::check_set;
use crate::error::Error;
use crate::public::PublicKey;

impl<P: hbss::Set, B: ReadAt + AsRef<[u8]>> From<&VerifyingKey<P, B>> for PublicKey {
    fn from(key: &VerifyingKey<P, B>) -> Self {
        Self::from_record(crate::format::PublicRecord::new(P::PARAMS.into(), key.bytes().as_ref()))
            .expect("a key of this very set")
    }
}

impl<P: hbss::Set, B: ReadAt + AsRef<[u8]>> From<VerifyingKey<P, B>> for PublicKey {
    fn from(key: VerifyingKey<P, B>) -> Self {
        Self::from(&key)
    }
}

/// A table is loaded into memory.
impl<P: hbss::Set> TryFrom<&PublicKey> for VerifyingKey<P, Vec<u8>> {
    type Error = Error;

    fn try_from(key: &PublicKey) -> Result<Self, Error> {
        check_set(key.set(), key.prehash(), P::NAME)?;
        Ok(Self::from_bytes(key.encode(crate::format::Encoding::Raw)?)?.with_compute(key.compute))
    }
}

impl<P: hbss::Set> TryFrom<PublicKey> for VerifyingKey<P, Vec<u8>> {
    type Error = Error;

    fn try_from(key: PublicKey) -> Result<Self, Error> {
        Self::try_from(&key)
    }
}

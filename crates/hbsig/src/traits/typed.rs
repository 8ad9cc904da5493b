//! Conversions between keys by name and keys that carry their set in their type.
//!
//! A key of another set is refused, and so is one that its identifier binds to a pre-hash, which a
//! typed key would not apply.

use hbs_core::sphincs::{self, SphincsSet};
use hbs_core::{ListedSet, PreHash, StatefulSet, VerifyingKey, xmss};

use super::signing::Signature;
use crate::error::Error;
use crate::format::SecretRecord;
use crate::public::PublicKey;
use crate::secret::SecretKey;
use crate::set::Set;
use crate::settings::Settings;

pub(super) fn check_set(found: &Set, prehash: Option<PreHash>, wanted: &str) -> Result<(), Error> {
    match prehash {
        _ if found.name() != wanted => {
            Err(Error::Format(format!("this is a key of {found}, not of {wanted}")))
        }
        Some(hash) => Err(Error::refused(format!(
            "this key is for the pre-hash {} only, which a typed key cannot be",
            hash.name()
        ))),
        None => Ok(()),
    }
}

/// Implements a conversion of a value by that of a reference to it.
macro_rules! by_value_too {
    (From<$from:ty> for $to:ty, $($generics:tt)*) => {
        impl<$($generics)*> From<$from> for $to {
            fn from(key: $from) -> Self {
                Self::from(&key)
            }
        }
    };
    (TryFrom<$from:ty> for $to:ty, $($generics:tt)*) => {
        impl<$($generics)*> TryFrom<$from> for $to {
            type Error = Error;

            fn try_from(key: $from) -> Result<Self, Error> {
                Self::try_from(&key)
            }
        }
    };
}

impl<P: ListedSet> From<&VerifyingKey<P>> for PublicKey {
    fn from(key: &VerifyingKey<P>) -> Self {
        Self::from_bytes(&Set::of::<P>(), key.as_bytes()).expect("a key of this very set")
    }
}
by_value_too!(From<VerifyingKey<P>> for PublicKey, P: ListedSet);

impl<P: ListedSet> TryFrom<&PublicKey> for VerifyingKey<P> {
    type Error = Error;

    fn try_from(key: &PublicKey) -> Result<Self, Error> {
        check_set(key.set(), key.prehash(), Set::of::<P>().of_public_keys().name())?;
        key.check_options(&hbs_core::Options::new())?;
        Ok(Self::from_bytes(key.as_bytes()?)?.with_compute(key.compute))
    }
}
by_value_too!(TryFrom<PublicKey> for VerifyingKey<P>, P: ListedSet);

fn secret_key<P: ListedSet>(bytes: &[u8]) -> SecretKey {
    let record = SecretRecord::new(Set::of::<P>(), bytes);
    SecretKey::from_record(&record, None, &Settings::new()).expect("a key of this very set")
}

/// This checks the root, which costs as much as making the key.
impl<P: ListedSet + SphincsSet> From<&sphincs::SigningKey<P>> for SecretKey {
    fn from(key: &sphincs::SigningKey<P>) -> Self {
        secret_key::<P>(key.as_bytes())
    }
}
by_value_too!(From<sphincs::SigningKey<P>> for SecretKey, P: ListedSet + SphincsSet);

impl<P: ListedSet + SphincsSet> TryFrom<&SecretKey> for sphincs::SigningKey<P> {
    type Error = Error;

    fn try_from(key: &SecretKey) -> Result<Self, Error> {
        check_set(key.set(), key.prehash, P::NAME)?;
        Ok(Self::from_bytes(key.as_bytes())?.with_compute(key.settings.chosen_compute()))
    }
}
by_value_too!(TryFrom<SecretKey> for sphincs::SigningKey<P>, P: ListedSet + SphincsSet);

/// Neither key has any indices: they stay in the store that holds them.
impl<P: ListedSet + StatefulSet> From<xmss::SecretKey<P>> for SecretKey {
    fn from(key: xmss::SecretKey<P>) -> Self {
        secret_key::<P>(key.as_bytes())
    }
}

/// Neither key has any indices: they stay in the store that holds them.
impl<P: ListedSet + StatefulSet> TryFrom<SecretKey> for xmss::SecretKey<P> {
    type Error = Error;

    fn try_from(key: SecretKey) -> Result<Self, Error> {
        check_set(key.set(), key.prehash, P::NAME)?;
        Ok(Self::from_bytes(key.as_bytes(), key.settings.stateful)?)
    }
}

impl<P> From<hbs_core::Signature<P>> for Signature {
    fn from(signature: hbs_core::Signature<P>) -> Self {
        signature.as_bytes().into()
    }
}

impl<P: hbs_core::internal::SignatureLengths> TryFrom<&Signature> for hbs_core::Signature<P> {
    type Error = Error;

    fn try_from(signature: &Signature) -> Result<Self, Error> {
        Ok(signature.as_bytes().try_into()?)
    }
}

//! The traits of `serde`. Bytes are in hex for a format that people read.

use hbs_core::PreHash;
use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serdect::slice::HexLowerOrBin;

use super::signing::Signature;
use crate::fingerprint::Fingerprint;
use crate::format::{PublicRecord, standard_oid};
use crate::public::PublicKey;
use crate::set::Set;
use crate::settings::Settings;

/// A set is its name.
impl Serialize for Set {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Set {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Serialize for Signature {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serdect::slice::serialize_hex_lower_or_bin(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Signature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serdect::slice::deserialize_hex_or_bin_vec(deserializer).map(Self::from)
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serdect::slice::serialize_hex_lower_or_bin(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = serdect::slice::deserialize_hex_or_bin_vec(deserializer)?;
        let wrong = |bytes: Vec<u8>| D::Error::invalid_length(bytes.len(), &"32 bytes");
        bytes.try_into().map(Self).map_err(wrong)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "PublicKey")]
struct Fields {
    set: Set,
    key: HexLowerOrBin,
    #[serde(default)]
    prehash: Option<String>,
}

/// A public key has the fields `set`, `key` and `prehash`. A chain is no part of it.
impl Serialize for PublicKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let key = self.as_bytes().map_err(S::Error::custom)?.to_vec();
        let prehash = self.prehash().map(|hash| hash.name().into());
        Fields { set: self.set().clone(), key: key.into(), prehash }.serialize(serializer)
    }
}

/// As in [`PublicKey::decode`], a set too small to be secure is refused.
impl<'de> Deserialize<'de> for PublicKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Fields { set, key, prehash } = Fields::deserialize(deserializer)?;
        let identified = |name: String| {
            let hash =
                PreHash::ALL.iter().copied().find(|hash| hash.name().eq_ignore_ascii_case(&name));
            hash.filter(|&hash| standard_oid(&set, Some(hash)).is_some())
                .ok_or_else(|| D::Error::custom(format!("no key of {set} is for that pre-hash")))
        };
        let prehash = prehash.map(identified).transpose()?;
        let record = PublicRecord { set, bytes: key.into(), prehash, certificate: None };
        Self::from_record(record)
            .and_then(|key| key.under(&Settings::new()))
            .map_err(D::Error::custom)
    }
}

//! A set as its name, and a public key as its bytes: in hex for a format that people read.

use alloc::{string::String, vec::Vec};

use serdect::serde::de::Error as _;
use serdect::serde::{Deserialize, Deserializer, Serialize, Serializer};
use serdect::slice::{deserialize_hex_or_bin_vec, serialize_hex_lower_or_bin};

use crate::{Params, ReadAt, Set, VerifyingKey};

impl Serialize for Params {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Any valid name is read. Ask [`Params::is_insecure`] of one that came from a stranger.
impl<'de> Deserialize<'de> for Params {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl<P: Set, B: ReadAt + AsRef<[u8]>> Serialize for VerifyingKey<P, B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_hex_lower_or_bin(self.bytes(), serializer)
    }
}

impl<'de, P: Set> Deserialize<'de> for VerifyingKey<P, Vec<u8>> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(deserialize_hex_or_bin_vec(deserializer)?).map_err(D::Error::custom)
    }
}

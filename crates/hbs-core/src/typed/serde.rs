//! Public keys and signatures as their bytes: in hex for a format that people read.

use serdect::serde::de::Error as _;
use serdect::serde::{Deserialize, Deserializer, Serialize, Serializer};
use serdect::slice::{deserialize_hex_or_bin_vec, serialize_hex_lower_or_bin};

use super::set::ParameterSet;
use super::set::SignatureLengths;
use super::signature::Signature;
use super::verifying_key::VerifyingKey;

impl<P: ParameterSet> Serialize for VerifyingKey<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_hex_lower_or_bin(self, serializer)
    }
}

impl<'de, P: ParameterSet> Deserialize<'de> for VerifyingKey<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(&deserialize_hex_or_bin_vec(deserializer)?).map_err(D::Error::custom)
    }
}

impl<P> Serialize for Signature<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_hex_lower_or_bin(self, serializer)
    }
}

impl<'de, P: SignatureLengths> Deserialize<'de> for Signature<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = deserialize_hex_or_bin_vec(deserializer)?;
        let wrong = |_| D::Error::invalid_length(bytes.len(), &"a signature of this set");
        Self::try_from(&bytes[..]).map_err(wrong)
    }
}

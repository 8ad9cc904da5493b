//! Tests through the public interface, in one binary so that they link once.

#![cfg(feature = "std")]

mod bad_input;
mod capacity;
mod counting;
mod model;
mod names;
mod signing;

use hbss::dynamic::{PublicKey, SecretKey};
use hbss::{Compute, Limits, Options, Params};
use sha2::{Digest, Sha512};

const LAX: Limits = Limits::new().allow_insecure();

/// One small set of each variant.
const TOYS: [&str; 5] = [
    "HBSS-SHA256-m5-k19",
    "HBSS1D-SHA256-m6-k16",
    "HBSS-Chain-SHA256-m5-k19-s8",
    "HBSS-Merkle-SHA256-m5-k19",
    "HBSS-Multi-SHA256-m5-k19",
];

fn set(name: &str) -> Params {
    name.parse().unwrap()
}

fn seed(params: Params, number: u32) -> Vec<u8> {
    let block = |i: u32| Sha512::digest([number, i].map(u32::to_be_bytes).as_flattened());
    (0..3).flat_map(block).take(params.seed_bytes() as usize).collect()
}

fn key_on(name: &str, number: u32, compute: Compute) -> SecretKey {
    SecretKey::from_seed(set(name), &seed(set(name), number), LAX, compute).unwrap()
}

fn key(name: &str) -> SecretKey {
    key_on(name, 0, Compute::new())
}

fn public(key: &SecretKey) -> PublicKey<Vec<u8>> {
    PublicKey::new(key.params(), key.public_key().unwrap()).unwrap()
}

fn bare() -> Options<'static> {
    Options::new()
}

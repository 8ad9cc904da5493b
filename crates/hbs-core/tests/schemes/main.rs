//! The schemes, over the constructions of the standards. They are one program, to link once.

mod floors;
mod lanes;
mod parts;
mod stateless;
mod stateless_cache;
mod threads;
mod verification;
mod winternitz;
mod xmss;
mod xmss_cache;

use hbs_core::sphincs::{SigningKey, SphincsSet};
use hbs_core::{Compute, Options};
use hbs_lanes::testing::test_bytes;

fn key<P: SphincsSet>(seed: u64, compute: Compute) -> SigningKey<P> {
    SigningKey::from_seed_on(&test_bytes(seed, P::SEED_BYTES), compute).unwrap()
}

fn sign<P: SphincsSet>(key: &SigningKey<P>, message: &[u8]) -> Vec<u8> {
    key.sign_with(message, &Options::new().deterministic()).unwrap().as_bytes().to_vec()
}

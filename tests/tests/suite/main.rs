//! Checks across the crates. They share one program, since each would link all the kernels.

mod batches;
mod by_name;
mod constructions;
mod custom;
mod encodings;
mod haraka;
mod lms;
mod models;
mod named;
mod peers;
mod plain;
mod tampering;
mod traits;

use hbs_core::sphincs::{SigningKey, SphincsSet};
use hbs_core::{Compute, Cpu, Options};
use hbs_lanes::testing::test_bytes;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(205), failure_persistence: None, ..Config::default() }
}

fn on(cpu: Cpu) -> Compute {
    Compute::new().on(cpu).one_thread()
}

fn key<P: SphincsSet>(seed: u64, compute: Compute) -> SigningKey<P> {
    SigningKey::from_seed_on(&test_bytes(seed, P::SEED_BYTES), compute).unwrap()
}

fn sign<P: SphincsSet>(key: &SigningKey<P>, message: &[u8]) -> Vec<u8> {
    key.sign_with(message, &Options::new().deterministic()).unwrap().as_bytes().to_vec()
}

/// A named set's key, with a store in memory if it needs one.
fn named(name: &str, seed: u64, compute: Compute) -> (hbsig::Signer, hbsig::PublicKey) {
    let set: hbsig::Set = name.parse().unwrap();
    let settings = hbsig::Settings::new().compute(compute);
    let key =
        hbsig::SecretKey::from_seed(&set, &test_bytes(seed, set.seed_bytes()), &settings).unwrap();
    let public = key.public_key().unwrap();
    let signer = match set.capacity() {
        Some(capacity) => key.into_signer_with(hbsig::store::hazmat::MemoryStore::new(0..capacity)),
        None => key.into_signer(),
    };
    (signer.unwrap(), public)
}

/// A quick named set of each family and hash.
const QUICK: &[&str] = &[
    "SLH-DSA-SHA2-128f",
    "SLH-DSA-SHAKE-128f",
    "SPHINCS-Haraka-192f-robust",
    "Ascon-Sign-128f-robust",
    "K-SPHINCS-LSH-128f-simple",
    "K-SPHINCS-CHAM-128f-simple",
    "K-SPHINCS-LEA-128f-robust",
    "SLH-DSA-Streebog-128f",
    "SLH-DSA-Kupyna-128f",
    "XMSSMT-SHA2_20/4_192",
    "K-XMSSMT-LEA_20/4_256",
    "LMS-SHAKE_M24_H10_W1",
    "HSS-SHA256_M32_H5_W4+H5_W2",
];

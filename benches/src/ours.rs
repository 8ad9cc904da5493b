//! This project's sets, and the plain constructions that they are measured against.

use hbs_core::plain;
use hbs_core::sphincs::{SigningKey, Size128f, Size256f, SphincsSet};
use hbsig::store::hazmat::MemoryStore;
use hbsig::{Compute, Options, PublicKey, SecretKey, Set, Settings, Signer};

use crate::baseline::Tandem;
use crate::{SEED, Subject};

/// A named set. Stateful keys keep their whole tree, and count in memory.
pub struct Named {
    /// The key.
    pub signer: Signer,
    /// Its public half.
    pub public: PublicKey,
    compute: Compute,
}

impl Named {
    /// Makes a key of the set `name`.
    pub fn new(name: &str, compute: Compute) -> Self {
        Self::of(name.parse().expect("a known set"), compute)
    }

    fn of(set: Set, compute: Compute) -> Self {
        let settings = Settings::new().compute(compute).memory_budget(256 << 20);
        let key = SecretKey::from_seed(&set, &SEED[..set.seed_bytes()], &settings).expect("a seed");
        let public = key.public_key().expect("a new key");
        let signer = match set.capacity() {
            Some(capacity) => key.into_signer_with(MemoryStore::new(0..capacity)),
            None => key.into_signer(),
        };
        Self { signer: signer.expect("the right kind of signer"), public, compute }
    }
}

impl Subject for Named {
    fn keygen(&mut self) {
        *self = Self::of(self.signer.set().clone(), self.compute);
    }

    fn remaining(&self) -> u64 {
        self.signer.remaining().expect("a store in memory").unwrap_or(u64::MAX)
    }

    fn sign(&mut self, message: &[u8]) -> Vec<u8> {
        self.signer.sign(message, &Options::new().deterministic()).expect("an index is left")
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        self.public.verify(message, signature, &Options::new()).is_ok()
    }
}

struct Typed<P: SphincsSet>(SigningKey<P>);

impl<P: SphincsSet> Typed<P> {
    fn new() -> Self {
        let key = SigningKey::from_seed_on(&SEED[..P::SEED_BYTES], Compute::new().one_thread());
        Self(key.expect("a seed"))
    }
}

impl<P: SphincsSet> Subject for Typed<P> {
    fn keygen(&mut self) {
        *self = Self::new();
    }

    fn sign(&mut self, message: &[u8]) -> Vec<u8> {
        let signature = self.0.sign_with(message, &Options::new().deterministic());
        signature.expect("bytes in memory").as_bytes().to_vec()
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        self.0.verifying_key().verify_with(message, signature, &Options::new()).is_ok()
    }
}

/// The set `name` with one hash at a time: by the crates `streebog` and `kupyna`, or by our own
/// one-message Tandem-DM.
pub fn plain(name: &str) -> Option<Box<dyn Subject>> {
    type Cham = Tandem<hbs_cham::Cham128_256>;
    type Lea = Tandem<hbs_lea::Lea256>;
    Some(match name {
        "SLH-DSA-Streebog-128f" => {
            Box::new(Typed::<Size128f<plain::Block<streebog::Streebog512>>>::new())
        }
        "SPHINCS-Streebog-128f-robust" => {
            type Hash = streebog::Streebog256;
            Box::new(Typed::<Size128f<plain::Block<Hash, Hash, true>>>::new())
        }
        "SLH-DSA-Kupyna-128f" => {
            Box::new(Typed::<Size128f<plain::Block<kupyna::Kupyna256>>>::new())
        }
        "K-SPHINCS-CHAM-256f-simple" => Box::new(Typed::<Size256f<Cham>>::new()),
        "K-SPHINCS-LEA-256f-simple" => Box::new(Typed::<Size256f<Lea>>::new()),
        _ => return None,
    })
}

//! Key generation, signing and verification. Each gives the public key and the signature.

use hbs_core::sphincs::{SigningKey, SphincsSet};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{SecretKey, Settings};
use hbs_core::{Compute, Cpu, Error, Options, ParameterSet, StatefulSet, VerifyingKey};
use hbss::{Limits, Params, dynamic};

use crate::Outcome;
use crate::primitives::bytes;

/// It ends within a word, and past the first block of most hashes.
const MESSAGE_BYTES: usize = 139;

fn on(cpu: Cpu) -> Compute {
    Compute::new().on(cpu).one_thread()
}

pub fn sphincs<P: SphincsSet>(cpu: Cpu) -> Outcome {
    let key = SigningKey::<P>::from_seed_on(&bytes(P::SEED_BYTES), on(cpu))?;
    let signature = key.sign_with(&bytes(MESSAGE_BYTES), &Options::new().deterministic())?;
    verified(&key.verifying_key().with_compute(on(cpu)), signature.as_bytes())
}

pub fn stateful<P: StatefulSet>(cpu: Cpu, index: u64) -> Outcome {
    let settings = Settings::new().compute(on(cpu)).work_ahead(false);
    let key = SecretKey::<P>::from_seed(&bytes(P::SEED_BYTES), settings)?;
    let key = key.into_signer(MemoryStore::new(index..index + 1));
    let signature = key.sign_with(&bytes(MESSAGE_BYTES), &Options::new())?;
    verified(&key.verifying_key().with_compute(on(cpu)), signature.as_bytes())
}

/// One signature takes the serial kernels for its nodes, and a batch takes the wide ones.
fn verified<P: ParameterSet>(key: &VerifyingKey<P>, signature: &[u8]) -> Outcome {
    let message = bytes(MESSAGE_BYTES);
    key.verify_with(&message, signature, &Options::new())?;
    let batch = [(&message[..], signature), (&message[1..], signature)];
    match key.verify_batch(batch, &Options::new())[..] {
        [Ok(()), Err(Error::InvalidSignature)] => Ok([key.as_bytes(), signature].concat()),
        ref answers => Err(format!("a good and a bad signature gave {answers:?}").into()),
    }
}

pub fn hbss(cpu: Cpu, name: &str) -> Outcome {
    let params: Params = name.parse()?;
    let (seed, message) = (bytes(params.seed_bytes() as usize), bytes(MESSAGE_BYTES));
    let key =
        dynamic::SecretKey::from_seed(params, &seed, Limits::new().allow_insecure(), on(cpu))?;
    let public = dynamic::PublicKey::new(params, key.public_key()?)?.with_compute(on(cpu));
    let signature = key.sign(&message, &Options::new())?;
    public.verify(&message, &signature, &Options::new())?;
    match public.verify(&message[1..], &signature, &Options::new()) {
        Err(Error::InvalidSignature) => Ok([&public.bytes()[..], &signature].concat()),
        answer => Err(format!("a bad signature gave {answer:?}").into()),
    }
}

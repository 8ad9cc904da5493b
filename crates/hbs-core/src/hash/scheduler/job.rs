//! How a scheme asks a construction for a scheduler.

use hbs_lanes::{Cpu, Secrecy};

use super::base::Scheduler;

/// What a construction is keyed with.
#[derive(Clone, Copy)]
pub struct Seeds<'a> {
    /// The kernels that may run.
    pub cpu: Cpu,
    /// PK.seed.
    pub public_seed: &'a [u8],
    /// SK.seed, which a verifier does not have.
    pub secret_seed: Option<&'a [u8]>,
    /// How many chains the job walks at a time, if it builds no tree.
    pub(crate) chains: Option<usize>,
}

impl Seeds<'_> {
    /// All that a signer hashes counts as secret.
    pub fn secrecy(&self) -> Secrecy {
        if self.secret_seed.is_some() { Secrecy::Secret } else { Secrecy::Public }
    }
}

/// Work that needs a scheduler. It is called once.
pub type Job<'a> = &'a mut dyn FnMut(&mut Scheduler<'_>);

/// `TweakableHash::with_lanes` as a value.
pub type WithLanes = fn(&Seeds<'_>, Job<'_>);

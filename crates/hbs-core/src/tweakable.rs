//! What the schemes ask of a construction: that it lend them a scheduler over its kernels.

use hbs_lanes::{Cpu, Secrecy};

use crate::scheduler::Scheduler;

/// What a construction is keyed with.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    /// The kernels that may run.
    pub cpu: Cpu,
    /// PK.seed.
    pub public_seed: &'a [u8],
    /// SK.seed, which a verifier does not have.
    pub secret_seed: Option<&'a [u8]>,
}

impl Key<'_> {
    /// All that a signer hashes counts as secret.
    pub fn secrecy(&self) -> Secrecy {
        if self.secret_seed.is_some() { Secrecy::Secret } else { Secrecy::Public }
    }
}

/// Work that needs a scheduler. It is called once.
pub type Job<'a> = &'a mut dyn FnMut(&mut Scheduler<'_>);

/// `TweakableHash::run` as a value.
pub type Runner = fn(&Key<'_>, Job<'_>);

/// A construction of PRF, F, H and T with values of `N` bytes.
///
/// The state of a kernel has a type and a size that depend on the processor, and no allocator may
/// be there to hold it. So a construction does not return its kernels: it calls the scheme back.
pub trait TweakableHash<const N: usize>: 'static {
    /// Sets up kernels for `key` on the stack, and runs `job` with a scheduler over them.
    fn run(key: &Key<'_>, job: Job<'_>);

    /// `run` for a key with no secret seed. It may leave out of a program what only signers call.
    const RUN_VERIFIER: Runner = Self::run;
}

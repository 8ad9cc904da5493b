//! The tweakable hash T, and the domains that keep all uses of a hash apart.
//!
//! ```text
//! dom(d)             = "HBSS" ‖ identity of the set ‖ u8(d)
//! T(tag, z, i, data) = H(dom(0) ‖ PK.seed ‖ zeros to a block ‖ u8(tag) ‖ u8(z) ‖ 00 00 ‖ u32(i) ‖ data)
//! ```

use hbs_core::Compute;
use hbs_core::hazmat::{Job, Seeds};
use hbs_core::internal::hash::lanes::{Kernels, sphincs};
use hbs_core::internal::{Engine, WithLanes};
use hbs_lanes::{Family, declassify};
use hbs_sha::{Sha256, Sha512};

use crate::address::{COMMIT, Tweak, entry};
use crate::params::MAX_N;
use crate::{Hash, Params};

pub const DOMAIN_BYTES: usize = 10;

/// What a hash is for.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "extension needs an allocator"))]
pub enum Domain {
    Entries = 0,
    Message = 1,
    Link = 2,
    Positions = 3,
    EpochSeed = 4,
}

impl Domain {
    pub fn of(self, params: Params) -> [u8; DOMAIN_BYTES] {
        let [code, n, log_m, k_high, k_low] = params.identity();
        [b'H', b'B', b'S', b'S', code, n, log_m, k_high, k_low, self as u8]
    }
}

/// Runs `job` over T, by the kernels that `hash` gives.
pub fn run<const N: usize, F: Family>(hash: fn() -> F, key: &Seeds<'_>, job: Job<'_>) {
    sphincs::run::<Tweak, N>(&Kernels { values: hash(), nodes: hash() }, false, key, job);
}

/// The public values that every hash of one key is bound to, and the kernels to use.
#[derive(Clone, Copy)]
pub struct Instance {
    pub params: Params,
    pub compute: Compute,
    /// `dom(0) ‖ PK.seed`.
    prefix: [u8; DOMAIN_BYTES + MAX_N],
}

impl Instance {
    pub fn new(params: Params, compute: Compute, public_seed: &[u8]) -> Self {
        let mut prefix = [0; DOMAIN_BYTES + MAX_N];
        prefix[..DOMAIN_BYTES].copy_from_slice(&Domain::Entries.of(params));
        prefix[DOMAIN_BYTES..][..params.n()].copy_from_slice(public_seed);
        declassify(&mut prefix);
        Self { params, compute, prefix }
    }

    pub fn public_seed(&self) -> &[u8] {
        &self.prefix[DOMAIN_BYTES..][..self.params.n()]
    }

    /// T on the widest kernels.
    pub fn engine<'a>(&'a self, secret_seed: Option<&'a [u8]>) -> Engine<'a> {
        let with_lanes: WithLanes = match self.params.hash() {
            Hash::Sha256 => |key, job| run::<32, _>(|| Sha256, key, job),
            Hash::Sha512 => |key, job| run::<64, _>(|| Sha512, key, job),
        };
        self.engine_over(with_lanes, secret_seed)
    }

    pub fn engine_over<'a>(
        &'a self,
        with_lanes: WithLanes,
        secret_seed: Option<&'a [u8]>,
    ) -> Engine<'a> {
        Engine::new(
            with_lanes,
            self.compute,
            &self.prefix[..DOMAIN_BYTES + self.params.n()],
            secret_seed,
        )
    }
}

/// An instance with SK.seed, from which all the secrets of a key follow.
#[derive(Clone, Copy)]
pub struct Secrets<'a> {
    pub instance: &'a Instance,
    pub seed: &'a [u8],
}

impl<'a> Secrets<'a> {
    /// T on the widest kernels, able to derive secrets.
    pub fn engine(self) -> Engine<'a> {
        self.instance.engine(Some(self.seed))
    }

    /// Writes the secrets at `positions`, in any variant but `HBSS-Chain`.
    pub fn derive(self, positions: &[u32], secrets: &mut [u8]) {
        let position = |j: usize| entry(positions[j]);
        self.engine().run(&mut |scheduler| scheduler.secrets(COMMIT, position, 0, secrets));
    }
}

//! The tweakable hash T, and the domains that keep all uses of a hash apart.
//!
//! ```text
//! dom(d)             = "HBSS" ‖ identity of the set ‖ u8(d)
//! T(tag, z, i, data) = H(dom(0) ‖ PK.seed ‖ zeros to a block ‖ u8(tag) ‖ u8(z) ‖ 00 00 ‖ u32(i) ‖ data)
//! ```

use hbs_core::Compute;
use hbs_core::internal::layers::formats::{Format, Seed};
use hbs_core::internal::{Engine, Job, Key, Kind, Layer, Position, Site, layers};
use hbs_lanes::{Family, declassify};
use hbs_sha::{Sha256, Sha512};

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

/// A site of HBSS is a tag alone. Tag 0 makes the secrets that `COMMIT` hashes.
pub const fn tag(tag: u8) -> Site {
    Site { tree: 0, leaf: 0, layer: tag, kind: Kind::Fors }
}
pub const COMMIT: Site = tag(1);
pub const NODE: Site = tag(2);

/// The position of every call but those of `NODE`.
#[inline(always)]
pub const fn entry(index: u32) -> Position {
    Position(0, index)
}

/// T has the shape of a SHA-2 call of SPHINCS+, with a shorter address.
struct Tweak;

impl Format for Tweak {
    const SEED: Seed = Seed::Padded;
    const SITE: usize = 1;
    const POSITION: usize = 7;

    #[inline(always)]
    fn site(site: Site) -> [u8; 24] {
        let mut bytes = [0; 24];
        bytes[0] = if site.kind == Kind::ForsSecret { 0 } else { site.layer };
        bytes
    }

    #[inline(always)]
    fn position(Position(z, i): Position) -> [u8; 8] {
        (u64::from(z) << 56 | u64::from(i) << 8).to_be_bytes()
    }
}

/// Runs `job` over T, with `leaves` for calls on one value and `nodes` for calls on two.
pub fn run<const N: usize>(leaves: impl Family, nodes: impl Family, key: &Key<'_>, job: Job<'_>) {
    layers::sphincs::run::<Tweak, N>((&leaves, &nodes), false, key, job);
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
        let layer: Layer = match self.params.hash() {
            Hash::Sha256 => |key, job| run::<32>(Sha256, Sha256, key, job),
            Hash::Sha512 => |key, job| run::<64>(Sha512, Sha512, key, job),
        };
        self.engine_over(layer, secret_seed)
    }

    pub fn engine_over<'a>(&'a self, layer: Layer, secret_seed: Option<&'a [u8]>) -> Engine<'a> {
        Engine::new(
            layer,
            self.compute,
            &self.prefix[..DOMAIN_BYTES + self.params.n()],
            secret_seed,
        )
    }
}

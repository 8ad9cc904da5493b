//! What the schemes ask of a hash.
//!
//! A hash layer supplies two small machines that keep their values in lane form between calls.
//! Both are used as `dyn`, so the scheduler and all above it are compiled once. Values are plain
//! bytes, n each, with no gaps.

use hbs_lanes::{Cpu, Secrecy};

use crate::address::{Position, Site};
use crate::scheduler::Scheduler;

/// PRF and F. Each lane holds a site, a position and a value.
pub trait ChainHash {
    /// A power of two, at most `MAX_LANES`.
    fn lanes(&self) -> usize;
    /// Moves lane i to site i modulo the number of sites.
    fn locate(&mut self, sites: &[Site]);
    /// Gives the first lanes these positions, and the secrets that belong there.
    fn derive(&mut self, positions: &[Position]);
    /// Gives one lane a position and a value.
    fn load(&mut self, lane: usize, position: Position, value: &[u8]);
    /// In every lane, `steps` times: applies F, and adds one to the low byte of the position.
    fn step(&mut self, steps: usize);
    /// Reads the values of consecutive lanes.
    fn store(&self, first_lane: usize, values: &mut [u8]);
}

/// H. Each lane holds a site, a position, two children and a result.
pub trait NodeHash {
    /// A power of two, at most `MAX_LANES`.
    fn lanes(&self) -> usize;
    /// Moves lane i to site i modulo the number of sites.
    fn locate(&mut self, sites: &[Site]);
    /// Gives one lane the position of a parent, and its children.
    fn load(&mut self, lane: usize, position: Position, left: &[u8], right: &[u8]);
    /// Applies H in every lane.
    fn join(&mut self);
    /// Reads the results of the first lanes.
    fn store(&self, values: &mut [u8]);
    /// T of many values, or `None` if the layer compresses with an L-tree, as XMSS does.
    fn compressor(&mut self) -> Option<&mut dyn Compressor>;
}

/// T of any number of values, at the sites of a `NodeHash` and position zero.
pub trait Compressor {
    /// Takes rows of `width` values, one for each of the first lanes. `before` rows came earlier;
    /// zero starts afresh.
    fn absorb(&mut self, before: usize, width: usize, rows: &[u8]);
    /// Makes the results, after `rows` rows in all.
    fn finish(&mut self, rows: usize);
}

/// What a hash layer is keyed with.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    /// The kernels that may run.
    pub cpu: Cpu,
    /// PK.seed.
    pub public_seed: &'a [u8],
    /// SK.seed, absent in verification.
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
pub type Layer = fn(&Key<'_>, Job<'_>);

/// A hash layer with values of `N` bytes.
pub trait TweakableHash<const N: usize>: 'static {
    /// Sets up kernels for `key` on the stack, and runs `job` with a scheduler over them.
    fn run(key: &Key<'_>, job: Job<'_>);
}

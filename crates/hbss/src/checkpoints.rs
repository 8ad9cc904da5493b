//! The secrets of `HBSS-Chain`: one walk of hashes climbs the array, and one descends it.
//!
//! ```text
//! A(i) = T(UP,   0, i, A(i − 1))        A(−1) = SK.seed
//! B(i) = T(DOWN, 0, i, B(i + 1))        B(N)  = SK.seed
//! x(i) = A(i) ⊕ B(i)
//! ```
//!
//! For each block of s entries the signer keeps the values with which the walks enter it: those
//! of A for all blocks, and then those of B.

use hbs_core::hazmat::{Scheduler, Site};
use hbs_core::internal::{Lock, WithLanes};
use hbs_lanes::{Cpu, Family, MAX_LANES, Secrecy, Visitor};
use hbs_sha::{Sha256, Sha512};

use crate::address::{DOWN, UP, entry};
use crate::hashes::{Secrets, run};
use crate::params::MAX_N;
use crate::work::{Meter, in_pieces, wipe};
use crate::{Hash, Params};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Up,
    Down,
}

impl Way {
    const BOTH: [Self; 2] = [Self::Up, Self::Down];

    fn site(self) -> Site {
        if self == Self::Up { UP } else { DOWN }
    }

    /// Which of `len` entries the walk is at, `steps` after the first that it meets.
    fn place(self, steps: u64, len: u64) -> u32 {
        (if self == Self::Up { steps } else { len - 1 - steps }) as u32
    }

    /// The checkpoints of this walk, from the block that holds `index` on.
    fn checkpoints(self, params: Params, cache: &[u8], index: u32) -> &[u8] {
        let block = (u64::from(index) / params.s()) as usize;
        &cache[self as usize * (cache.len() / 2) + block * params.n()..]
    }
}

/// A hash that always picks its kernel of least latency, since a walk has nothing to fill lanes.
struct Serial<F>(F);

impl<F: Family> Family for Serial<F> {
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        self.0.serial(cpu, secrecy, visitor);
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        self.0.serial(cpu, secrecy, visitor);
    }
}

/// Takes both walks from end to end, on a thread each, and fills `cache`.
pub fn build(key: Secrets<'_>, cache: &mut [u8], meter: &mut Meter<'_>) {
    let Secrets { instance, seed: secret_seed } = key;
    let params = instance.params;
    let (n, entries, s) = (params.n(), params.entries(), params.s());
    let with_lanes: WithLanes = match params.hash() {
        Hash::Sha256 => |key, job| run::<32, _>(|| Serial(Sha256), key, job),
        Hash::Sha512 => |key, job| run::<64, _>(|| Serial(Sha512), key, job),
    };
    let (meter, lap) = (Lock::new(meter), entries.min(1 << 16));
    in_pieces(instance.compute, cache, cache.len() / 2, |walk, checkpoints| {
        let way = Way::BOTH[walk];
        instance.engine_over(with_lanes, Some(secret_seed)).run(&mut |scheduler| {
            let (hash, value) = (scheduler.value_hash(), &mut [0; MAX_N][..n]);
            hash.locate(&[way.site()]);
            value.copy_from_slice(secret_seed);
            for steps in 0..entries {
                let index = way.place(steps, entries);
                hash.load(0, entry(index), value);
                hash.f(1);
                hash.store(0, value);
                if steps & (s - 1) == 0 {
                    let block = (u64::from(index) >> s.ilog2()) as usize;
                    checkpoints[block * n..][..n].copy_from_slice(value);
                }
                if (steps + 1) & (lap - 1) == 0
                    && let Ok(mut meter) = meter.lock()
                {
                    meter.advance(lap);
                }
            }
            wipe(value);
        });
    });
}

/// Fills `out` with the secrets of whole blocks from entry `first` on, a block to a lane.
pub fn blocks(
    params: Params,
    scheduler: &mut Scheduler<'_>,
    cache: &[u8],
    first: u32,
    out: &mut [u8],
) {
    const GROUP: usize = 2 * MAX_LANES;
    let (n, s) = (params.n(), params.s() as usize);
    let mut values = [0; GROUP * MAX_N];
    out.fill(0);
    for (group, out) in out.chunks_mut((s * n).saturating_mul(GROUP)).enumerate() {
        let start = |block: usize| first + ((group * GROUP + block) * s) as u32;
        let values = &mut values[..out.len() / s];
        for way in Way::BOTH {
            values.copy_from_slice(&way.checkpoints(params, cache, start(0))[..values.len()]);
            for steps in 0..params.s() {
                let place = way.place(steps, params.s());
                if steps > 0 {
                    scheduler.f_each(&[way.site()], |block| entry(start(block) + place), values);
                }
                for (block, value) in values.chunks_exact(n).enumerate() {
                    xor(&mut out[(block * s + place as usize) * n..][..n], value);
                }
            }
        }
    }
    wipe(&mut values);
}

/// Fills `secrets` with those at `positions`.
///
/// A lane climbs from the start of its block to its position, and then descends to it from the end.
/// That is s − 1 calls wherever the position lies, so no lane waits.
pub fn open(key: Secrets<'_>, cache: &[u8], positions: &[u32], secrets: &mut [u8]) {
    let params = key.instance.params;
    let (n, s) = (params.n(), params.s());
    let checkpoint = |way: Way, p| &way.checkpoints(params, cache, p)[..n];
    // A short walk is not worth waking a thread.
    let piece = if s < 32 { positions.len() } else { MAX_LANES };
    in_pieces(key.instance.compute, secrets, piece * n, |i, secrets| {
        key.engine().run(&mut |scheduler| {
            let mut values = [0; MAX_LANES * MAX_N];
            let batches = positions[i * piece..].chunks(MAX_LANES);
            for (positions, secrets) in batches.zip(secrets.chunks_mut(MAX_LANES * n)) {
                let values = &mut values[..secrets.len()];
                let (mut sites, mut at) = ([Way::Up.site(); MAX_LANES], [0; MAX_LANES]);
                for (lane, &p) in positions.iter().enumerate() {
                    values[lane * n..][..n].copy_from_slice(checkpoint(Way::Up, p));
                    at[lane] = p & !((s - 1) as u32);
                }
                for steps in 0..s {
                    for (lane, &p) in positions.iter().enumerate() {
                        if steps == u64::from(p) & (s - 1) {
                            let value = &mut values[lane * n..][..n];
                            secrets[lane * n..][..n].copy_from_slice(value);
                            value.copy_from_slice(checkpoint(Way::Down, p));
                            (sites[lane], at[lane]) = (Way::Down.site(), p | (s - 1) as u32);
                        }
                        at[lane] = at[lane].wrapping_add_signed(if at[lane] < p { 1 } else { -1 });
                    }
                    if steps + 1 < s {
                        scheduler.f_each(&sites, |lane| entry(at[lane]), values);
                    }
                }
                xor(secrets, values);
            }
            wipe(&mut values);
        });
    });
}

fn xor(target: &mut [u8], other: &[u8]) {
    target.iter_mut().zip(other).for_each(|(target, other)| *target ^= other);
}

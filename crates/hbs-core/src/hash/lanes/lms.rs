//! The hashes of LMS, whose inputs `plain/lms.rs` shows. No input has a whole block that others
//! share, so no midstate is kept.

use hbs_lanes::{
    Absorber, Family, LaneHash, MAX_LANES, Midstate, ShortInput, Token, Word, Words, load_lane,
    splat_bytes,
};

use super::lane_form::{
    ChainStep, PositionWords, Value, chain_inline, count_up, load_values, rows_of, site_words,
    store_values,
};
use super::setup::{Construction, Kernels, schedule};
use crate::hash::address::{Position, Site};
use crate::hash::formats::{D_INTR, D_LEAF, D_PBLC, ID_BYTES};
use crate::hash::scheduler::{Compressor, NodeHash, ValueHash};
use crate::hash::scheduler::{Job, Seeds};

/// The bytes of I and q.
const SITE: usize = ID_BYTES + 4;
/// The bytes of a chain and a step.
const POSITION: usize = 3;
/// The bytes before the values of any input but those of PRF and F.
const ADDRESS: usize = SITE + 2;

/// `TweakableHash::with_lanes` for LMS. The public seed is I, and then the height of the tree.
pub fn run<const N: usize>(
    kernels: &Kernels<impl Family, impl Family>,
    seeds: &Seeds<'_>,
    job: Job<'_>,
) {
    schedule(&Seeded::<N>(seeds), kernels, seeds, job);
}

struct Seeded<'a, const N: usize>(&'a Seeds<'a>);

impl<const N: usize> Construction for Seeded<'_, N> {
    const N: usize = N;

    #[inline(always)]
    fn values<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn ValueHash)) {
        then(&mut Values::<H, N> {
            seeds: self.0,
            site: Words::zero(hash.token()),
            position: Words::zero(hash.token()),
            value: Words::zero(hash.token()),
            work: Midstate::blank(&hash),
            hash,
        });
    }

    #[inline(always)]
    fn nodes<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn NodeHash)) {
        then(&mut Nodes::<H, N> {
            id: &self.0.public_seed[..ID_BYTES],
            leaves: 1 << self.0.public_seed[ID_BYTES],
            key_pairs: [0; MAX_LANES],
            number: Words::zero(hash.token()),
            value: Words::zero(hash.token()),
            right: Words::zero(hash.token()),
            work: Midstate::blank(&hash),
            hash,
        });
    }
}

/// PRF and F.
struct Values<'a, H: LaneHash, const N: usize> {
    hash: H,
    seeds: &'a Seeds<'a>,
    /// I and q.
    site: Value<H>,
    position: PositionWords<H>,
    value: Value<H>,
    work: Midstate<H>,
}

impl<H: LaneHash, const N: usize> ChainStep for Values<'_, H, N> {
    const ADDRESSED: usize = SITE + POSITION;
}

impl<H: LaneHash, const N: usize> Values<'_, H, N> {
    #[inline(always)]
    fn set_position(&mut self, lane: usize, chain: u32, step: u32) {
        // A whole word is one store. Its last byte is not hashed.
        load_lane(self.position.as_mut(), lane, &(chain << 16 | step << 8).to_be_bytes());
    }
}

impl<H: LaneHash, const N: usize> ValueHash for Values<'_, H, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        let id = &self.seeds.public_seed[..ID_BYTES];
        let encode = |site: Site| {
            let mut bytes = [0; 24];
            bytes[..ID_BYTES].copy_from_slice(id);
            bytes[ID_BYTES..SITE].copy_from_slice(&site.key_pair.to_be_bytes());
            bytes
        };
        self.hash.token().run(
            #[inline(always)]
            || self.site = site_words(&self.hash, sites, SITE, encode),
        );
    }

    /// A secret is the step before the first, taken from SEED. Counting up then gives step 0.
    fn prf(&mut self, positions: &[Position]) {
        let seed = &self.seeds.secret_seed.expect("only a signer derives secrets")[..N];
        self.hash.token().run(
            #[inline(always)]
            || {
                for (lane, position) in positions.iter().take(H::Word::LANES).enumerate() {
                    self.set_position(lane, position.chain_number(), 0xff);
                }
                for i in 0..N.div_ceil(H::Word::BYTES) {
                    self.value.as_mut()[i] = splat_bytes(self.hash.token(), seed, i);
                }
            },
        );
        self.f(1);
    }

    fn load(&mut self, lane: usize, position: Position, value: &[u8]) {
        self.set_position(lane, position.chain_number(), position.step());
        load_lane(self.value.as_mut(), lane, &value[..N]);
    }

    #[inline(never)]
    fn f(&mut self, steps: usize) {
        let Self { hash, site, position, value, work, .. } = self;
        hash.token().run(
            #[inline(always)]
            move || {
                if const { H::INLINED_BLOCKS > 0 } {
                    let mut address = ShortInput::start(hash);
                    address.put(0, site.as_ref(), SITE);
                    address.put(SITE, position, POSITION);
                    chain_inline::<H, Self, N>(hash, address, value, steps);
                    return count_up(position, POSITION - 1, steps);
                }
                for _ in 0..steps {
                    let mut input = Absorber::start(&*hash, work);
                    input.words(site.as_ref(), SITE);
                    input.words(position, POSITION);
                    input.words(value.as_ref(), N);
                    H::finish(input, value.as_mut(), N);
                    count_up(position, POSITION - 1, 1);
                }
            },
        );
    }

    fn store(&self, first_lane: usize, values: &mut [u8]) {
        store_values::<_, N>(self.value.as_ref(), first_lane, values);
    }
}

/// H and T.
struct Nodes<'a, H: LaneHash, const N: usize> {
    hash: H,
    id: &'a [u8],
    /// The number of leaves in the tree.
    leaves: u32,
    key_pairs: [u32; MAX_LANES],
    /// q or r.
    number: PositionWords<H>,
    /// The first input, and the result.
    value: Value<H>,
    right: Value<H>,
    work: Midstate<H>,
}

impl<H: LaneHash, const N: usize> Nodes<'_, H, N> {
    /// Starts an input with I, `number` and a domain.
    #[inline(always)]
    fn begin(&mut self, domain: u8) {
        let mut input = Absorber::start(&self.hash, &mut self.work);
        input.bytes(&self.id[..ID_BYTES]);
        input.words(&self.number, 4);
        input.bytes(&[domain; 2]);
    }

    /// Appends `value` as input number `index`.
    #[inline(always)]
    fn append(&mut self, index: usize) {
        let len = ADDRESS + index * N;
        Absorber::resume(&self.hash, &mut self.work, len as u64).words(self.value.as_ref(), N);
    }

    /// Ends a call of `count` inputs.
    #[inline(always)]
    fn end(&mut self, count: usize) {
        let input = Absorber::resume(&self.hash, &mut self.work, (ADDRESS + count * N) as u64);
        H::finish(input, self.value.as_mut(), N);
    }

    /// Gives each lane the number of its key pair, counted from `first`.
    fn number_key_pairs(&mut self, first: u32) {
        for (lane, q) in self.key_pairs[..H::Word::LANES].iter().enumerate() {
            load_lane(&mut self.number, lane, &first.wrapping_add(*q).to_be_bytes());
        }
    }
}

impl<H: LaneHash, const N: usize> NodeHash for Nodes<'_, H, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        for (q, site) in self.key_pairs[..H::Word::LANES].iter_mut().zip(sites.iter().cycle()) {
            *q = site.key_pair;
        }
    }

    fn load(&mut self, lane: usize, position: Position, left: &[u8], right: &[u8]) {
        let r = (self.leaves >> position.height()).wrapping_add(position.index());
        load_lane(&mut self.number, lane, &r.to_be_bytes());
        load_lane(self.value.as_mut(), lane, &left[..N]);
        load_lane(self.right.as_mut(), lane, &right[..N]);
    }

    fn h(&mut self) {
        self.hash.token().run(
            #[inline(always)]
            move || {
                self.begin(D_INTR);
                self.append(0);
                let len = (ADDRESS + N) as u64;
                Absorber::resume(&self.hash, &mut self.work, len).words(self.right.as_ref(), N);
                self.end(2);
            },
        );
    }

    fn store(&self, values: &mut [u8]) {
        store_values::<_, N>(self.value.as_ref(), 0, values);
    }

    fn compressor(&mut self) -> Option<&mut dyn Compressor> {
        Some(self)
    }
}

impl<H: LaneHash, const N: usize> Compressor for Nodes<'_, H, N> {
    fn absorb(&mut self, before: usize, width: usize, rows: &[u8]) {
        if before == 0 {
            self.number_key_pairs(0);
        }
        self.hash.token().run(
            #[inline(always)]
            move || {
                if before == 0 {
                    self.begin(D_PBLC);
                }
                for (i, row) in rows_of::<H::Word, N>(rows, width).enumerate() {
                    load_values(self.value.as_mut(), row);
                    self.append(before + i);
                }
            },
        );
    }

    /// The public key K is hashed once more, into its leaf.
    fn finish(&mut self, rows: usize) {
        self.number_key_pairs(self.leaves);
        self.hash.token().run(
            #[inline(always)]
            move || {
                self.end(rows);
                self.begin(D_LEAF);
                self.append(0);
                self.end(1);
            },
        );
    }
}

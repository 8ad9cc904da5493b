//! The keyed, masked F and H of XMSS (RFC 8391, section 5.1; SP 800-208, sections 5 and 6).

use hbs_lanes::{Absorber, Family, LaneHash, Midstate, ShortInput, Token, Word, Words, load_lane};

use super::lane_form::{PositionWords, Value, count_up, finish_inline, site_words, store_values};
use super::setup::{Construction, Kernels, schedule};
use crate::hash::address::{Position, Site};
use crate::hash::scheduler::{Compressor, NodeHash, ValueHash};
use crate::hash::scheduler::{Job, Seeds};
use crate::hash::xmss::{Domain, prefix_bytes};

/// A site is words 0 to 4 of an address. The position and `keyAndMask` are the other three.
const SITE: usize = 20;

/// `TweakableHash::with_lanes` for XMSS.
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

    /// A step is three calls of the hash.
    fn weigh(&self, chains: usize) -> usize {
        chains.saturating_mul(3)
    }

    #[inline(always)]
    fn values<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn ValueHash)) {
        let keeps_seed = Masked::<H, N>::KEEPS_SEED;
        let seeded = if keeps_seed { Some(&mut Midstate::blank(&hash)) } else { None };
        let mut values = Values::<H, N> {
            secret: self.0.secret_seed.is_some(),
            secret_seeded: &mut Midstate::blank(&hash),
            secret_site: &mut Midstate::blank(&hash),
            masked: &mut Masked::blank(hash, self.0.public_seed, seeded),
        };
        values.masked.absorb_seed(Domain::F);
        if let Some(secret_seed) = self.0.secret_seed {
            values.absorb_seeds(secret_seed, self.0.public_seed);
        }
        then(&mut values);
    }

    #[inline(always)]
    fn nodes<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn NodeHash)) {
        let keeps_seed = Masked::<H, N>::KEEPS_SEED;
        let seeded = if keeps_seed { Some(&mut Midstate::blank(&hash)) } else { None };
        let mut nodes = Nodes::<H, N> {
            right: &mut Words::zero(hash.token()),
            masked: &mut Masked::blank(hash, self.0.public_seed, seeded),
        };
        nodes.masked.absorb_seed(Domain::H);
        then(&mut nodes);
    }
}

/// F or H, with the midstates that its calls share.
struct Masked<'a, H: LaneHash, const N: usize> {
    hash: H,
    public_seed: &'a [u8],
    /// The input of F or H up to its key.
    domain: Midstate<H>,
    /// The input of PRF up to its address, if `KEEPS_SEED`.
    seeded: Option<&'a mut Midstate<H>>,
    /// The input of PRF up to its position.
    site: Midstate<H>,
    work: Midstate<H>,
    position: PositionWords<H>,
    /// The latest output of PRF.
    pad: Value<H>,
    /// The first input, and the result.
    value: Value<H>,
}

impl<'k, H: LaneHash, const N: usize> Masked<'k, H, N> {
    const PREFIX: usize = prefix_bytes(N);
    /// The bytes of the input of PRF that wait in a block when its position comes.
    const LOCATED: usize = (Self::PREFIX + N + SITE) % H::BLOCK;
    const WORDS: usize = N.div_ceil(H::Word::BYTES);
    /// Whether the key of PRF fills a block, so that keeping the state after it spares a compression.
    const KEEPS_SEED: bool = Self::PREFIX + N >= H::BLOCK;

    #[inline(always)]
    fn blank(hash: H, public_seed: &'k [u8], seeded: Option<&'k mut Midstate<H>>) -> Self {
        Self {
            public_seed,
            domain: Midstate::blank(&hash),
            seeded,
            site: Midstate::blank(&hash),
            work: Midstate::blank(&hash),
            position: Words::zero(hash.token()),
            pad: Words::zero(hash.token()),
            value: Words::zero(hash.token()),
            hash,
        }
    }

    #[inline(always)]
    fn start<'a>(hash: &'a H, domain: Domain, midstate: &'a mut Midstate<H>) -> Absorber<'a, H> {
        let mut input = Absorber::start(hash, midstate);
        input.bytes(&domain.bytes()[64 - Self::PREFIX..]);
        input
    }

    #[inline(never)]
    fn absorb_seed(&mut self, domain: Domain) {
        self.hash.token().run(
            #[inline(always)]
            move || {
                Self::start(&self.hash, domain, &mut self.domain);
                if let (true, Some(seeded)) = (Self::KEEPS_SEED, &mut self.seeded) {
                    Self::start(&self.hash, Domain::Prf, seeded).bytes(&self.public_seed[..N]);
                }
            },
        );
    }

    #[inline(always)]
    fn locate(&mut self, sites: &[Site]) -> Value<H> {
        let words = site_words(&self.hash, sites, SITE, Site::to_xmss_bytes);
        let mut input;
        if Self::KEEPS_SEED {
            let seeded = self.seeded.as_deref().expect("it is kept");
            input = Absorber::fork(&self.hash, seeded, Self::PREFIX + N, &mut self.site);
        } else {
            input = Self::start(&self.hash, Domain::Prf, &mut self.site);
            input.bytes(&self.public_seed[..N]);
        }
        input.words(words.as_ref(), SITE);
        words
    }

    /// Sets `pad` to the key (`key_and_mask` is 0) or a mask of the current address.
    #[inline(never)]
    fn prf(&mut self, key_and_mask: u32) {
        self.hash.token().run(
            #[inline(always)]
            move || {
                let len = Self::PREFIX + N + SITE;
                let mut input = Absorber::fork(&self.hash, &self.site, len, &mut self.work);
                input.words(self.position.as_ref(), 8);
                input.bytes(&key_and_mask.to_be_bytes());
                H::finish(input, self.pad.as_mut(), N);
            },
        );
    }

    /// Applies F to `value` as a step of `chain` does, or H to it and `right`, which is `RAND_HASH`
    /// (RFC 8391, algorithm 7).
    #[inline(always)]
    fn rand_hash(&mut self, mut right: Option<&mut Value<H>>) {
        self.prf(1);
        for i in 0..Self::WORDS {
            self.value.as_mut()[i] ^= self.pad.as_ref()[i];
        }
        if let Some(right) = &mut right {
            self.prf(2);
            for i in 0..Self::WORDS {
                right.as_mut()[i] ^= self.pad.as_ref()[i];
            }
        }
        self.prf(0);
        let mut input = Absorber::fork(&self.hash, &self.domain, Self::PREFIX, &mut self.work);
        input.words(self.pad.as_ref(), N);
        input.words(self.value.as_ref(), N);
        if let Some(right) = right {
            input.words(right.as_ref(), N);
        }
        H::finish(input, self.value.as_mut(), N);
    }

    /// `rand_hash` of `value` alone, `steps` times from `position` on. The rounds are inside the
    /// loop, so the kernel must allow three `INLINED_BLOCKS`.
    #[inline(never)]
    fn chain_inline(&mut self, steps: usize) {
        self.hash.token().run(
            #[inline(always)]
            move || {
                let (hash, keyed, located) = (&self.hash, Self::PREFIX + N, Self::LOCATED);
                let mut address = ShortInput::after(hash, &self.site, located);
                address.put(located, &self.position, 8);
                let mut value = self.value;
                let mut pads = [Value::<H>::zero(hash.token()); 2];
                for _ in 0..steps {
                    let mut input = address;
                    // Unrolled, this loop would overflow the instruction cache.
                    for pad in &mut pads[..core::hint::black_box(2)] {
                        finish_inline!(hash, input, total: keyed + 32, fill: Self::LOCATED + 12, pad);
                        input.count_up(located + 11);
                    }
                    let [key, mask] = &pads;
                    for i in 0..Self::WORDS {
                        value.as_mut()[i] ^= mask.as_ref()[i];
                    }
                    // The domain of F is zeros.
                    let mut input = ShortInput::start(hash);
                    input.put(Self::PREFIX, key.as_ref(), N);
                    input.put(keyed, value.as_ref(), N);
                    finish_inline!(hash, input, total: keyed + N, fill: Self::PREFIX + 2 * N, value);
                    address.count_up(located + 7);
                }
                for i in 0..Self::WORDS {
                    self.value.as_mut()[i] = value.as_ref()[i];
                }
            },
        );
    }
}

struct Values<'a, 'k, H: LaneHash, const N: usize> {
    masked: &'a mut Masked<'k, H, N>,
    secret: bool,
    /// The input of PRF_keygen up to its address, and up to its position.
    secret_seeded: &'a mut Midstate<H>,
    secret_site: &'a mut Midstate<H>,
}

impl<H: LaneHash, const N: usize> Values<'_, '_, H, N> {
    const SEEDED: usize = prefix_bytes(N) + 2 * N;

    fn absorb_seeds(&mut self, secret_seed: &[u8], public_seed: &[u8]) {
        let hash = &self.masked.hash;
        hash.token().run(
            #[inline(always)]
            || {
                let mut input = Masked::<H, N>::start(hash, Domain::PrfKeygen, self.secret_seeded);
                input.bytes(&secret_seed[..N]);
                input.bytes(&public_seed[..N]);
            },
        );
    }
}

impl<H: LaneHash, const N: usize> ValueHash for Values<'_, '_, H, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        self.masked.hash.token().run(
            #[inline(always)]
            move || {
                let words = self.masked.locate(sites);
                if self.secret {
                    let hash = &self.masked.hash;
                    Absorber::fork(hash, self.secret_seeded, Self::SEEDED, self.secret_site)
                        .words(words.as_ref(), SITE);
                }
            },
        );
    }

    fn prf(&mut self, positions: &[Position]) {
        assert!(self.secret, "only a signer derives secrets");
        let Masked { hash, work, position, value, .. } = &mut *self.masked;
        for (lane, at) in positions.iter().enumerate() {
            load_lane(position.as_mut(), lane, &at.to_bytes());
        }
        hash.token().run(
            #[inline(always)]
            || {
                let mut input = Absorber::fork(hash, self.secret_site, Self::SEEDED + SITE, work);
                input.words(position.as_ref(), 8);
                input.bytes(&[0; 4]);
                H::finish(input, value.as_mut(), N);
            },
        );
    }

    fn load(&mut self, lane: usize, position: Position, value: &[u8]) {
        load_lane(self.masked.position.as_mut(), lane, &position.to_bytes());
        load_lane(self.masked.value.as_mut(), lane, &value[..N]);
    }

    fn f(&mut self, steps: usize) {
        let masked = &mut *self.masked;
        masked.hash.token().run(
            #[inline(always)]
            move || {
                if const { H::INLINED_BLOCKS >= 3 } {
                    masked.chain_inline(steps);
                    return count_up(masked.position.as_mut(), 7, steps);
                }
                for _ in 0..steps {
                    masked.rand_hash(None);
                    count_up(masked.position.as_mut(), 7, 1);
                }
            },
        );
    }

    fn store(&self, first_lane: usize, values: &mut [u8]) {
        store_values::<_, N>(self.masked.value.as_ref(), first_lane, values);
    }
}

struct Nodes<'a, 'k, H: LaneHash, const N: usize> {
    masked: &'a mut Masked<'k, H, N>,
    right: &'a mut Value<H>,
}

impl<H: LaneHash, const N: usize> NodeHash for Nodes<'_, '_, H, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        self.masked.hash.token().run(
            #[inline(always)]
            move || _ = self.masked.locate(sites),
        );
    }

    fn load(&mut self, lane: usize, position: Position, left: &[u8], right: &[u8]) {
        load_lane(self.masked.position.as_mut(), lane, &position.by_children().to_bytes());
        load_lane(self.masked.value.as_mut(), lane, &left[..N]);
        load_lane(self.right.as_mut(), lane, &right[..N]);
    }

    fn h(&mut self) {
        self.masked.hash.token().run(
            #[inline(always)]
            move || self.masked.rand_hash(Some(self.right)),
        );
    }

    fn store(&self, values: &mut [u8]) {
        store_values::<_, N>(self.masked.value.as_ref(), 0, values);
    }

    fn compressor(&mut self) -> Option<&mut dyn Compressor> {
        None
    }
}

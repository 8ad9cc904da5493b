//! PRF, F, H and T of every SPHINCS+ set, simple and robust.

use core::marker::PhantomData;

use hbs_lanes::{
    Absorber, Family, LaneHash, Midstate, ShortInput, Token, Word, Words, load_lane, splat_bytes,
};

use super::lane_form::{
    ChainStep, PositionWords, Value, chain_inline, count_up, load_values, rows_of, site_words,
    store_values,
};
use super::masks::{Masks, Prefix};
use super::setup::{Construction, Kernels, schedule};
use crate::hash::address::{Position, Site};
use crate::hash::formats::{Format, Seed};
use crate::hash::scheduler::{Compressor, NodeHash, ValueHash};
use crate::hash::scheduler::{Job, Seeds};

/// `TweakableHash::with_lanes` for the format `F`, with masks if `robust`.
pub fn run<F: Format, const N: usize>(
    kernels: &Kernels<impl Family, impl Family>,
    robust: bool,
    seeds: &Seeds<'_>,
    job: Job<'_>,
) {
    schedule(&Seeded::<F, N> { seeds, robust, format: PhantomData }, kernels, seeds, job);
}

struct Seeded<'a, F, const N: usize> {
    seeds: &'a Seeds<'a>,
    robust: bool,
    format: PhantomData<F>,
}

impl<F: Format, const N: usize> Construction for Seeded<'_, F, N> {
    const N: usize = N;

    #[inline(always)]
    fn values<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn ValueHash)) {
        let secret_site = &mut Midstate::blank(&hash);
        self.with_hash(hash, &mut |tweaked| then(&mut Values { tweaked, secret_site }));
    }

    #[inline(always)]
    fn nodes<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn NodeHash)) {
        let right = &mut Words::zero(hash.token());
        self.with_hash(hash, &mut |tweaked| then(&mut Nodes { tweaked, right }));
    }
}

/// A midstate of a wide kernel has up to 8 KiB, so only the parts that a set uses get room on the
/// stack. Each of these functions calls `then` with the tweakable hash over `hash`.
impl<F: Format, const N: usize> Seeded<'_, F, N> {
    #[inline(always)]
    fn with_hash<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut Tweaked<'_, H, F, N>)) {
        if self.robust { self.with_masks(hash, then) } else { self.with_parts(hash, None, then) }
    }

    #[inline(never)]
    fn with_masks<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut Tweaked<'_, H, F, N>)) {
        let padded = Tweaked::<H, F, N>::PADDED;
        let site_words = if padded { Some(&mut Words::zero(hash.token())) } else { None };
        let masks = &mut Masks::blank(&hash);
        self.with_parts(hash, Some(Robust { masks, site_words }), then);
    }

    #[inline(never)]
    fn with_parts<'a, H: LaneHash>(
        &'a self,
        hash: H,
        robust: Option<Robust<'a, H>>,
        then: &mut dyn FnMut(&mut Tweaked<'_, H, F, N>),
    ) {
        let keeps_seed = Tweaked::<H, F, N>::KEEPS_SEED;
        let seeded = if keeps_seed { Some(&mut Midstate::blank(&hash)) } else { None };
        let tweaked = &mut Tweaked {
            seeds: self.seeds,
            format: PhantomData,
            seeded,
            site: Midstate::blank(&hash),
            work: Midstate::blank(&hash),
            robust,
            position: Words::zero(hash.token()),
            value: Words::zero(hash.token()),
            hash,
        };
        tweaked.absorb_seed();
        then(tweaked);
    }
}

/// What only a robust set needs.
struct Robust<'a, H: LaneHash> {
    masks: &'a mut Masks<H>,
    /// The site alone, if PK.seed is padded, since the masks take it without its padding.
    site_words: Option<&'a mut Value<H>>,
}

/// The tweakable hash, with the midstates that its calls share.
struct Tweaked<'a, H: LaneHash, F, const N: usize> {
    hash: H,
    seeds: &'a Seeds<'a>,
    format: PhantomData<F>,
    /// The state after PK.seed, if `KEEPS_SEED`.
    seeded: Option<&'a mut Midstate<H>>,
    /// The state after PK.seed and the site.
    site: Midstate<H>,
    work: Midstate<H>,
    robust: Option<Robust<'a, H>>,
    position: PositionWords<H>,
    /// The first input, and the result.
    value: Value<H>,
}

/// What a mask is expanded from.
impl<H: LaneHash, F: Format, const N: usize> Prefix for Tweaked<'_, H, F, N> {
    const BYTES: usize = (if Self::PADDED { N } else { Self::SEEDED }) + F::SITE + F::POSITION;
}

impl<H: LaneHash, F: Format, const N: usize> ChainStep for Tweaked<'_, H, F, N> {
    const ADDRESSED: usize = Self::LOCATED + F::POSITION;
}

impl<H: LaneHash, F: Format, const N: usize> Tweaked<'_, H, F, N> {
    const PADDED: bool = matches!(F::SEED, Seed::Padded);
    /// The bytes of an input up to the end of the seed, the site and the position.
    const SEEDED: usize = match F::SEED {
        Seed::Plain => N,
        Seed::Padded => H::BLOCK,
        Seed::Absent => 0,
    };
    const LOCATED: usize = Self::SEEDED + F::SITE;

    /// Whether PK.seed fills a block, so that keeping the state after it spares a compression.
    const KEEPS_SEED: bool = Self::SEEDED >= H::BLOCK;

    /// The fewest steps that `chain_inline` takes faster than as many calls of the kernel. Before
    /// its loop, a kernel of more than 16 lanes has more to store than one step gains.
    const INLINED_FROM: usize = if H::Word::LANES > 16 { 2 } else { 1 };

    #[inline(never)]
    fn absorb_seed(&mut self) {
        let (true, Some(seeded)) = (Self::KEEPS_SEED, &mut self.seeded) else { return };
        let seed = self.seeds.public_seed;
        self.hash.token().run(
            #[inline(always)]
            || {
                let mut input = Absorber::start(&self.hash, seeded);
                if Self::PADDED {
                    input.bytes(seed);
                    input.pad_to(0);
                    if self.robust.is_none() {
                        self.hash.prepare(&seeded.state, H::BLOCK as u64);
                    }
                } else {
                    input.bytes(&seed[..Self::SEEDED]);
                }
            },
        );
    }

    /// Starts an input in `midstate` with PK.seed.
    #[inline(always)]
    fn after_seed<'m>(
        hash: &'m H,
        seeds: &Seeds<'_>,
        seeded: Option<&Midstate<H>>,
        midstate: &'m mut Midstate<H>,
    ) -> Absorber<'m, H> {
        if Self::KEEPS_SEED {
            return Absorber::fork(hash, seeded.expect("it is kept"), Self::SEEDED, midstate);
        }
        let mut input = Absorber::start(hash, midstate);
        input.bytes(&seeds.public_seed[..Self::SEEDED]);
        input
    }

    #[inline(never)]
    fn locate(&mut self, sites: &[Site]) {
        self.hash.token().run(
            #[inline(always)]
            || {
                let words = site_words(&self.hash, sites, F::SITE, F::site);
                Self::after_seed(&self.hash, self.seeds, self.seeded.as_deref(), &mut self.site)
                    .words(words.as_ref(), F::SITE);
                if Self::PADDED
                    && let Some(Robust { site_words: Some(kept), .. }) = &mut self.robust
                {
                    **kept = words;
                }
            },
        );
    }

    #[inline(always)]
    fn set_position(&mut self, lane: usize, position: Position) {
        load_lane(self.position.as_mut(), lane, &F::position(position)[..F::POSITION]);
    }

    /// Starts a call at the current positions.
    #[inline(always)]
    fn begin(&mut self) {
        let position = self.position.as_ref();
        Absorber::fork(&self.hash, &self.site, Self::LOCATED, &mut self.work)
            .words(position, F::POSITION);
        let Some(Robust { masks, site_words }) = &mut self.robust else {
            return;
        };
        if Self::PADDED {
            let mut input = Absorber::start(&self.hash, &mut masks.midstate);
            input.bytes(&self.seeds.public_seed[..N]);
            input.words(site_words.as_deref().expect("it is kept").as_ref(), F::SITE);
            input.words(position, F::POSITION);
        } else {
            Absorber::fork(&self.hash, &self.work, Self::ADDRESSED, &mut masks.midstate);
        }
    }

    /// Appends `other`, or else `self.value`, as input number `index`.
    #[inline(always)]
    fn absorb(&mut self, index: usize, other: Option<&mut Value<H>>) {
        let value = other.unwrap_or(&mut self.value).as_mut();
        if let Some(Robust { masks, .. }) = &mut self.robust {
            masks.apply::<Self>(&self.hash, index * N, value, N);
        }
        let len = Self::ADDRESSED + index * N;
        Absorber::resume(&self.hash, &mut self.work, len as u64).words(value, N);
    }

    /// Ends a call of `count` inputs.
    #[inline(always)]
    fn finish(&mut self, count: usize) {
        let len = Self::ADDRESSED + count * N;
        H::finish(Absorber::resume(&self.hash, &mut self.work, len as u64), self.value.as_mut(), N);
    }

    /// Takes `value` through `steps` calls of F without masks, after `site` and from `position` on.
    /// The rounds are inside the loop, so the kernel must have `INLINED_BLOCKS`.
    ///
    /// `ONCE` promises one step, and so has no loop to prepare for.
    #[inline(never)]
    fn chain_inline<const ONCE: bool>(
        hash: &H,
        site: &Midstate<H>,
        position: &PositionWords<H>,
        value: &mut Value<H>,
        steps: usize,
    ) {
        hash.token().run(
            #[inline(always)]
            move || {
                let located = Self::LOCATED % H::BLOCK;
                let mut address = ShortInput::after(hash, site, located);
                address.put(located, position, F::POSITION);
                chain_inline::<H, Self, N>(hash, address, value, if ONCE { 1 } else { steps });
            },
        );
    }
}

/// PRF and F. It borrows its parts: moving them here would take their size in stack again.
struct Values<'a, 'k, H: LaneHash, F, const N: usize> {
    tweaked: &'a mut Tweaked<'k, H, F, N>,
    /// The input of PRF up to its position.
    secret_site: &'a mut Midstate<H>,
}

impl<H: LaneHash, F: Format, const N: usize> ValueHash for Values<'_, '_, H, F, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        let tweaked = &mut *self.tweaked;
        tweaked.locate(sites);
        let Some(seed) = tweaked.seeds.secret_seed else { return };
        tweaked.hash.token().run(
            #[inline(always)]
            || {
                let encode = |site| F::site(F::site_of_secrets(site));
                let words = site_words(&tweaked.hash, sites, F::SITE, encode);
                let mut input;
                if F::EARLY_PRF {
                    input = Absorber::start(&tweaked.hash, self.secret_site);
                    input.bytes(&seed[..N]);
                } else {
                    let seeded = tweaked.seeded.as_deref();
                    input = Tweaked::<H, F, N>::after_seed(
                        &tweaked.hash,
                        tweaked.seeds,
                        seeded,
                        self.secret_site,
                    );
                }
                input.words(words.as_ref(), F::SITE);
            },
        );
    }

    fn prf(&mut self, positions: &[Position]) {
        let tweaked = &mut *self.tweaked;
        let seed = &tweaked.seeds.secret_seed.expect("only a signer derives secrets")[..N];
        tweaked.hash.token().run(
            #[inline(always)]
            || {
                for (lane, position) in positions.iter().take(H::Word::LANES).enumerate() {
                    tweaked.set_position(lane, *position);
                }
                let inlined_from = Tweaked::<H, F, N>::INLINED_FROM;
                if const { H::INLINED_BLOCKS > 0 && !F::EARLY_PRF } && inlined_from == 1 {
                    let Tweaked { hash, position, value, .. } = tweaked;
                    for i in 0..N.div_ceil(H::Word::BYTES) {
                        value.as_mut()[i] = splat_bytes(hash.token(), seed, i);
                    }
                    let site = &*self.secret_site;
                    return Tweaked::<H, F, N>::chain_inline::<false>(
                        hash, site, position, value, 1,
                    );
                }
                let len = if F::EARLY_PRF { N + F::SITE } else { Tweaked::<H, F, N>::LOCATED };
                let mut input =
                    Absorber::fork(&tweaked.hash, self.secret_site, len, &mut tweaked.work);
                input.words(tweaked.position.as_ref(), F::POSITION);
                if !F::EARLY_PRF {
                    input.bytes(seed);
                }
                H::finish(input, tweaked.value.as_mut(), N);
            },
        );
    }

    fn load(&mut self, lane: usize, position: Position, value: &[u8]) {
        self.tweaked.set_position(lane, position);
        load_lane(self.tweaked.value.as_mut(), lane, &value[..N]);
    }

    fn f(&mut self, steps: usize) {
        let tweaked = &mut *self.tweaked;
        tweaked.hash.token().run(
            #[inline(always)]
            move || {
                let worth_it = steps >= Tweaked::<H, F, N>::INLINED_FROM;
                if const { H::INLINED_BLOCKS > 0 } && tweaked.robust.is_none() && worth_it {
                    let Tweaked { hash, site, position, value, .. } = tweaked;
                    // A verifier's chains end after a step or two, one lane after another.
                    if const { H::Word::LANES == 16 } && steps < 8 {
                        for _ in 0..steps {
                            Tweaked::<H, F, N>::chain_inline::<true>(
                                hash, site, position, value, 1,
                            );
                            count_up(position, F::POSITION - 1, 1);
                        }
                        return;
                    }
                    Tweaked::<H, F, N>::chain_inline::<false>(hash, site, position, value, steps);
                    return count_up(position, F::POSITION - 1, steps);
                }
                for _ in 0..steps {
                    tweaked.begin();
                    tweaked.absorb(0, None);
                    tweaked.finish(1);
                    count_up(tweaked.position.as_mut(), F::POSITION - 1, 1);
                }
            },
        );
    }

    fn store(&self, first_lane: usize, values: &mut [u8]) {
        store_values::<_, N>(self.tweaked.value.as_ref(), first_lane, values);
    }
}

/// H.
struct Nodes<'a, 'k, H: LaneHash, F, const N: usize> {
    tweaked: &'a mut Tweaked<'k, H, F, N>,
    right: &'a mut Value<H>,
}

impl<H: LaneHash, F: Format, const N: usize> NodeHash for Nodes<'_, '_, H, F, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        self.tweaked.locate(sites);
    }

    fn load(&mut self, lane: usize, position: Position, left: &[u8], right: &[u8]) {
        self.tweaked.set_position(lane, position);
        load_lane(self.tweaked.value.as_mut(), lane, &left[..N]);
        load_lane(self.right.as_mut(), lane, &right[..N]);
    }

    fn h(&mut self) {
        self.tweaked.hash.token().run(
            #[inline(always)]
            move || {
                self.tweaked.begin();
                self.tweaked.absorb(0, None);
                self.tweaked.absorb(1, Some(self.right));
                self.tweaked.finish(2);
            },
        );
    }

    fn store(&self, values: &mut [u8]) {
        store_values::<_, N>(self.tweaked.value.as_ref(), 0, values);
    }

    fn compressor(&mut self) -> Option<&mut dyn Compressor> {
        Some(self.tweaked)
    }
}

impl<H: LaneHash, F: Format, const N: usize> Compressor for Tweaked<'_, H, F, N> {
    fn absorb(&mut self, before: usize, width: usize, rows: &[u8]) {
        self.hash.token().run(
            #[inline(always)]
            move || {
                if before == 0 {
                    self.position = Words::zero(self.hash.token());
                    self.begin();
                }
                for (i, row) in rows_of::<H::Word, N>(rows, width).enumerate() {
                    load_values(self.value.as_mut(), row);
                    Tweaked::absorb(self, before + i, None);
                }
            },
        );
    }

    fn finish(&mut self, rows: usize) {
        self.hash.token().run(
            #[inline(always)]
            move || Tweaked::finish(self, rows),
        );
    }
}

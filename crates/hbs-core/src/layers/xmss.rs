//! The keyed, masked F and H of XMSS (RFC 8391, section 5.1; SP 800-208, sections 5 and 6).

use hbs_lanes::{Absorber, Family, LaneHash, Midstate, Token, Word, Words, load_lane};

use super::{Construction, PositionWords, Value, count_up, schedule, site_words, store_values};
use crate::address::{Position, Site};
use crate::tweakable::{ChainHash, Compressor, Job, Key, NodeHash};

/// The number that starts the input of each function.
#[derive(Clone, Copy)]
pub(crate) enum Domain {
    F = 0,
    H = 1,
    HMsg = 2,
    Prf = 3,
    PrfKeygen = 4,
}

impl Domain {
    /// The number in 64 bytes, of which an input takes the last `prefix_bytes`.
    #[inline(always)]
    pub(crate) fn bytes(self) -> [u8; 64] {
        let mut bytes = [0; 64];
        bytes[63] = self as u8;
        bytes
    }
}

/// SP 800-208 shortens the prefix for its 24-byte sets.
pub(crate) const fn prefix_bytes(n: usize) -> usize {
    if n == 24 { 4 } else { n }
}

/// Words 0 to 4 of an address. Words 5 and 6 are the position, and word 7 selects key or mask.
const SITE: usize = 20;

#[inline(always)]
fn site_bytes(site: Site) -> [u8; 24] {
    // The tree's number has 8 bytes here, and 12 in SPHINCS+.
    let mut bytes = site.to_bytes();
    bytes.copy_within(8.., 4);
    bytes
}

/// `TweakableHash::run` for XMSS over `hash`.
pub fn run<const N: usize>(hash: &impl Family, key: &Key<'_>, job: Job<'_>) {
    schedule(&Layer::<N>(key), (hash, hash), (N, key), job);
}

struct Layer<'a, const N: usize>(&'a Key<'a>);

impl<const N: usize> Construction for Layer<'_, N> {
    #[inline(always)]
    fn chains<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn ChainHash)) {
        let keeps_seed = Keyed::<H, N>::KEEPS_SEED;
        let seeded = if keeps_seed { Some(&mut Midstate::blank(&hash)) } else { None };
        let mut chains = Chains::<H, N> {
            secret: self.0.secret_seed.is_some(),
            secret_seeded: &mut Midstate::blank(&hash),
            secret_site: &mut Midstate::blank(&hash),
            keyed: &mut Keyed::blank(hash, self.0.public_seed, seeded),
        };
        chains.keyed.absorb_seed(Domain::F);
        if let Some(secret_seed) = self.0.secret_seed {
            chains.absorb_seeds(secret_seed, self.0.public_seed);
        }
        then(&mut chains);
    }

    #[inline(always)]
    fn nodes<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn NodeHash)) {
        let keeps_seed = Keyed::<H, N>::KEEPS_SEED;
        let seeded = if keeps_seed { Some(&mut Midstate::blank(&hash)) } else { None };
        let mut nodes = Nodes::<H, N> {
            right: &mut Words::zero(hash.token()),
            keyed: &mut Keyed::blank(hash, self.0.public_seed, seeded),
        };
        nodes.keyed.absorb_seed(Domain::H);
        then(&mut nodes);
    }
}

/// F or H, with the midstates that its calls share.
struct Keyed<'a, H: LaneHash, const N: usize> {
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

impl<'k, H: LaneHash, const N: usize> Keyed<'k, H, N> {
    const PREFIX: usize = prefix_bytes(N);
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
        let words = site_words(&self.hash, sites, SITE, site_bytes);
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

    /// Sets `pad` to the key (selector 0) or a mask of the current address.
    #[inline(never)]
    fn prf(&mut self, selector: u32) {
        self.hash.token().run(
            #[inline(always)]
            move || {
                let len = Self::PREFIX + N + SITE;
                let mut input = Absorber::fork(&self.hash, &self.site, len, &mut self.work);
                input.words(self.position.as_ref(), 8);
                input.bytes(&selector.to_be_bytes());
                H::finish(input, self.pad.as_mut(), N);
            },
        );
    }

    /// F of `value`, or H of it and `right`.
    #[inline(always)]
    fn apply(&mut self, mut right: Option<&mut Value<H>>) {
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
}

struct Chains<'a, 'k, H: LaneHash, const N: usize> {
    keyed: &'a mut Keyed<'k, H, N>,
    secret: bool,
    /// The input of PRF_keygen up to its address, and up to its position.
    secret_seeded: &'a mut Midstate<H>,
    secret_site: &'a mut Midstate<H>,
}

impl<H: LaneHash, const N: usize> Chains<'_, '_, H, N> {
    const SEEDED: usize = prefix_bytes(N) + 2 * N;

    fn absorb_seeds(&mut self, secret_seed: &[u8], public_seed: &[u8]) {
        let hash = &self.keyed.hash;
        hash.token().run(
            #[inline(always)]
            || {
                let mut input = Keyed::<H, N>::start(hash, Domain::PrfKeygen, self.secret_seeded);
                input.bytes(&secret_seed[..N]);
                input.bytes(&public_seed[..N]);
            },
        );
    }
}

impl<H: LaneHash, const N: usize> ChainHash for Chains<'_, '_, H, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        self.keyed.hash.token().run(
            #[inline(always)]
            move || {
                let words = self.keyed.locate(sites);
                if self.secret {
                    let hash = &self.keyed.hash;
                    Absorber::fork(hash, self.secret_seeded, Self::SEEDED, self.secret_site)
                        .words(words.as_ref(), SITE);
                }
            },
        );
    }

    fn derive(&mut self, positions: &[Position]) {
        assert!(self.secret, "only a signer derives secrets");
        let Keyed { hash, work, position, value, .. } = &mut *self.keyed;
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
        load_lane(self.keyed.position.as_mut(), lane, &position.to_bytes());
        load_lane(self.keyed.value.as_mut(), lane, &value[..N]);
    }

    fn step(&mut self, steps: usize) {
        let keyed = &mut *self.keyed;
        keyed.hash.token().run(
            #[inline(always)]
            move || {
                for _ in 0..steps {
                    keyed.apply(None);
                    count_up(keyed.position.as_mut(), 7);
                }
            },
        );
    }

    fn store(&self, first_lane: usize, values: &mut [u8]) {
        store_values::<_, N>(self.keyed.value.as_ref(), first_lane, values);
    }
}

struct Nodes<'a, 'k, H: LaneHash, const N: usize> {
    keyed: &'a mut Keyed<'k, H, N>,
    right: &'a mut Value<H>,
}

impl<H: LaneHash, const N: usize> NodeHash for Nodes<'_, '_, H, N> {
    fn lanes(&self) -> usize {
        H::Word::LANES
    }

    fn locate(&mut self, sites: &[Site]) {
        self.keyed.hash.token().run(
            #[inline(always)]
            move || _ = self.keyed.locate(sites),
        );
    }

    fn load(&mut self, lane: usize, Position(height, index): Position, left: &[u8], right: &[u8]) {
        // An XMSS address has the height of the children.
        load_lane(self.keyed.position.as_mut(), lane, &Position(height - 1, index).to_bytes());
        load_lane(self.keyed.value.as_mut(), lane, &left[..N]);
        load_lane(self.right.as_mut(), lane, &right[..N]);
    }

    fn join(&mut self) {
        self.keyed.hash.token().run(
            #[inline(always)]
            move || self.keyed.apply(Some(self.right)),
        );
    }

    fn store(&self, values: &mut [u8]) {
        store_values::<_, N>(self.keyed.value.as_ref(), 0, values);
    }

    fn compressor(&mut self) -> Option<&mut dyn Compressor> {
        None
    }
}

/// Defines a layer by `run`, for each listed N, as `sphincs_layer!` does. After the kernels come
/// `XmssHash::hash_message`, and `hash_fixed` if it differs.
#[doc(hidden)]
#[macro_export]
macro_rules! xmss_layer {
    (
        $(#[$doc:meta])*
        $layer:ident: $hash:expr, [$($n:literal),*], $message:expr $(, $fixed:expr)?
    ) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $layer {}

        impl $crate::internal::XmssHash for $layer {
            fn hash_message(
                key: &[&[u8]],
                message: &mut dyn $crate::Message,
                out: &mut [u8],
            ) -> Result<(), $crate::Error> {
                $message(key, message, out)
            }

            $(fn hash_fixed(input: &[&[u8]], out: &mut [u8]) {
                $fixed(&$hash, input, out);
            })?
        }

        $(impl $crate::internal::TweakableHash<$n> for $layer {
            #[inline(never)]
            fn run(key: &$crate::internal::Key<'_>, job: $crate::internal::Job<'_>) {
                $crate::internal::layers::xmss::run::<$n>(&$hash, key, job);
            }
        })*
    };
}

//! Hash layers: how PRF, F, H and T are made from a hash function.
//!
//! Each is written once over `LaneHash`, so a new hash needs only its kernel.

pub mod formats;
mod masks;
pub mod messages;
pub mod sphincs;
pub mod xmss;

use hbs_lanes::{Absorber, Family, LaneHash, Token, Visitor, Word, Words, load_lane, store_lane};

use crate::address::Site;
use crate::scheduler::Scheduler;
use crate::tweakable::{ChainHash, Job, Key, NodeHash};

/// Up to 64 bytes in each lane.
type Value<H> = <<H as LaneHash>::Word as Word>::Value;

/// The 8 bytes of a position in each lane, however short the words are.
type PositionWords<H> = [<H as LaneHash>::Word; 8];

/// Makes a layer's two machines from any kernel.
trait Construction {
    fn chains<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn ChainHash));
    fn nodes<H: LaneHash>(&self, hash: H, then: &mut dyn FnMut(&mut dyn NodeHash));
}

struct Chains<'a, C>(&'a C, &'a mut dyn FnMut(&mut dyn ChainHash));

impl<C: Construction> Visitor for Chains<'_, C> {
    #[inline(never)]
    fn visit<H: LaneHash>(self, hash: H) {
        self.0.chains(hash, self.1);
    }
}

struct Nodes<'a, C>(&'a C, &'a mut dyn FnMut(&mut dyn NodeHash));

impl<C: Construction> Visitor for Nodes<'_, C> {
    #[inline(never)]
    fn visit<H: LaneHash>(self, hash: H) {
        self.0.nodes(hash, self.1);
    }
}

/// Runs `job` over the best kernels of `short`, for chains, and of `long`, for nodes.
fn schedule(
    construction: &impl Construction,
    (short, long): (&impl Family, &impl Family),
    (n, key): (usize, &Key<'_>),
    job: Job<'_>,
) {
    let (cpu, secrecy) = (key.cpu, key.secrecy());
    let mut with_chains = |chains: &mut dyn ChainHash| {
        let mut with_wide = |wide: &mut dyn NodeHash| {
            if wide.lanes() == 1 {
                return job(&mut Scheduler::new(n, chains, wide, None));
            }
            let mut with_serial = |serial: &mut dyn NodeHash| {
                job(&mut Scheduler::new(n, chains, wide, Some(serial)));
            };
            long.serial(cpu, secrecy, Nodes(construction, &mut with_serial));
        };
        long.wide(cpu, secrecy, Nodes(construction, &mut with_wide));
    };
    short.wide(cpu, secrecy, Chains(construction, &mut with_chains));
}

/// The first `len` bytes of each site's encoding, dealt round the lanes.
#[inline(always)]
fn site_words<H: LaneHash>(
    hash: &H,
    sites: &[Site],
    len: usize,
    encode: impl Fn(Site) -> [u8; 24],
) -> Value<H> {
    let mut words = Value::<H>::zero(hash.token());
    if let [site] = sites {
        let bytes = encode(*site);
        for i in 0..len.div_ceil(H::Word::BYTES) {
            words.as_mut()[i] = hbs_lanes::splat_bytes(hash.token(), &bytes[..len], i);
        }
    } else {
        deal(words.as_mut(), sites, encode);
    }
    words
}

/// Plain stores, outside the token. Inside it the compiler makes long vector code of them, with a
/// VPEXPAND under which Bochs 2.7 gives other bytes than processors do.
#[inline(never)]
fn deal<W: Word>(words: &mut [W], sites: &[Site], encode: impl Fn(Site) -> [u8; 24]) {
    for (lane, site) in sites.iter().cycle().take(W::LANES).enumerate() {
        load_lane(words, lane, &encode(*site));
    }
}

/// Adds one to byte `at` of a string. No carry is wanted, and none reaches a byte that is used.
#[inline(always)]
fn count_up<W: Word>(words: &mut [W], at: usize) {
    let word = &mut words[at / W::BYTES];
    *word = *word + W::splat(word.token(), 1 << (8 * (at % W::BYTES)));
}

#[inline(always)]
fn store_values<W: Word, const N: usize>(words: &[W], first_lane: usize, values: &mut [u8]) {
    for (i, value) in values.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        store_lane(words, first_lane + i, value);
    }
}

/// One hash of a few bytes, by a family's serial kernel. `digest` has at most 64 bytes.
pub fn hash_once(family: &impl Family, input: &[&[u8]], digest: &mut [u8]) {
    struct Once<'a>(&'a [&'a [u8]], &'a mut [u8]);

    impl Visitor for Once<'_> {
        fn visit<H: LaneHash>(self, hash: H) {
            let mut midstate = hbs_lanes::Midstate::blank(&hash);
            let mut words = Value::<H>::zero(hash.token());
            hash.token().run(
                #[inline(always)]
                || {
                    let mut input = Absorber::start(&hash, &mut midstate);
                    for part in self.0 {
                        input.bytes(part);
                    }
                    H::finish(input, words.as_mut(), self.1.len());
                },
            );
            store_lane(words.as_ref(), 0, self.1);
        }
    }
    family.serial(hbs_lanes::Cpu::detect(), hbs_lanes::Secrecy::Secret, Once(input, digest));
}

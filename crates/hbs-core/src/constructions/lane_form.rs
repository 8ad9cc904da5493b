//! Addresses and values, into and out of lane form.

use hbs_lanes::{LaneHash, Word, Words, load_lane, store_lane};

use crate::address::Site;

/// A hash value of up to 64 bytes in each lane.
pub(super) type Value<H> = <<H as LaneHash>::Word as Word>::Value;

/// The 8 bytes of a position in each lane, however short the words are.
pub(super) type PositionWords<H> = [<H as LaneHash>::Word; 8];

/// The first `len` bytes of each site's encoding, dealt round the lanes.
#[inline(always)]
pub(super) fn site_words<H: LaneHash>(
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

/// These stores stay outside the token. Inside it the compiler makes long vector code of them, with
/// a VPEXPAND under which Bochs 2.7 gives other bytes than processors do.
#[inline(never)]
fn deal<W: Word>(words: &mut [W], sites: &[Site], encode: impl Fn(Site) -> [u8; 24]) {
    for (lane, site) in sites.iter().cycle().take(W::LANES).enumerate() {
        load_lane(words, lane, &encode(*site));
    }
}

/// Adds `steps` to byte `at` of a string. No carry is wanted, and none reaches a byte that is used.
#[inline(always)]
pub(super) fn count_up<W: Word>(words: &mut [W], at: usize, steps: usize) {
    let word = &mut words[at / W::BYTES];
    *word = *word + W::splat(word.token(), (steps as u128) << (8 * (at % W::BYTES)));
}

#[inline(always)]
pub(super) fn store_values<W: Word, const N: usize>(
    words: &[W],
    first_lane: usize,
    values: &mut [u8],
) {
    for (i, value) in values.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        store_lane(words, first_lane + i, value);
    }
}

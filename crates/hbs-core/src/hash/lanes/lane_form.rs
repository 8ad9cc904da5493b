//! Addresses and values, into and out of lane form.

use hbs_lanes::{LaneHash, ShortInput, Word, Words, load_lane, store_lane};

use crate::hash::address::Site;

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
    if H::Word::LANES == 1 || sites.len() == 1 {
        let bytes = encode(sites[0]);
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

/// `LaneHash::finish_inline` on `$input`, whose `$fill` must be a constant.
macro_rules! finish_inline {
    ($hash:expr, $input:expr, total: $total:expr, fill: $fill:expr, $digest:expr) => {
        if const { ShortInput::<H>::needs_two_blocks($fill) } {
            $hash.finish_inline::<true>($input, $total, $fill, $digest.as_mut(), N)
        } else {
            $hash.finish_inline::<false>($input, $total, $fill, $digest.as_mut(), N)
        }
    };
}
pub(super) use finish_inline;

/// Where a step of a chain has its value, which ends its input.
pub(super) trait ChainStep {
    /// The bytes before the value. The last of them counts the steps.
    const ADDRESSED: usize;
}

/// Takes `value` through `steps` hashes of an address and the value itself. `address` has all that
/// follows the last whole block before the value. The kernel must have `INLINED_BLOCKS`.
#[inline(always)]
pub(super) fn chain_inline<H: LaneHash, S: ChainStep, const N: usize>(
    hash: &H,
    mut address: ShortInput<H>,
    value: &mut Value<H>,
    steps: usize,
) {
    let (at, mut current) = (S::ADDRESSED % H::BLOCK, *value);
    for _ in 0..steps {
        let mut input = address;
        input.put(at, current.as_ref(), N);
        finish_inline!(hash, input, total: S::ADDRESSED + N, fill: S::ADDRESSED % H::BLOCK + N, current);
        address.count_up(at - 1);
    }
    for i in 0..N.div_ceil(H::Word::BYTES) {
        value.as_mut()[i] = current.as_ref()[i];
    }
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

/// Writes values to the first lanes.
#[inline(always)]
pub(super) fn load_values<W: Word, const N: usize>(words: &mut [W], values: &[[u8; N]]) {
    for (lane, value) in values.iter().enumerate() {
        load_lane(words, lane, value);
    }
}

/// The rows of `width` values in `rows`.
#[inline(always)]
pub(super) fn rows_of<W: Word, const N: usize>(
    rows: &[u8],
    width: usize,
) -> impl Iterator<Item = &[[u8; N]]> {
    // The bounds spare a check for each value.
    rows.as_chunks::<N>().0.chunks_exact(width.clamp(1, W::LANES))
}

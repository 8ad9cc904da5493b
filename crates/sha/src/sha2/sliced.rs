//! The rounds in plain operations, with a message in each element of a register.

use hbs_lanes::{
    Absorber, LaneHash, ShortInput, Token, Word, align_spills, unroll, write_big_endian,
};

use crate::constants::{IV, K256, K512};

/// SHA-256 or SHA-512, by the size of `W`, with a register for each word of the state.
#[derive(Clone)]
pub struct Sliced<W: Word>(pub W::Token);

impl<W: Word> Sliced<W> {
    const ROUNDS: usize = if W::BYTES == 4 { 64 } else { 80 };
    /// SHA-256 starts from the upper halves of the words of SHA-512.
    pub(super) const IV: [u64; 8] = {
        let mut iv = IV;
        unroll!(i in 8 => { iv[i] >>= 64 - 8 * W::BYTES });
        iv
    };
    /// The rotations of Σ0 and Σ1, and the two rotations and the shift of σ0 and σ1.
    pub(super) const SIGMA: [[u32; 3]; 4] = if W::BYTES == 4 {
        [[2, 13, 22], [6, 11, 25], [7, 18, 3], [17, 19, 10]]
    } else {
        [[28, 34, 39], [14, 18, 41], [1, 8, 7], [19, 61, 6]]
    };

    #[inline(always)]
    fn big_sigma(which: usize, x: W) -> W {
        let [a, b, c] = Self::SIGMA[which];
        x.rotr(a) ^ x.rotr(b) ^ x.rotr(c)
    }

    #[inline(always)]
    pub(super) fn small_sigma(which: usize, x: W) -> W {
        let [a, b, c] = Self::SIGMA[2 + which];
        x.rotr(a) ^ x.rotr(b) ^ (x >> c)
    }

    #[inline(always)]
    fn round(v: [W; 8], w: W, t: usize) -> [W; 8] {
        let k = if W::BYTES == 4 { K256[t].into() } else { K512[t].into() };
        Self::round_of_sum(v, w + W::splat(w.token(), k))
    }

    /// One round, given the sum of its word and its constant.
    #[inline(always)]
    pub(super) fn round_of_sum([a, b, c, d, e, f, g, h]: [W; 8], sum: W) -> [W; 8] {
        let (early, choice) = (h + sum, g ^ (e & (f ^ g)));
        if const { size_of::<W>() == 64 } {
            // One register waits on latency. One more sum leaves three steps from round to round.
            let next = (((early + d).opaque() + choice).opaque() + Self::big_sigma(1, e)).opaque();
            let most = (next.minus(d).opaque() + a.majority(b, c)).opaque();
            return [(most + Self::big_sigma(0, a)).opaque(), a, b, c, next, e, f, g];
        }
        let t1 = early + choice + Self::big_sigma(1, e);
        let t2 = Self::big_sigma(0, a) + a.majority(b, c);
        [t1 + t2, a, b, c, d + t1, e, f, g]
    }

    /// Rounds 0 to 15, which also turn the block into big-endian words.
    #[inline(always)]
    fn first_rounds(mut v: [W; 8], w: &mut [W; 16]) -> [W; 8] {
        unroll!(i in 16 => {
            w[i] = w[i].swap_bytes();
            v = Self::round(v, w[i], i);
        });
        v
    }

    /// Word `i` of the next 16 in the schedule, once those before it have replaced the last 16.
    #[inline(always)]
    fn next_word(w: &[W; 16], i: usize) -> W {
        w[i] + Self::small_sigma(0, w[(i + 1) % 16])
            + w[(i + 9) % 16]
            + Self::small_sigma(1, w[(i + 14) % 16])
    }

    /// The 16 rounds from `16 * group` on, each with the next word of the schedule.
    #[inline(always)]
    fn later_rounds(mut v: [W; 8], w: &mut [W; 16], group: usize) -> [W; 8] {
        unroll!(i in 16 => {
            w[i] = Self::next_word(w, i);
            v = Self::round(v, w[i], 16 * group + i);
        });
        v
    }

    /// Absorbs one block. Constant words of the block reach as far as round 34, so a caller that
    /// knows some gains from having the first 32 rounds outside the loop.
    #[inline(always)]
    fn absorb<const PEELED: bool>(state: &mut [W; 8], mut w: [W; 16]) {
        align_spills::<W>();
        let mut v = Self::first_rounds(*state, &mut w);
        if PEELED {
            v = Self::later_rounds(v, &mut w, 1);
        }
        for group in 1 + PEELED as usize..Self::ROUNDS / 16 {
            v = Self::later_rounds(v, &mut w, group);
        }
        unroll!(i in 8 => { state[i] = state[i] + v[i] });
    }
}

impl<W: Word> LaneHash for Sliced<W> {
    type Word = W;
    type State = [W; 8];
    type Block = [W; 16];
    const BLOCK: usize = 16 * W::BYTES;
    const OUTPUT: usize = 8 * W::BYTES;
    const INLINED_BLOCKS: usize = (W::BYTES == 4 && W::LANES > 1) as usize;

    #[inline(always)]
    fn token(&self) -> W::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> [W; 8] {
        let mut state = [W::zero(self.0); 8];
        for i in 0..8 {
            state[i] = W::splat(self.0, Self::IV[i].into());
        }
        state
    }

    #[inline(never)]
    fn compress(&self, state: &mut [W; 8], block: &[W; 16], _: u64) {
        self.0.run(
            #[inline(always)]
            || Self::absorb::<false>(state, *block),
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        input.pad_with_length();
        write_big_endian(&input.midstate.state, digest, len);
    }

    #[inline(always)]
    fn finish_inline<const TWO_BLOCKS: bool>(
        &self,
        mut input: ShortInput<Self>,
        total: usize,
        fill: usize,
        digest: &mut [W],
        len: usize,
    ) {
        input.pad_with_length::<TWO_BLOCKS>(total, fill);
        Self::absorb::<true>(&mut input.state, input.blocks[0]);
        if TWO_BLOCKS {
            Self::absorb::<true>(&mut input.state, input.blocks[1]);
        }
        write_big_endian(&input.state, digest, len);
    }
}

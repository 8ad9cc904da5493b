//! SHA-256 by the processor's own instructions.

#![allow(dead_code, reason = "only targets with SIMD have these instructions")]

use hbs_lanes::{Absorber, LaneHash, Lanes, Sha256Rounds, ShortInput, Token, unroll};

use crate::constants::{IV, K256};

/// `K` messages with a register each: one, or an even number up to 8.
///
/// One message waits on the latency of each round, so two are interleaved. Four would not fit in
/// the 16 registers of x86. The pairs follow one another, which gives the processor rounds to run
/// while the digests of one become their next blocks.
pub struct Native<R: Sha256Rounds, const K: usize>(pub R::Token);

type Word<R, const K: usize> = Lanes<[R; K], 16>;

impl<R: Sha256Rounds, const K: usize> Native<R, K> {
    #[inline(always)]
    fn four_words(&self, words: &[u32]) -> R {
        let word = |i: usize| u128::from(words[i]) << (32 * i);
        R::splat::<16>(self.0, word(0) | word(1) | word(2) | word(3))
    }

    /// Compresses the `S` lanes from `first` on, with their rounds interleaved.
    #[inline(always)]
    #[allow(unused_assignments, reason = "no round reads the schedule after the last")]
    fn streams<const S: usize>(
        &self,
        state: &mut [Word<R, K>; 2],
        block: &[Word<R, K>; 4],
        first: usize,
    ) {
        let mut v = [[R::zero(self.0); 2]; S];
        let mut w = [[R::zero(self.0); 4]; S];
        unroll!(s below S => {
            v[s] = [state[0].0[first + s], state[1].0[first + s]];
            unroll!(i in 4 => { w[s][i] = block[i].0[first + s].swap_bytes::<4>() });
        });
        unroll!(i in 16 => {
            let constants = self.four_words(&K256[4 * i..]);
            unroll!(s below S => {
                let [a, b, c, d] = w[s];
                v[s] = R::rounds(v[s], a.add::<4>(constants));
                w[s] = [b, c, d, if i < 12 { R::schedule(w[s]) } else { a }];
            });
        });
        unroll!(s below S => {
            unroll!(i in 2 => { state[i].0[first + s] = state[i].0[first + s].add::<4>(v[s][i]) });
        });
    }

    /// Compresses every lane with no loop, so that nothing need go through memory.
    #[inline(always)]
    fn all_pairs(&self, state: &mut [Word<R, K>; 2], block: &[Word<R, K>; 4]) {
        unroll!(pair in 4 => {
            if 2 * pair < K {
                self.streams::<2>(state, block, 2 * pair);
            }
        });
    }

    #[inline(always)]
    fn write_digest([x, y]: [Word<R, K>; 2], digest: &mut [Word<R, K>], len: usize) {
        for k in 0..K {
            let halves = R::leave([x.0[k], y.0[k]]);
            for i in 0..len.div_ceil(16) {
                digest[i].0[k] = halves[i].swap_bytes::<4>();
            }
        }
    }
}

impl<R: Sha256Rounds, const K: usize> LaneHash for Native<R, K> {
    type Word = Word<R, K>;
    type State = [Self::Word; 2];
    type Block = [Self::Word; 4];
    const BLOCK: usize = 64;
    const OUTPUT: usize = 32;
    const INLINED_BLOCKS: usize = if K > 1 { 3 } else { 0 };

    #[inline(always)]
    fn token(&self) -> R::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        let iv = IV.map(|word| (word >> 32) as u32);
        let [x, y] = R::enter([self.four_words(&iv), self.four_words(&iv[4..])]);
        [Lanes([x; K]), Lanes([y; K])]
    }

    #[inline(never)]
    fn compress(&self, state: &mut Self::State, block: &Self::Block, _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                if K == 1 {
                    return self.streams::<1>(state, block, 0);
                }
                for first in (0..K).step_by(2) {
                    self.streams::<2>(state, block, first);
                }
            },
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize) {
        input.pad_with_length();
        Self::write_digest(input.midstate.state, digest, len);
    }

    #[inline(always)]
    fn finish_inline<const TWO_BLOCKS: bool>(
        &self,
        mut input: ShortInput<Self>,
        total: usize,
        fill: usize,
        digest: &mut [Self::Word],
        len: usize,
    ) {
        input.pad_with_length::<TWO_BLOCKS>(total, fill);
        self.all_pairs(&mut input.state, &input.blocks[0]);
        if TWO_BLOCKS {
            self.all_pairs(&mut input.state, &input.blocks[1]);
        }
        Self::write_digest(input.state, digest, len);
    }
}

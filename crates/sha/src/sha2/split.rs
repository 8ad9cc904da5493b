//! One message of SHA-512, with the schedule in vector registers and the rounds in integer ones.

use core::hint::black_box;

use hbs_lanes::{
    Absorber, LaneHash, Lanes, Register, Scalar64, Shuffle, Token, Word, bytes_of, splat_bytes,
    unroll, write_big_endian,
};

use super::sliced::Sliced;
use crate::constants::K512;

/// `R` has two words. The two halves of the work use different ports, so the schedule is nearly free.
pub struct Split<R: Shuffle>(pub R::Token);

type Integer<R> = Lanes<Scalar64<<R as Register>::Token>, 8>;

impl<R: Shuffle> Split<R> {
    /// The second word of `a`, and the first of `b`.
    #[inline(always)]
    fn between(a: Lanes<R, 8>, b: Lanes<R, 8>) -> Lanes<R, 8> {
        Lanes(a.0.interleave::<8>(a.0)[1].interleave::<8>(b.0)[0])
    }

    /// Pair `i` of the next eight in the schedule, once those before it have replaced the last eight.
    #[inline(always)]
    fn next_pair(w: &[Lanes<R, 8>; 8], i: usize) -> Lanes<R, 8> {
        w[i] + Sliced::small_sigma(0, Self::between(w[i], w[(i + 1) % 8]))
            + Self::between(w[(i + 4) % 8], w[(i + 5) % 8])
            + Sliced::small_sigma(1, w[(i + 7) % 8])
    }

    #[inline(always)]
    fn two_rounds(mut v: [Integer<R>; 8], sums: &Lanes<R, 8>) -> [Integer<R>; 8] {
        unroll!(j in 2 => { v = Sliced::round_of_sum(v, splat_bytes(sums.token(), sums.lane(j), 0)) });
        v
    }

    /// The sums of pair `i` of a group of 16 rounds and of its constants.
    #[inline(always)]
    fn with_constants(pair: Lanes<R, 8>, group: usize, i: usize) -> Lanes<R, 8> {
        let [first, second] = K512.as_chunks().0[8 * group + i].map(u128::from);
        pair + Lanes(R::splat::<16>(pair.token(), first | second << 64))
    }
}

impl<R: Shuffle> LaneHash for Split<R> {
    type Word = Integer<R>;
    type State = [Self::Word; 8];
    type Block = [Self::Word; 16];
    const BLOCK: usize = 128;
    const OUTPUT: usize = 64;

    #[inline(always)]
    fn token(&self) -> R::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        Sliced(self.0).initial()
    }

    #[inline(never)]
    fn compress(&self, state: &mut Self::State, block: &Self::Block, _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                let [mut w, mut sums] = [[Lanes::<R, 8>::zero(self.0); 8]; 2];
                unroll!(i in 8 => {
                    w[i] = Lanes::<R, 8>(R::load(self.0, &bytes_of(block)[16 * i..])).swap_bytes();
                    sums[i] = Self::with_constants(w[i], 0, i);
                });
                let mut v = *state;
                for group in 1..5 {
                    // A word comes sooner out of memory than out of a vector register.
                    let sums = black_box(&mut sums);
                    unroll!(i in 8 => {
                        v = Self::two_rounds(v, &sums[i]);
                        w[i] = Self::next_pair(&w, i);
                        sums[i] = Self::with_constants(w[i], group, i);
                    });
                }
                let sums = black_box(&sums);
                unroll!(i in 8 => { v = Self::two_rounds(v, &sums[i]) });
                unroll!(i in 8 => { state[i] = state[i] + v[i] });
            },
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize) {
        input.pad_with_length();
        write_big_endian(&input.midstate.state, digest, len);
    }
}

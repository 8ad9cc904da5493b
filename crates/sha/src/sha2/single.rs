//! One message in little code and stack, as a microcontroller wants it.

use core::hint::black_box;
use core::marker::PhantomData;

use hbs_lanes::{
    Absorber, LaneHash, Lanes, OPTIMISE_FOR_SIZE, OWN_SHA256, Portable, Scalar32, Word, bytes_of,
    bytes_of_mut, settle, splat_bytes, unroll, with_schedule, write_big_endian,
};

use super::sliced::Sliced;
use crate::constants::{K256, K512};

/// SHA-256 or SHA-512, by the size of `W`. `SHORT` gives up a tenth of the speed for a third of the
/// code.
#[derive(Clone)]
pub struct Single<W, const SHORT: bool = OPTIMISE_FOR_SIZE>(pub PhantomData<W>);

impl<W: Word<Token = Portable>, const SHORT: bool> Single<W, SHORT> {
    /// The rotations are nested, since ARM rotates one operand of an instruction for nothing.
    #[inline(always)]
    fn big_sigma(which: usize, x: W) -> W {
        let [a, b, c] = Sliced::<W>::SIGMA[which];
        (x ^ (x ^ x.rotr(c - b)).rotr(b - a)).rotr(a)
    }

    /// The ninth variable is `b ^ c`, which the round before had as `a ^ b`. Each step needs one
    /// spare register.
    #[inline(always)]
    fn round(mut v: [W; 9], w: &W, k: &(impl Copy + Into<u64>)) -> [W; 9] {
        macro_rules! step {
            ($i:literal += |$pattern:pat_param| $term:expr) => {
                let $pattern = v;
                v[$i] = v[$i] + $term;
                settle(&mut v);
            };
        }
        step!(7 += |_| *w);
        step!(7 += |_| W::splat(Portable, (*k).into().into()));
        step!(7 += |[.., e, _, _, _, _]| Self::big_sigma(1, e));
        step!(7 += |[.., e, f, g, _, _]| g ^ (e & (f ^ g)));
        step!(3 += |[.., t1, _]| t1);
        step!(7 += |[a, ..]| Self::big_sigma(0, a));
        let [a, b, c, d, e, f, g, h, b_xor_c] = v;
        v = [h + (b ^ ((a ^ b) & b_xor_c)), a, b, c, d, e, f, g, a ^ b];
        settle(&mut v);
        v
    }

    /// The whole schedule is made first, so that the rounds have all the registers. After eight
    /// rounds the variables are back in their places, so a loop of 8 or 16 in a `TURN` moves none.
    #[inline(always)]
    fn absorb<const ROUNDS: usize, const STEP: usize, const TURN: usize>(
        state: &mut [W; 8],
        block: &[u8],
        constants: &[impl Copy + Into<u64>; ROUNDS],
    ) {
        with_schedule::<W, ROUNDS, STEP>(
            #[inline(always)]
            |i| splat_bytes::<W>(Portable, block, i).swap_bytes(),
            #[inline(always)]
            |w| w[0] + Sliced::small_sigma(0, w[1]) + w[9] + Sliced::small_sigma(1, w[14]),
            #[inline(always)]
            |w| {
                let [a, b, c, d, e, f, g, h] = *state;
                let mut v = [a, b, c, d, e, f, g, h, b ^ c];
                for turn in w.as_chunks::<TURN>().0.iter().zip(constants.as_chunks::<TURN>().0) {
                    // Two pointers take fewer registers than two bases and an index.
                    let (w, k) = black_box(turn);
                    unroll!(i in 16 => {
                        if let (Some(w), Some(k)) = (w.get(i), k.get(i)) {
                            v = Self::round(v, w, k);
                        }
                    });
                }
                // To read the old state again is cheaper than to have kept a copy.
                let state = black_box(state);
                unroll!(i in 8 => { state[i] = state[i] + v[i] });
            },
        );
    }
}

impl<W: Word<Token = Portable>, const SHORT: bool> LaneHash for Single<W, SHORT> {
    type Word = W;
    type State = [W; 8];
    type Block = [W; 16];
    const BLOCK: usize = 16 * W::BYTES;
    const OUTPUT: usize = 8 * W::BYTES;

    #[inline(always)]
    fn token(&self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn initial(&self) -> [W; 8] {
        // A table is less code than eight constants.
        let table = const {
            let (mut bytes, mut i) = ([0; 64], 0);
            while i < Self::OUTPUT {
                (bytes[i], i) = (Sliced::<W>::IV[i / W::BYTES].to_le_bytes()[i % W::BYTES], i + 1);
            }
            &{ bytes }
        };
        let mut state: [W; 8] = hbs_lanes::Words::zero(Portable);
        bytes_of_mut(&mut state).copy_from_slice(&table[..Self::OUTPUT]);
        state
    }

    #[inline(always)]
    fn compress(&self, state: &mut [W; 8], block: &[W; 16], offset: u64) {
        self.compress_bytes(state, bytes_of(block), offset);
    }

    #[inline(never)]
    fn compress_bytes(&self, state: &mut [W; 8], block: &[u8], _: u64) {
        let Some(block) = block.get(..Self::BLOCK) else { return };
        match (OWN_SHA256, block.try_into().ok()) {
            (Some(compress), Some(block)) => {
                let integer =
                    |word: W| splat_bytes::<Lanes<Scalar32, 4>>(Portable, word.lane(0), 0);
                let mut words = state.map(|word| integer(word).0.get());
                compress(&mut words, block);
                *state = words.map(|word| W::splat(Portable, word.into()));
            }
            (_, Some(_)) if SHORT => Self::absorb::<64, 2, 8>(state, block, &K256),
            (_, Some(_)) => Self::absorb::<64, 16, 16>(state, block, &K256),
            _ => Self::absorb::<80, 1, 8>(state, block, &K512),
        }
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        input.pad_with_length();
        write_big_endian(&input.midstate.state, digest, len);
    }

    #[inline(always)]
    fn finish_in_place(
        &self,
        state: &mut [W; 8],
        before: usize,
        input: &mut [u8],
        len: usize,
        digest: &mut [u8],
    ) -> bool {
        let end = (len + 1 + Self::BLOCK / 8).next_multiple_of(Self::BLOCK);
        let Some(padded) = input.get_mut(..end) else { return false };
        padded[len] = 0x80;
        padded[end - 2..].copy_from_slice(&(8 * (before + len) as u16).to_be_bytes());
        for block in padded.chunks_exact(Self::BLOCK) {
            self.compress_bytes(state, block, 0);
        }
        for (bytes, word) in digest.chunks_exact_mut(W::BYTES).zip(state) {
            bytes.copy_from_slice(word.swap_bytes().lane(0));
        }
        true
    }
}

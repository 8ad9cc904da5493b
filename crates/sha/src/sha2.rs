//! SHA-256 and SHA-512 (FIPS 180-4).

use hbs_lanes::{
    Absorber, Cpu, Family, LaneHash, Lanes, Portable, Scalar32, Scalar64, Secrecy, Sha256Rounds,
    Token, Visitor, Word, dispatch, unroll,
};

use crate::constants::{IV, K256, K512};

/// The kernels of SHA-256.
pub struct Sha256;

impl Family for Sha256 {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [
                Avx512 => |t| Sliced::<Lanes<Zmm, 4>>(t),
                ShaNi => |t| Native::<Xmm<ShaNi>, 8>(t),
                Avx2 => |t| Sliced::<Lanes<Ymm, 4>>(t),
            ],
            arm: [
                NeonSha2 => |t| Native::<Q<NeonSha2>, 4>(t),
                Neon => |t| Sliced::<Lanes<Q, 4>>(t),
            ],
            portable: Sliced::<Lanes<Scalar32, 4>>(Portable),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [ShaNi => |t| Native::<Xmm<ShaNi>, 1>(t)],
            arm: [NeonSha2 => |t| Native::<Q<NeonSha2>, 1>(t)],
            portable: Sliced::<Lanes<Scalar32, 4>>(Portable),
        })
    }
}

/// The kernels of SHA-512.
pub struct Sha512;

impl Family for Sha512 {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [Avx512 => |t| Sliced::<Lanes<Zmm, 8>>(t), Avx2 => |t| Sliced::<Lanes<Ymm, 8>>(t)],
            arm: [NeonSha3 => |_| Library],
            portable: Sliced::<Lanes<Scalar64, 8>>(Portable),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [Avx2 => |_| Library],
            arm: [NeonSha3 => |_| Library],
            portable: Sliced::<Lanes<Scalar64, 8>>(Portable),
        })
    }
}

/// Appends the padding and the bit length, which takes an eighth of a block.
#[inline(always)]
fn pad<H: LaneHash>(input: &mut Absorber<'_, H>) {
    let bits = u128::from(input.absorbed()) * 8;
    input.bytes(&[0x80]);
    input.pad_to(H::BLOCK - H::BLOCK / 8);
    input.bytes(&bits.to_be_bytes()[16 - H::BLOCK / 8..]);
}

/// `LaneHash::finish` for a state that is the eight words of the standard.
#[inline(always)]
fn finish_words<H: LaneHash>(mut input: Absorber<'_, H>, digest: &mut [H::Word], len: usize) {
    pad(&mut input);
    for i in 0..len.div_ceil(H::Word::BYTES) {
        digest[i] = input.midstate.state.as_ref()[i].swap_bytes();
    }
}

/// SHA-256 or SHA-512, by the size of `W`, with a register for each word of the state.
struct Sliced<W: Word>(W::Token);

impl<W: Word> Sliced<W> {
    const ROUNDS: usize = if W::BYTES == 4 { 64 } else { 80 };
    /// The rotations of Σ0 and Σ1, and the two rotations and the shift of σ0 and σ1.
    const SIGMA: [[u32; 3]; 4] = if W::BYTES == 4 {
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
    fn small_sigma(which: usize, x: W) -> W {
        let [a, b, c] = Self::SIGMA[2 + which];
        x.rotr(a) ^ x.rotr(b) ^ (x >> c)
    }

    #[inline(always)]
    fn round([a, b, c, d, e, f, g, h]: [W; 8], w: W, t: usize) -> [W; 8] {
        let k = if W::BYTES == 4 { K256[t].into() } else { K512[t].into() };
        let t1 = h + (w + W::splat(w.token(), k)) + (g ^ (e & (f ^ g))) + Self::big_sigma(1, e);
        let t2 = Self::big_sigma(0, a) + (b ^ ((a ^ b) & (b ^ c)));
        [t1 + t2, a, b, c, d + t1, e, f, g]
    }
}

impl<W: Word> LaneHash for Sliced<W> {
    type Word = W;
    type State = [W; 8];
    type Block = [W; 16];
    const BLOCK: usize = 16 * W::BYTES;
    const OUTPUT: usize = 8 * W::BYTES;

    #[inline(always)]
    fn token(&self) -> W::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> [W; 8] {
        let mut state = [W::zero(self.0); 8];
        for i in 0..8 {
            state[i] = W::splat(self.0, (IV[i] >> (64 - 8 * W::BYTES)).into());
        }
        state
    }

    #[inline(never)]
    fn compress(&self, state: &mut [W; 8], block: &[W; 16], _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                let (mut v, mut w) = (*state, *block);
                unroll!(i in 16 => {
                    w[i] = w[i].swap_bytes();
                    v = Self::round(v, w[i], i);
                });
                for group in 1..Self::ROUNDS / 16 {
                    unroll!(i in 16 => {
                        w[i] = w[i]
                            + Self::small_sigma(0, w[(i + 1) % 16])
                            + w[(i + 9) % 16]
                            + Self::small_sigma(1, w[(i + 14) % 16]);
                        v = Self::round(v, w[i], 16 * group + i);
                    });
                }
                unroll!(i in 8 => { state[i] = state[i] + v[i] });
            },
        );
    }

    #[inline(always)]
    fn finish(input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        finish_words(input, digest, len);
    }
}

/// SHA-512 on one message by the crate `sha2`, which makes the schedule in vector registers on
/// x86, and has the SHA-512 instructions that come with those for SHA-3 on ARM.
#[allow(dead_code, reason = "it is no faster on other targets")]
struct Library;

impl LaneHash for Library {
    type Word = Lanes<Scalar64, 8>;
    type State = [Self::Word; 8];
    type Block = [Self::Word; 16];
    const BLOCK: usize = 128;
    const OUTPUT: usize = 64;

    #[inline(always)]
    fn token(&self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        Sliced(Portable).initial()
    }

    #[inline(never)]
    fn compress(&self, state: &mut Self::State, block: &Self::Block, _: u64) {
        let (mut words, mut bytes) = (state.map(|word| word.0.get()), [0; 128]);
        hbs_lanes::store_lane(block, 0, &mut bytes);
        ::sha2::block_api::compress512(&mut words, &[bytes]);
        *state = words.map(|word| Lanes(Scalar64::new(Portable, word)));
    }

    #[inline(always)]
    fn finish(input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize) {
        finish_words(input, digest, len);
    }
}

/// SHA-256 by the processor's own instructions, on `K` messages with a register each.
///
/// One message waits on the latency of each round, so four are interleaved. A second four give the
/// processor rounds to run while the digests of the first become their next blocks.
#[allow(dead_code, reason = "only targets with SIMD have these instructions")]
struct Native<R: Sha256Rounds, const K: usize>(R::Token);

#[allow(dead_code, reason = "as for the type")]
impl<R: Sha256Rounds, const K: usize> Native<R, K> {
    #[inline(always)]
    fn four_words(&self, words: &[u32]) -> R {
        let word = |i: usize| u128::from(words[i]) << (32 * i);
        R::splat::<16>(self.0, word(0) | word(1) | word(2) | word(3))
    }

    /// Compresses the `S` lanes from `first` on, with their rounds interleaved.
    #[inline(always)]
    fn streams<const S: usize>(
        &self,
        state: &mut [Lanes<[R; K], 16>; 2],
        block: &[Lanes<[R; K], 16>; 4],
        first: usize,
    ) {
        let mut v = [[R::zero(self.0); 2]; S];
        let mut w = [[R::zero(self.0); 4]; S];
        for s in 0..S {
            v[s] = [state[0].0[first + s], state[1].0[first + s]];
            unroll!(i in 4 => { w[s][i] = block[i].0[first + s].swap_bytes::<4>() });
        }
        unroll!(i in 16 => {
            let constants = self.four_words(&K256[4 * i..]);
            for s in 0..S {
                let [a, b, c, d] = w[s];
                v[s] = R::rounds(v[s], a.add::<4>(constants));
                w[s] = [b, c, d, if i < 12 { R::schedule(w[s]) } else { a }];
            }
        });
        for s in 0..S {
            unroll!(i in 2 => { state[i].0[first + s] = state[i].0[first + s].add::<4>(v[s][i]) });
        }
    }
}

impl<R: Sha256Rounds, const K: usize> LaneHash for Native<R, K> {
    type Word = Lanes<[R; K], 16>;
    type State = [Self::Word; 2];
    type Block = [Self::Word; 4];
    const BLOCK: usize = 64;
    const OUTPUT: usize = 32;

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
                if K < 4 {
                    return self.streams::<K>(state, block, 0);
                }
                for first in (0..K).step_by(4) {
                    self.streams::<4>(state, block, first);
                }
            },
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize) {
        pad(&mut input);
        let [x, y] = input.midstate.state;
        for k in 0..K {
            let halves = R::leave([x.0[k], y.0[k]]);
            for i in 0..len.div_ceil(16) {
                digest[i].0[k] = halves[i].swap_bytes::<4>();
            }
        }
    }
}

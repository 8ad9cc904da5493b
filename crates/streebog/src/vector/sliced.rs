//! Many messages in constant time, with a plane for each byte of a value.

use core::ops::Range;

use hbs_lanes::bytes::Pack;
use hbs_lanes::{Absorber, Cpu, LaneHash, Lanes, Register, Token, Word, on_arm, on_x86, unroll};

use super::Round;
use crate::constants::{C, ROUNDS, RoundKeys, Value};
use crate::serial::{Prepared, bit_count, initial_byte, pad};

type Planes<R> = [Lanes<R, 1>; 64];

/// h, then Σ.
type State<R> = [Lanes<R, 1>; 128];

/// Streebog with a digest of `OUTPUT` bytes, in each byte of `R`.
pub struct Sliced<R: Plane, const OUTPUT: usize>(Kernel<R>);

/// What both sizes share.
struct Kernel<R: Plane> {
    token: R::Token,
    cpu: Cpu,
    prepared: Prepared,
}

impl<R: Plane, const OUTPUT: usize> Sliced<R, OUTPUT> {
    pub fn new(token: R::Token, cpu: Cpu) -> Self {
        Self(Kernel { token, cpu, prepared: Prepared::default() })
    }
}

impl<R: Plane, const OUTPUT: usize> LaneHash for Sliced<R, OUTPUT> {
    type Word = Lanes<R, 1>;
    type State = State<R>;
    type Block = Planes<R>;
    const BLOCK: usize = 64;
    const OUTPUT: usize = OUTPUT;

    #[inline(always)]
    fn token(&self) -> R::Token {
        self.0.token
    }

    #[inline(always)]
    fn initial(&self) -> State<R> {
        let mut state = [Word::zero(self.0.token); 128];
        state[..64].fill(Word::splat(self.0.token, initial_byte(OUTPUT).into()));
        state
    }

    #[inline(always)]
    fn prepare(&mut self, state: &State<R>, offset: u64) {
        let mut h = [0; 8];
        for i in 0..64 {
            h[i / 8] |= u64::from(state[i].lane(0)[0]) << (8 * (i % 8));
        }
        self.0.prepared = Prepared::new(&h, offset);
    }

    #[inline(always)]
    fn compress(&self, state: &mut State<R>, block: &Planes<R>, offset: u64) {
        self.0.compress(state, block, offset);
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize) {
        let (total, start) = (pad(&mut input), 64 - OUTPUT);
        let (state, spent) = (&mut input.midstate.state, &mut input.midstate.block);
        input.hash.0.close(state, spent, total, start / 8..(start + len).div_ceil(8));
        digest[..len].copy_from_slice(&state[start..][..len]);
    }
}

#[inline(always)]
fn halves<R>(state: &mut State<R>) -> [&mut Planes<R>; 2] {
    let [h, sum] = state.as_chunks_mut().0 else { unreachable!("128 planes are two values") };
    [h, sum]
}

impl<R: Plane> Kernel<R> {
    #[inline(never)]
    fn compress(&self, state: &mut State<R>, m: &Planes<R>, offset: u64) {
        let [h, sum] = halves(state);
        R::g(self.cpu, &bit_count(offset), h, m, self.prepared.at(offset), 0..8);
        self.token.run(
            #[inline(always)]
            || {
                let mut carry = Word::zero(self.token);
                for i in 0..64 {
                    let (a, b) = (sum[i], m[i]);
                    sum[i] = a + b + carry;
                    carry = (a & b | (a | b) & !sum[i]) >> 7;
                }
            },
        );
    }

    /// Makes `words` of h those of the digest, for a message of `len` bytes.
    #[inline(never)]
    fn close(&self, state: &mut State<R>, room: &mut Planes<R>, len: u64, words: Range<usize>) {
        let [h, sum] = halves(state);
        self.token.run(
            #[inline(always)]
            || {
                let n = bit_count(len);
                for i in 0..64 {
                    room[i] = Word::splat(self.token, (n[i / 8] >> (8 * (i % 8))).into());
                }
            },
        );
        R::g(self.cpu, &[0; 8], h, room, None, 0..8);
        R::g(self.cpu, &[0; 8], h, sum, None, words);
    }
}

/// A register that can be the word of [`Sliced`].
pub trait Plane: Register {
    /// Replaces `words` of `h` by those of g(n, h, m), in the widest registers of `cpu`.
    /// `keys`, if given, are the round keys of `h` and `n` in every lane.
    fn g(
        cpu: Cpu,
        n: &Value,
        h: &mut Planes<Self>,
        m: &Planes<Self>,
        keys: Option<&RoundKeys>,
        words: Range<usize>,
    );
}

/// Implements `Plane` by the first of the registers whose token the processor allows.
macro_rules! plane {
    ($plane:ty: $($register:ty),*) => {
        impl Plane for $plane {
            #[inline(never)]
            fn g(
                cpu: Cpu,
                n: &Value,
                h: &mut Planes<Self>,
                m: &Planes<Self>,
                keys: Option<&RoundKeys>,
                words: Range<usize>,
            ) {
                $(if let Some(token) = <$register as Register>::Token::new(cpu) {
                    return token.run(
                        #[inline(always)]
                        || Wide::<$register>(token).g(n, h, m, keys, words),
                    );
                })*
                unreachable!("a kernel is made only for a processor that can run it");
            }
        }
    };
}

on_x86! {
    use hbs_lanes::x86::{Avx512, Avx512Gfni, Xmm, Ymm, Zmm};
    plane!(Xmm: Zmm<Avx512Gfni>, Zmm<Avx512>, Ymm);
    plane!(Ymm: Zmm<Avx512Gfni>, Zmm<Avx512>, Ymm);
}
on_arm! {
    use hbs_lanes::arm::Q;
    plane!(Q: Q);
}

/// Works on `V::PLANES` words at a time.
struct Wide<V: Round>(V::Token);

impl<V: Round> Wide<V> {
    #[inline(always)]
    fn g<R: Register>(
        &self,
        n: &Value,
        h: &mut Planes<R>,
        m: &Planes<R>,
        keys: Option<&RoundKeys>,
        words: Range<usize>,
    ) where
        V: Pack<R>,
    {
        let mut buffers = [[Lanes(R::zero(h[0].token())); 64]; 4];
        let [mut s, mut next_s, mut key, mut next_key] = buffers.each_mut();
        for i in 0..64 / V::PLANES {
            store(s, i, self.load(m, i).enter());
        }
        let span = |round| if round == ROUNDS - 1 { words.clone() } else { 0..8 };

        if let Some(keys) = keys {
            for round in 0..ROUNDS {
                self.lps_with_constant(s, &keys[round], next_s, span(round));
                (s, next_s) = (next_s, s);
            }
            let last = self.enter(&keys[ROUNDS]);
            for i in 0..64 / V::PLANES {
                store(key, i, self.constant(h[0].token(), &last, i));
            }
        } else {
            for i in 0..64 / V::PLANES {
                store(next_key, i, self.load(h, i).enter());
            }
            self.lps_with_constant(next_key, n, key, 0..8);
            for round in 0..ROUNDS {
                // In this order neither reads what has just been stored in narrower pieces.
                self.lps_with_constant(key, &C[round], next_key, span(round));
                self.lps(
                    #[inline(always)]
                    |i| self.load(s, i).xor(self.load(key, i)),
                    next_s,
                    span(round),
                );
                (s, next_s, key, next_key) = (next_s, s, next_key, key);
            }
        }

        for i in 8 * words.start / V::PLANES..8 * words.end / V::PLANES {
            let encrypted = self.load(s, i).xor(self.load(key, i)).leave();
            store(h, i, encrypted.xor(self.load(h, i)).xor(self.load(m, i)));
        }
    }

    /// Writes at least `words` of LPS of the value whose register i is `input(i)`.
    #[inline(always)]
    fn lps<R: Register>(&self, input: impl Fn(usize) -> V, y: &mut Planes<R>, words: Range<usize>)
    where
        V: Pack<R>,
    {
        let groups = 8 / V::PLANES;
        for group in (words.start / V::PLANES..words.end.div_ceil(V::PLANES)).map(|g| g % groups) {
            let mut x = [V::zero(self.0); 8];
            unroll!(k in 8 => { x[k] = input(groups * k + group) });
            let x = V::substitute_and_mix(x);
            let first = V::PLANES * group;
            unroll!(j in 8 => { x[j].unpack(|p, plane| y[8 * (first + p) + j] = Lanes(plane)) });
        }
    }

    #[inline(always)]
    fn lps_with_constant<R: Register>(
        &self,
        x: &Planes<R>,
        constant: &Value,
        y: &mut Planes<R>,
        words: Range<usize>,
    ) where
        V: Pack<R>,
    {
        let constant = self.enter(constant);
        self.lps(
            #[inline(always)]
            |i| self.load(x, i).xor(self.constant(x[0].token(), &constant, i)),
            y,
            words,
        );
    }

    /// The words of `value` in the basis of `V`.
    #[inline(always)]
    fn enter(&self, value: &Value) -> [[u8; 8]; 8] {
        let mut words = [[0; 8]; 8];
        unroll!(i in 8 => { words[i] = value[i].to_le_bytes() });
        for i in 0..64 / V::BYTES {
            let bytes = &mut words.as_flattened_mut()[i * V::BYTES..][..V::BYTES];
            bytes.copy_from_slice(V::load(self.0, bytes).enter().bytes());
        }
        words
    }

    /// Register `i` of the value that is `words` in every lane.
    #[inline(always)]
    fn constant<R: Register>(&self, token: R::Token, words: &[[u8; 8]; 8], i: usize) -> V
    where
        V: Pack<R>,
    {
        let (word, byte) = (V::PLANES * i / 8, V::PLANES * i % 8);
        let positions = V::pack(self.0, |p| R::splat::<1>(token, p as u128));
        let positions = positions.add::<1>(V::splat::<1>(self.0, byte as u128));
        V::splat::<8>(self.0, u64::from_le_bytes(words[word]).into()).shuffle(positions)
    }

    #[inline(always)]
    fn load<R: Register>(&self, planes: &Planes<R>, i: usize) -> V
    where
        V: Pack<R>,
    {
        V::pack(self.0, |p| planes[V::PLANES * i + p].0)
    }
}

#[inline(always)]
fn store<R: Register, V: Pack<R>>(planes: &mut Planes<R>, i: usize, x: V) {
    // Not `unpack`: these planes are neighbours, and one store serves them all.
    for p in 0..V::PLANES {
        planes[V::PLANES * i + p] = Lanes(x.plane(p));
    }
}

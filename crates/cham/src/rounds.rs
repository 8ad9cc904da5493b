//! The key schedule and the rounds.

use hbs_lanes::{Lanes, Portable, Rounds, Scalar32, Word, splat_bytes, unroll};
use zeroize::Zeroize;

/// The rotations (a, b) of even and of odd rounds.
const ROTATIONS: [(u32, u32); 2] = [(1, 8), (8, 1)];

/// The number of each round. A vector is filled from memory without an arithmetic instruction,
/// which filling it from a counter would cost.
const NUMBERS: [u32; 120] = {
    let mut numbers = [0; 120];
    let mut i = 0;
    while i < numbers.len() {
        numbers[i] = i as u32;
        i += 1;
    }
    numbers
};

/// The 2`Q` round keys of CHAM with words of `BYTES` bytes, a key of `Q` words and `N` rounds.
///
/// A 16-bit word lies in the low half of a 32-bit lane. Carries and rotations leave junk in the
/// high half, and only a rotation could bring it down.
#[derive(Clone)]
pub(crate) struct Cham<const BYTES: usize, const Q: usize, const N: usize>([u32; 16]);

impl<const BYTES: usize, const Q: usize, const N: usize> Cham<BYTES, Q, N> {
    pub(crate) fn new(key: &[u8]) -> Self {
        let word = |i| splat_bytes(Portable, &key[BYTES * i..][..BYTES], 0);
        let key: [Lanes<Scalar32, 4>; Q] = core::array::from_fn(word);
        Self(Self::schedule(&key).map(|word| word.0.get()))
    }

    /// The key schedule and one encryption.
    #[inline(always)]
    pub(crate) fn encrypt_once<W: Word>(key: &[W; Q], x: [W; 4]) -> [W; 4] {
        let rk = Self::schedule(key);
        Self::rounds(
            x,
            #[inline(always)]
            |i| rk[i],
        )
    }

    #[inline(always)]
    fn rotl<W: Word>(x: W, bits: u32) -> W {
        if BYTES == 4 {
            return x.rotl(bits);
        }
        x << bits | (x & W::splat(x.token(), 0xffff)) >> (16 - bits)
    }

    #[inline(always)]
    fn schedule<W: Word>(key: &[W; Q]) -> [W; 16] {
        let mut rk = [W::zero(key[0].token()); 16];
        unroll!(i in 8 => {
            if let Some(&k) = key.get(i) {
                let shared = k ^ Self::rotl(k, 1);
                rk[i] = shared ^ Self::rotl(k, 8);
                rk[(i + Q) ^ 1] = shared ^ Self::rotl(k, 11);
            }
        });
        rk
    }

    #[inline(always)]
    fn eight_rounds<W: Word>(mut x: [W; 4], group: usize, rk: impl Fn(usize) -> W) -> [W; 4] {
        unroll!(j in 8 => {
            let (i, (a, b), [x0, x1, x2, x3]) = (8 * group + j, ROTATIONS[j % 2], x);
            let number = W::splat(x0.token(), NUMBERS[i].into());
            let sum = (x0 ^ number) + (Self::rotl(x1, a) ^ rk(8 * group % (2 * Q) + j));
            x = [x1, x2, x3, Self::rotl(sum, b)];
        });
        x
    }

    /// `encrypt_once` in one lane. With no loop, the compiler merges each word's last rotation into
    /// the next, and is not tempted to carry the block in a vector register.
    #[inline(always)]
    pub(crate) fn encrypt_one<W: Word>(key: &[W; Q], mut x: [W; 4]) -> [W; 4] {
        let rk = Self::schedule(key);
        unroll!(group in 16 => {
            if group < N / 8 {
                x = Self::eight_rounds(x, group, #[inline(always)] |i| rk[i]);
            }
        });
        x
    }

    #[inline(always)]
    fn rounds<W: Word>(mut x: [W; 4], rk: impl Fn(usize) -> W) -> [W; 4] {
        const { assert!(N.is_multiple_of(8)) };
        for group in 0..N / 8 {
            x = Self::eight_rounds(x, group, &rk);
        }
        x
    }
}

impl<const BYTES: usize, const Q: usize, const N: usize> Rounds for Cham<BYTES, Q, N> {
    const WORD: usize = BYTES;

    #[inline(always)]
    fn encrypt<W: Word>(&self, x: [W; 4]) -> [W; 4] {
        Self::rounds(
            x,
            #[inline(always)]
            |i| W::splat(x[0].token(), self.0[i].into()),
        )
    }

    #[inline(always)]
    fn decrypt<W: Word>(&self, mut x: [W; 4]) -> [W; 4] {
        for group in (0..N / 8).rev() {
            unroll!(j in [7 6 5 4 3 2 1 0] => {
                let (i, (a, b), [x0, x1, x2, x3]) = (8 * group + j, ROTATIONS[j % 2], x);
                let number = W::splat(x0.token(), NUMBERS[i].into());
                let rk = W::splat(x0.token(), self.0[8 * group % (2 * Q) + j].into());
                let sum = Self::rotl(x3, 8 * BYTES as u32 - b);
                x = [sum.minus(Self::rotl(x0, a) ^ rk) ^ number, x0, x1, x2];
            });
        }
        x
    }
}

impl<const BYTES: usize, const Q: usize, const N: usize> Drop for Cham<BYTES, Q, N> {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

//! The key schedule and the rounds, for a key of `Q` words.

use hbs_lanes::{Lanes, Portable, RotateEach, Rounds, Scalar32, Word, splat_bytes, unroll};
use zeroize::Zeroize;

const DELTA: [u32; 8] = [
    0xc3efe9db, 0x44626b02, 0x79e27c8a, 0x78df30ec, 0x715ea49e, 0xc785da0a, 0xe04ef22a, 0xe5c40957,
];
const RHO: [u32; 6] = [1, 3, 6, 11, 13, 17];

/// What round i adds to its key word j: δ\[i mod q\] ⋘ (i + j).
const fn constants(q: usize) -> [[u32; 6]; 32] {
    let mut table = [[0; 6]; 32];
    let mut n = 0;
    while n < 6 * 32 {
        let (i, j) = (n / 6, n % 6);
        table[i][j] = DELTA[i % q].rotate_left((i + j) as u32);
        n += 1;
    }
    table
}

/// Advances the key words `t` and returns word j of the key of round i.
#[inline(always)]
fn next_key_word<W: Word, const Q: usize>(t: &mut [W; Q], i: usize, j: usize) -> W {
    let p = if Q == 8 { (6 * i + j) % 8 } else { j };
    let constant = const { &constants(Q) }[i][j];
    t[p] = (t[p] + W::splat(t[p].token(), constant.into())).rotl(RHO[j]);
    t[p]
}

/// One round. It asks `k` for each word of the round key once, in order.
#[inline(always)]
fn round<W: Word>([x0, x1, x2, x3]: [W; 4], mut k: impl FnMut(usize) -> W) -> [W; 4] {
    [
        ((x0 ^ k(0)) + (x1 ^ k(1))).rotl(9),
        ((x1 ^ k(2)) + (x2 ^ k(3))).rotr(5),
        ((x2 ^ k(4)) + (x3 ^ k(5))).rotr(3),
        x0,
    ]
}

#[inline(always)]
fn inverse_round<W: Word>([y0, y1, y2, x0]: [W; 4], k: impl Fn(usize) -> W) -> [W; 4] {
    let x1 = y0.rotr(9).minus(x0 ^ k(0)) ^ k(1);
    let x2 = y1.rotl(5).minus(x1 ^ k(2)) ^ k(3);
    let x3 = y2.rotl(3).minus(x2 ^ k(4)) ^ k(5);
    [x0, x1, x2, x3]
}

/// LEA-256 with each round key made where it is used, so that twelve registers hold everything.
#[inline(always)]
pub(crate) fn encrypt_once<W: Word>(mut t: [W; 8], mut x: [W; 4]) -> [W; 4] {
    // The positions in `t` repeat after four rounds.
    for group in 0..8 {
        unroll!(i in 4 => {
            x = round(x, #[inline(always)] |j| next_key_word(&mut t, 4 * group + i, j));
        });
    }
    x
}

/// `encrypt_once` in one lane, with the key schedule in vector registers and the rounds in integer
/// ones. Neither waits for the other's ports, and half of each key is known long before the rest.
#[inline(always)]
pub(crate) fn encrypt_one<W: Word, R: RotateEach>(
    token: R::Token,
    key: &[W; 8],
    mut x: [W; 4],
) -> [W; 4] {
    let (mut t, scalar) = ([R::gather(token, key), R::gather(token, &key[4..])], x[0].token());
    for constants in const { &constants(8) }.as_flattened().as_chunks::<24>().0 {
        // The round keys take the key words in turn, so four rounds use each of them three times.
        let mut keys = [t[0]; 6];
        unroll!(i in 6 => {
            let mut rho = [0; 4];
            unroll!(j in 4 => { rho[j] = RHO[(4 * i + j) % 6] });
            t[i % 2] = (t[i % 2] + R::new(token, &constants.as_chunks().0[i])).rotl_each(rho);
            keys[i] = t[i % 2];
        });
        // A word comes sooner out of memory than out of a vector register.
        let keys = core::hint::black_box(&keys);
        unroll!(i in 4 => {
            x = round(x, #[inline(always)] |j| {
                splat_bytes(scalar, keys[(6 * i + j) / 4].lane((6 * i + j) % 4), 0)
            });
        });
    }
    x
}

/// The keys of `N` rounds.
#[derive(Clone)]
pub(crate) struct RoundKeys<const Q: usize, const N: usize>([[u32; 6]; N]);

impl<const Q: usize, const N: usize> RoundKeys<Q, N> {
    pub(crate) fn new(key: &[u8]) -> Self {
        let mut t = [Lanes::<Scalar32, 4>::zero(Portable); Q];
        hbs_lanes::load_lane(&mut t, 0, key);
        let mut keys = Self([[0; 6]; N]);
        for group in 0..N / 4 {
            unroll!(i in 4 => {
                let k = &mut keys.0[4 * group + i];
                for j in 0..Q.min(6) {
                    k[j] = next_key_word(&mut t, 4 * group + i, j).0.get();
                }
                if Q == 4 {
                    *k = [k[0], k[1], k[2], k[1], k[3], k[1]];
                }
            });
        }
        keys
    }
}

impl<const Q: usize, const N: usize> Rounds for RoundKeys<Q, N> {
    const WORD: usize = 4;

    #[inline(always)]
    fn encrypt<W: Word>(&self, mut x: [W; 4]) -> [W; 4] {
        let token = x[0].token();
        for keys in self.0.as_chunks::<4>().0 {
            unroll!(i in 4 => {
                x = round(x, #[inline(always)] |j| W::splat(token, keys[i][j].into()));
            });
        }
        x
    }

    #[inline(always)]
    fn decrypt<W: Word>(&self, mut x: [W; 4]) -> [W; 4] {
        let token = x[0].token();
        for keys in self.0.as_chunks::<4>().0.iter().rev() {
            unroll!(i in [3 2 1 0] => {
                x = inverse_round(x, #[inline(always)] |j| W::splat(token, keys[i][j].into()));
            });
        }
        x
    }
}

impl<const Q: usize, const N: usize> Drop for RoundKeys<Q, N> {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

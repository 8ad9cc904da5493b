//! Ascon for 32-bit processors, with the even and the odd bits of each word apart. A rotation of 64
//! bits is then two of 32.

use hbs_lanes::{
    Form, Lanes, OPTIMISE_FOR_SIZE, Portable, Scalar32, Scalar64, Word, settle, unroll,
};

use crate::permutation::{CONSTANTS, ROTATIONS, substitute};

type Half = Lanes<Scalar32, 4>;
/// The even bits are in the lower half.
pub(crate) type Whole = Lanes<Scalar64, 8>;

/// `SHORT` keeps the rounds in a loop.
pub struct Interleaved<const SHORT: bool = OPTIMISE_FOR_SIZE>;

#[inline(always)]
fn split(word: Whole) -> [Half; 2] {
    [Half::splat(Portable, word.0.get().into()), Half::splat(Portable, (word.0.get() >> 32).into())]
}

#[inline(always)]
fn join([low, high]: [Half; 2]) -> Whole {
    Whole::splat(Portable, u128::from(high.0.get()) << 32 | u128::from(low.0.get()))
}

/// Swaps the bit of an index that tells the halves apart with its bit `place`.
#[inline(always)]
fn swap([low, high]: [Half; 2], place: usize) -> [Half; 2] {
    let (distance, mask) = (1 << place, u32::MAX / ((1 << (1 << place)) + 1));
    let difference = (low >> distance ^ high) & Half::splat(Portable, mask.into());
    [low ^ difference << distance, high ^ difference]
}

#[inline(always)]
fn rotr([even, odd]: [Half; 2], bits: u32) -> [Half; 2] {
    let rotr = |half: Half, bits| half.rotl(32 - bits);
    match bits % 2 {
        0 => [rotr(even, bits / 2), rotr(odd, bits / 2)],
        _ => [rotr(odd, bits / 2), rotr(even, bits / 2 + 1)],
    }
}

/// The even and the odd bits of each round's constant.
const HALVES: [[u8; 2]; 12] = {
    let (mut halves, mut i) = ([[0; 2]; 12], 0);
    while i < 12 * 8 {
        let (round, bit) = (i / 8, i % 8);
        halves[round][bit % 2] |= ((CONSTANTS[round] >> bit & 1) << (bit / 2)) as u8;
        i += 1;
    }
    halves
};

/// Half k of word i is `x[2 * i + k]`.
#[inline(always)]
fn round(x: &mut [Half; 10], constant: &[u8; 2]) {
    unroll!(k in 2 => { x[4 + k] ^= Half::splat(Portable, constant[k].into()) });
    settle(x);
    unroll!(k in 2 => {
        [x[k], x[2 + k], x[4 + k], x[6 + k], x[8 + k]] =
            substitute([x[k], x[2 + k], x[4 + k], x[6 + k], x[8 + k]]);
        settle(x);
    });
    // The rotations are nested, since ARM rotates one operand of an instruction for nothing.
    unroll!(i in 5 => {
        let xor = |a: [Half; 2], b: [Half; 2]| [a[0] ^ b[0], a[1] ^ b[1]];
        let (word, [a, b]) = ([x[2 * i], x[2 * i + 1]], ROTATIONS[i]);
        [x[2 * i], x[2 * i + 1]] = xor(word, rotr(xor(word, rotr(word, (64 + b - a) % 64)), a));
        settle(x);
    });
}

impl<const SHORT: bool> Form<5> for Interleaved<SHORT> {
    type Word = Whole;

    #[inline(always)]
    fn enter(word: Whole) -> Whole {
        join(swap(swap(swap(swap(swap(split(word), 4), 3), 2), 1), 0))
    }

    #[inline(always)]
    fn leave(word: Whole) -> Whole {
        join(swap(swap(swap(swap(swap(split(word), 0), 1), 2), 3), 4))
    }

    #[inline(never)]
    fn permute(state: &mut [Whole; 5]) {
        let ([a, b], [c, d], [e, f]) = (split(state[0]), split(state[1]), split(state[2]));
        let ([g, h], [i, j]) = (split(state[3]), split(state[4]));
        let mut x = [a, b, c, d, e, f, g, h, i, j];
        if SHORT {
            for constant in &HALVES {
                round(&mut x, constant);
            }
        } else {
            unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11] => { round(&mut x, &HALVES[i]) });
        }
        unroll!(i in 5 => { state[i] = join([x[2 * i], x[2 * i + 1]]) });
    }
}

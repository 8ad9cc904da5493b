//! Bytes side by side in an integer, for processors without vectors.

use core::hint::black_box;

use super::{Bytes, Pack, REDUCTION, Sbox, transpose};
use crate::register::plain_bytes;
use crate::token::Sealed;
use crate::{Portable, Register, unroll};

/// Bit 0 of every byte.
const LOW: u64 = u64::MAX / 0xff;
/// Bit 7 of every byte.
const HIGH: u64 = LOW << 7;

/// Eight bytes, or one word. It is kept little-endian in memory on every target.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Swar(u64, Portable);

impl Swar {
    /// The register that holds `value`.
    #[inline(always)]
    pub const fn new(value: u64) -> Self {
        Self(value.to_le(), Portable)
    }

    /// The word.
    #[inline(always)]
    pub fn get(self) -> u64 {
        u64::from_le(self.0)
    }

    /// `ff` in each byte whose bit `bit` is set, and zero elsewhere.
    #[inline(always)]
    fn mask(self, bit: usize) -> Self {
        let ones = self.get() >> bit & LOW;
        Self::new((ones << 8).wrapping_sub(ones))
    }
}

impl Sealed for Swar {}

impl Register for Swar {
    type Token = Portable;
    plain_bytes!();

    #[inline(always)]
    fn splat<const E: usize>(_: Portable, value: u128) -> Self {
        const { assert!(E == 1 || E == 8) };
        Self::new(if E == 1 { u64::from(value as u8) * LOW } else { value as u64 })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, Portable)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0, Portable)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0, Portable)
    }

    #[inline(always)]
    fn add<const E: usize>(self, other: Self) -> Self {
        let (a, b, tops) = (self.get(), other.get(), if E == 1 { HIGH } else { 0 });
        Self::new((a & !tops).wrapping_add(b & !tops) ^ ((a ^ b) & tops))
    }

    #[inline(always)]
    fn shl<const E: usize>(self, bits: u32) -> Self {
        Self::new(self.get() << bits).and(Self::splat::<E>(Portable, u128::MAX << bits))
    }

    #[inline(always)]
    fn shr<const E: usize>(self, bits: u32) -> Self {
        Self::new(self.and(Self::splat::<E>(Portable, u128::MAX << bits)).get() >> bits)
    }

    #[inline(always)]
    fn swap_bytes<const E: usize>(self) -> Self {
        if E == 1 { self } else { Self(self.0.swap_bytes(), Portable) }
    }
}

impl Pack<Swar> for [Swar; 8] {
    #[inline(always)]
    fn pack(_: Portable, plane: impl Fn(usize) -> Swar) -> Self {
        core::array::from_fn(plane)
    }

    #[inline(always)]
    fn plane(self, i: usize) -> Swar {
        self[i]
    }
}

impl<const K: usize> Bytes for [Swar; K] {
    /// `a > b` exactly if `a + !b` carries.
    #[inline(always)]
    fn above(mut self, other: Self) -> Self {
        for k in 0..K {
            let (a, b) = (self[k].get(), !other[k].get());
            let carry_in = (a & !HIGH).wrapping_add(b & !HIGH);
            self[k] = Swar::new(a & b | (a | b) & carry_in).mask(7);
        }
        self
    }

    #[inline(always)]
    fn substitute(pair: [Self; 2], sbox: &Sbox) -> [Self; 2] {
        const { assert!(K <= 8) };
        let mut x = [[Swar::new(0); 2]; 8];
        for k in 0..K {
            x[k] = [pair[0][k], pair[1][k]];
        }
        substitute_bitsliced(&mut x, sbox);
        [core::array::from_fn(|k| x[k][0]), core::array::from_fn(|k| x[k][1])]
    }

    #[inline(always)]
    fn double(mut self) -> Self {
        for x in &mut self {
            let top = x.get() & HIGH;
            let overflow = top.wrapping_sub(top >> 7) & (LOW * u64::from(REDUCTION));
            *x = Swar::new((x.get() ^ top) << 1 ^ overflow);
        }
        self
    }
}

/// 128 bits, which the compiler keeps in one vector if the target has any.
type Bits = [Swar; 2];

/// Puts 128 bytes through `sbox`, as a circuit on their bits.
///
/// Once the top five bits of the input are fixed, each bit of the output is one of the 256
/// functions of the other three. Which one depends on the box alone.
#[inline(never)]
fn substitute_bitsliced(bytes: &mut [Bits; 8], sbox: &Sbox) {
    let zero = Bits::zero(Portable);
    let bits = transpose::<Bits, 1>(*bytes);
    let (low, high) = (minterms::<8>(&bits[..3]), minterms::<32>(&bits[3..]));

    let halves = subset_sums(&low);
    let mut functions = [[zero; 16]; 16];
    // Once unrolled, these loops are no longer turned into vector code.
    let [first, second] = black_box(&halves);
    for (row, &high_half) in functions.iter_mut().zip(black_box(&second[..])) {
        for t in 0..16 {
            row[t] = first[t].xor(high_half);
        }
    }
    let functions = functions.as_flattened();

    let mut sums = [zero; 8];
    for (sum, truth) in sums.iter_mut().zip(black_box(&sbox.truth[..])) {
        for case in 0..32 {
            *sum = sum.xor(high[case].and(functions[usize::from(truth[case])]));
        }
    }
    *bytes = transpose::<Bits, 1>(sums);
}

/// Entry `[h][t]` is the XOR of each `x[4 * h + k]` for which bit k of t is set.
#[inline(always)]
pub fn subset_sums<R: Register>(x: &[R; 8]) -> [[R; 16]; 2] {
    let mut sums = [[R::zero(x[0].token()); 16]; 2];
    for h in 0..2 {
        unroll!(t in [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => {
            sums[h][t] = sums[h][t & (t - 1)].xor(x[4 * h + t.trailing_zeros() as usize]);
        });
    }
    sums
}

/// Entry i is set where `bits` spell the number i.
#[inline(always)]
fn minterms<const N: usize>(bits: &[Bits]) -> [Bits; N] {
    let mut terms = [[Swar::new(u64::MAX); 2]; N];
    for (b, &bit) in bits.iter().enumerate() {
        let Some((clear, set)) = terms.split_at_mut_checked(1 << b) else { break };
        for (clear, set) in clear.iter_mut().zip(set) {
            *set = clear.and(bit);
            *clear = clear.xor(*set);
        }
    }
    terms
}

//! Operations for hashes that are built from bytes and S-boxes. All run in constant time, but
//! [`Indices`] exists to serve table look-ups.
//!
//! A *plane* is a register that holds the same byte of many messages. Moving bytes within a
//! message is then free, because it only renames planes.

mod swar;
mod tables_vartime;

pub use swar::{Swar, subset_sums};
pub use tables_vartime::{Indices, accumulate};

use crate::{Register, Shuffle, unroll};

/// `for $i in $start..$end`, which constants cannot use.
#[doc(hidden)]
#[macro_export]
macro_rules! const_for {
    ($i:ident in $start:expr, $end:expr => $body:block) => {{
        let mut $i: usize = $start;
        while $i < $end {
            $body
            $i += 1;
        }
    }};
}

/// A map from bytes to bytes, in the forms that the instruction sets take.
#[repr(C, align(64))]
pub struct Sbox {
    /// The map itself. Indexing it by a secret leaks that secret.
    pub table: [u8; 256],
    /// Row i of the table XOR row i + 1, except at the end of each half. A row is therefore the
    /// sum of the steps from it to the end of its half.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(crate) steps: [[u8; 16]; 16],
    /// The stride between rows. Were it a known constant, each multiple would cost a load.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(crate) sixteens: [u8; 64],
    /// Bit k of `truth[b][i]` is bit b of `table[8 * i + k]`.
    truth: [[u8; 32]; 8],
}

impl Sbox {
    /// The box that maps x to `table[x]`.
    pub const fn new(table: [u8; 256]) -> Self {
        let (mut steps, mut truth) = ([[0; 16]; 16], [[0; 32]; 8]);
        const_for!(x in 0, 256 => {
            steps[x / 16][x % 16] = table[x] ^ if x % 128 < 112 { table[x + 16] } else { 0 };
            const_for!(bit in 0, 8 => { truth[bit][x / 8] |= (table[x] >> bit & 1) << (x % 8) });
        });
        Self { table, steps, sixteens: [16; 64], truth }
    }
}

/// x^8 in the field of both Kupyna and Streebog: x^4 + x^3 + x^2 + 1.
const REDUCTION: u8 = 0x1d;

/// The product in GF(2^8) modulo x^8 + x^4 + x^3 + x^2 + 1, for building tables.
pub const fn multiply(mut a: u8, b: u8) -> u8 {
    let mut product = 0;
    const_for!(bit in 0, 8 => {
        product ^= a * (b >> bit & 1);
        a = (a << 1) ^ ((a >> 7) * REDUCTION);
    });
    product
}

/// The GFNI matrix that multiplies by `factor`. GFNI's own product is in another field.
pub const fn product_matrix(factor: u8) -> u64 {
    let mut matrix = 0;
    const_for!(from in 0, 8 => {
        const_for!(to in 0, 8 => {
            matrix |= ((multiply(factor, 1 << from) >> to & 1) as u64) << (8 * (7 - to) + from);
        });
    });
    matrix
}

/// A register of independent bytes. No method branches on them or makes an address of them.
pub trait Bytes: Register {
    /// Whether `times` is one instruction.
    const MULTIPLIES: bool = false;

    /// `ff` where `self > other`, and zero elsewhere.
    fn above(self, other: Self) -> Self;

    /// Each byte through `sbox`. Narrow registers handle two for the price of one.
    fn substitute(pair: [Self; 2], sbox: &Sbox) -> [Self; 2];

    /// Each byte times x, in the field of [`multiply`].
    #[inline(always)]
    fn double(self) -> Self {
        let overflow = self.above(Self::splat::<1>(self.token(), 0x7f));
        self.add::<1>(self).xor(overflow.and(Self::splat::<1>(self.token(), REDUCTION.into())))
    }

    /// Each byte times `FACTOR`, in the same field.
    #[inline(always)]
    fn times<const FACTOR: u8>(mut self) -> Self {
        let mut product = Self::zero(self.token());
        for bit in 0..8 {
            if FACTOR >> bit & 1 == 1 {
                product = product.xor(self);
            }
            self = self.double();
        }
        product
    }
}

/// What arithmetic on 4-bit values needs besides shuffles.
pub trait Nibbles: Shuffle {
    /// The lesser of each two bytes.
    fn least(self, other: Self) -> Self;

    /// As `shuffle`, but every index from 16 up gives zero.
    fn shuffle_or_zero(self, indices: Self) -> Self;
}

/// A register that holds several planes `P` side by side.
pub trait Pack<P: Register>: Register {
    /// How many.
    const PLANES: usize = Self::BYTES / P::BYTES;

    /// The register whose plane i is `plane(i)`.
    fn pack(token: Self::Token, plane: impl Fn(usize) -> P) -> Self;

    /// Plane `i`.
    fn plane(self, i: usize) -> P;

    /// Hands each plane to `store`, with its number.
    #[inline(always)]
    fn unpack(self, mut store: impl FnMut(usize, P)) {
        for i in 0..Self::PLANES {
            store(i, self.plane(i));
        }
    }
}

impl<P: Register> Pack<P> for P {
    #[inline(always)]
    fn pack(_: P::Token, plane: impl Fn(usize) -> P) -> P {
        plane(0)
    }

    #[inline(always)]
    fn plane(self, _: usize) -> P {
        self
    }
}

/// The 16-byte register of two words.
#[inline(always)]
pub fn from_words<R: Register>(token: R::Token, words: [u64; 2]) -> R {
    R::load(token, [words[0].to_le_bytes(), words[1].to_le_bytes()].as_flattened())
}

/// Word `i` of a register.
#[inline(always)]
pub fn word_of<R: Register>(register: R, i: usize) -> u64 {
    u64::from_le_bytes(register.bytes().as_chunks().0[i])
}

/// Exchanges unit j of `x[i]` with unit i of `x[j]`, in each group of eight units of `BITS` bits.
/// `BITS` is 1 or 8.
#[inline(always)]
pub fn transpose<R: Register, const BITS: u32>(mut x: [R; 8]) -> [R; 8] {
    unroll!(step in [1 2 4] => {
        let bits = BITS * step as u32;
        let low_units = R::splat::<8>(x[0].token(), (u64::MAX / ((1 << bits) + 1)).into());
        unroll!(i in 8 => {
            if i & step == 0 {
                let change = x[i].shr::<8>(bits).xor(x[i | step]).and(low_units);
                x[i] = x[i].xor(change.shl::<8>(bits));
                x[i | step] = x[i | step].xor(change);
            }
        });
    });
    x
}

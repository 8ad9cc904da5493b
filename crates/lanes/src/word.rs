//! A register seen as the same word of many messages.

use core::ops::{Add, BitAnd, BitOr, BitXor, BitXorAssign, Not, Shl, Shr};

use crate::Register;
use crate::token::{Sealed, Token};

/// No kernel has more lanes. Buffers on the stack are sized by this.
pub const MAX_LANES: usize =
    if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) { 32 } else { 8 };

/// `BYTES` consecutive bytes of each of `LANES` independent strings, as little-endian integers.
///
/// A string in lane form is a slice of words. Operators act on each lane, within the limits that
/// [`Register`] states.
pub trait Word:
    Copy
    + Send
    + Sync
    + Sealed
    + 'static
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitXorAssign
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// What proves that the instructions exist.
    type Token: Token;
    /// Enough words for 64 bytes, the longest hash value.
    type Value: Words<Self>;
    /// Bytes per lane.
    const BYTES: usize;
    /// How many strings.
    const LANES: usize;

    /// Zero in every lane.
    fn zero(token: Self::Token) -> Self;
    /// The low bytes of `value` in every lane.
    fn splat(token: Self::Token, value: u128) -> Self;
    /// The proof that this word carries.
    fn token(self) -> Self::Token;
    /// One lane's bytes.
    fn lane(&self, lane: usize) -> &[u8];
    /// One lane's bytes.
    fn lane_mut(&mut self, lane: usize) -> &mut [u8];
    /// Rotates left by `bits` modulo the width.
    fn rotl(self, bits: u32) -> Self;
    /// Converts between little-endian and big-endian.
    fn swap_bytes(self) -> Self;
    /// The value that most of the three have, in each bit.
    fn majority(self, b: Self, c: Self) -> Self;
    /// As [`Register::opaque`].
    fn opaque(self) -> Self;

    /// Rotates right by 1 or more bits.
    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        self.rotl(8 * Self::BYTES as u32 - bits)
    }

    /// The wrapping difference, which the compiler makes one subtraction.
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        !(!self + other)
    }
}

/// An array of words.
pub trait Words<W: Word>: Copy + Send + Sync + AsRef<[W]> + AsMut<[W]> + 'static {
    /// All zeros.
    fn zero(token: W::Token) -> Self;
}

impl<W: Word, const K: usize> Words<W> for [W; K] {
    #[inline(always)]
    fn zero(_: W::Token) -> Self {
        // One `memset` can be made in place, where a repeated word is built and then moved.
        // SAFETY: every word is a register, zeros are one, and the caller has its token.
        unsafe { core::mem::zeroed() }
    }
}

/// Writes `bytes` to one lane of a string. The rest of a last, partial word keeps its value.
#[inline(always)]
pub fn load_lane<W: Word>(words: &mut [W], lane: usize, bytes: &[u8]) {
    for i in 0..bytes.len().div_ceil(W::BYTES) {
        let len = W::BYTES.min(bytes.len() - i * W::BYTES);
        words[i].lane_mut(lane)[..len].copy_from_slice(&bytes[i * W::BYTES..][..len]);
    }
}

/// Reads the start of one lane of a string.
#[inline(always)]
pub fn store_lane<W: Word>(words: &[W], lane: usize, bytes: &mut [u8]) {
    for i in 0..bytes.len().div_ceil(W::BYTES) {
        let len = W::BYTES.min(bytes.len() - i * W::BYTES);
        bytes[i * W::BYTES..][..len].copy_from_slice(&words[i].lane(lane)[..len]);
    }
}

/// A string of one lane, as its bytes.
#[inline(always)]
pub fn bytes_of<W: Word>(words: &[W]) -> &[u8] {
    // SAFETY: a word is a register, which is plain bytes with no padding.
    unsafe { core::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

/// A string of one lane, as its bytes.
#[inline(always)]
pub fn bytes_of_mut<W: Word>(words: &mut [W]) -> &mut [u8] {
    // SAFETY: a word is a register, which is plain bytes that may hold any value.
    unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(words)) }
}

/// Word `index` of `bytes` in every lane, filled up with zeros.
#[inline(always)]
pub fn splat_bytes<W: Word>(token: W::Token, bytes: &[u8], index: usize) -> W {
    let len = W::BYTES.min(bytes.len() - index * W::BYTES);
    let mut value = [0; 16];
    value[..len].copy_from_slice(&bytes[index * W::BYTES..][..len]);
    W::splat(token, u128::from_le_bytes(value))
}

/// The register `R` as lanes of `E` bytes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Lanes<R, const E: usize>(pub R);

impl<R: Register, const E: usize> Sealed for Lanes<R, E> {}

macro_rules! word {
    ($($e:literal)*) => {$(
        impl<R: Register> Word for Lanes<R, $e> {
            type Token = R::Token;
            type Value = [Self; 64 / $e];
            const BYTES: usize = $e;
            const LANES: usize = R::BYTES / $e;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn zero(token: R::Token) -> Self {
                Self(R::zero(token))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn splat(token: R::Token, value: u128) -> Self {
                Self(R::splat::<$e>(token, value))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn token(self) -> R::Token {
                self.0.token()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn lane(&self, lane: usize) -> &[u8] {
                &self.0.bytes().as_chunks::<$e>().0[lane]
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn lane_mut(&mut self, lane: usize) -> &mut [u8] {
                &mut self.0.bytes_mut().as_chunks_mut::<$e>().0[lane]
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn rotl(self, bits: u32) -> Self {
                let bits = bits % (8 * $e);
                if bits == 0 { self } else { Self(self.0.rotl::<$e>(bits)) }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn swap_bytes(self) -> Self {
                Self(self.0.swap_bytes::<$e>())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn majority(self, b: Self, c: Self) -> Self {
                Self(self.0.majority(b.0, c.0))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn opaque(self) -> Self {
                Self(self.0.opaque())
            }
        }
    )*};
}
word!(1 4 8 16);

macro_rules! operator {
    ($trait:ident<$rhs:ty>::$name:ident, |$a:ident, $b:ident| $result:expr) => {
        impl<R: Register, const E: usize> $trait<$rhs> for Lanes<R, E> {
            type Output = Self;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $name(self, $b: $rhs) -> Self {
                let $a = self.0;
                Self($result)
            }
        }
    };
}
operator!(Add<Self>::add, |a, b| a.add::<E>(b.0));
operator!(BitAnd<Self>::bitand, |a, b| a.and(b.0));
operator!(BitOr<Self>::bitor, |a, b| a.or(b.0));
operator!(BitXor<Self>::bitxor, |a, b| a.xor(b.0));
operator!(Shl<u32>::shl, |a, bits| if bits == 0 { a } else { a.shl::<E>(bits) });
operator!(Shr<u32>::shr, |a, bits| if bits == 0 { a } else { a.shr::<E>(bits) });

impl<R: Register, const E: usize> BitXorAssign for Lanes<R, E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl<R: Register, const E: usize> Not for Lanes<R, E> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn not(self) -> Self {
        Self(self.0.xor(R::splat::<E>(self.0.token(), u128::MAX)))
    }
}

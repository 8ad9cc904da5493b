//! The operations that each instruction set supplies.

use crate::token::{Sealed, Token};
use crate::unroll;

/// A vector of bytes. A method with a parameter `E` sees it as little-endian integers of `E` bytes,
/// where `E` is 1, 4, 8 or 16.
///
/// Every register is of this crate, and is plain bytes that may hold any value.
///
/// A register cannot be made without its token, so its methods are safe. Shift counts are less
/// than the element's width, and should be constants once inlined. Elements of 16 bytes shift by
/// whole bytes only, add without a carry between their halves, and do not rotate.
pub trait Register: Copy + Send + Sync + Sealed + 'static {
    /// What proves that the instructions exist.
    type Token: Token;
    /// The size.
    const BYTES: usize;

    /// All zeros. This alone needs no `Token::run` around it.
    fn zero(token: Self::Token) -> Self;
    /// The low `E` bytes of `value` in every element.
    fn splat<const E: usize>(token: Self::Token, value: u128) -> Self;
    /// The proof that this register carries.
    fn token(self) -> Self::Token;
    /// The contents, first element first.
    fn bytes(&self) -> &[u8];
    /// The contents, first element first.
    fn bytes_mut(&mut self) -> &mut [u8];

    /// `self ^ other`.
    fn xor(self, other: Self) -> Self;
    /// `self & other`.
    fn and(self, other: Self) -> Self;
    /// `self | other`.
    fn or(self, other: Self) -> Self;
    /// The wrapping sum.
    fn add<const E: usize>(self, other: Self) -> Self;
    /// `self << bits`.
    fn shl<const E: usize>(self, bits: u32) -> Self;
    /// `self >> bits`.
    fn shr<const E: usize>(self, bits: u32) -> Self;
    /// Reverses the bytes of each element.
    fn swap_bytes<const E: usize>(self) -> Self;

    /// Rotates left by 1 or more bits.
    #[inline(always)]
    fn rotl<const E: usize>(self, bits: u32) -> Self {
        self.shl::<E>(bits).or(self.shr::<E>(8 * E as u32 - bits))
    }

    /// The value that most of the three have, in each bit.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        // Neighbouring rounds of SHA-2 share one of the differences.
        b.xor(self.xor(b).and(b.xor(c)))
    }

    /// The same value. Under AVX-512 the compiler forgets how it was made, and so cannot regroup a
    /// sum or a function that has been written for the shortest path.
    #[inline(always)]
    fn opaque(self) -> Self {
        self
    }

    /// A register that holds the first `BYTES` of `bytes`.
    #[inline(always)]
    fn load(token: Self::Token, bytes: &[u8]) -> Self {
        let mut register = Self::zero(token);
        register.bytes_mut().copy_from_slice(&bytes[..Self::BYTES]);
        register
    }
}

/// A register of 16-byte rows whose bytes can be picked by index, in constant time.
pub trait Shuffle: Register {
    /// Byte i of each row becomes the byte of that row that byte i of `indices` names.
    /// An index is below 16, or else at least 128 and gives zero.
    fn shuffle(self, indices: Self) -> Self;

    /// `shuffle`, with the same indices in each row.
    #[inline(always)]
    fn permute(self, indices: [u8; 16]) -> Self {
        self.shuffle(Self::splat::<16>(self.token(), u128::from_le_bytes(indices)))
    }

    /// Alternates the `E`-byte elements (4 or 8) of two rows: those of their low halves, and those
    /// of their high halves.
    fn interleave<const E: usize>(self, other: Self) -> [Self; 2];
}

/// A register of AES states.
pub trait AesRound: Register {
    /// SubBytes, ShiftRows and MixColumns on each row, then the XOR of `key`.
    fn aes_round(self, key: Self) -> Self;
}

/// A 16-byte register of a processor that computes SHA-256 itself.
pub trait Sha256Rounds: Register {
    /// From the words (a, b, c, d) and (e, f, g, h) to the order that `rounds` takes.
    fn enter(state: [Self; 2]) -> [Self; 2];
    /// Undoes `enter`.
    fn leave(state: [Self; 2]) -> [Self; 2];
    /// Four rounds, given their sums of schedule word and constant.
    fn rounds(state: [Self; 2], wk: Self) -> [Self; 2];
    /// The next four schedule words, from the last sixteen.
    fn schedule(w: [Self; 4]) -> Self;
}

/// The methods that view a register as bytes. Its type must have no padding, and any bytes must
/// be a value of it.
macro_rules! plain_bytes {
    () => {
        const BYTES: usize = size_of::<Self>();

        #[inline(always)]
        fn zero(_: Self::Token) -> Self {
            // SAFETY: any bytes are a register, and the caller has the token that it implies.
            unsafe { core::mem::zeroed() }
        }

        #[inline(always)]
        fn token(self) -> Self::Token {
            self.1
        }

        #[inline(always)]
        fn bytes(&self) -> &[u8] {
            // SAFETY: a register is initialised bytes and a token of no size.
            unsafe { core::slice::from_raw_parts(core::ptr::from_ref(self).cast(), Self::BYTES) }
        }

        #[inline(always)]
        fn bytes_mut(&mut self) -> &mut [u8] {
            // SAFETY: as in `bytes`, and any bytes are a register.
            unsafe {
                core::slice::from_raw_parts_mut(core::ptr::from_mut(self).cast(), Self::BYTES)
            }
        }
    };
}
pub(crate) use plain_bytes;

/// Makes a register from intrinsics that `$token` allows.
#[allow(unused_macros)]
macro_rules! simd {
    ($token:expr, $intrinsics:expr) => {
        // SAFETY: each use names only intrinsics that the bound on its token implies, and none
        // of them touches memory.
        Self(unsafe { $intrinsics }, $token)
    };
}
#[allow(unused_imports)]
pub(crate) use simd;

/// Indices for `Shuffle::permute`.
#[allow(dead_code)]
pub(crate) mod pattern {
    /// Reverses each element of `size` bytes.
    #[inline(always)]
    pub(crate) const fn reverse(size: usize) -> [u8; 16] {
        (IDENTITY ^ (ONES * (size as u128 - 1))).to_le_bytes()
    }

    /// Rotates each element of `size` bytes left by `bytes`.
    #[inline(always)]
    pub(crate) const fn rotate(size: usize, bytes: u32) -> [u8; 16] {
        let within = ONES * (size as u128 - 1);
        let moved = IDENTITY + ONES * (size as u128 - bytes as u128);
        (IDENTITY & !within | moved & within).to_le_bytes()
    }

    /// Moves a row toward its end.
    #[inline(always)]
    pub(crate) const fn later(bits: u32) -> [u8; 16] {
        (!(!IDENTITY << bits)).to_le_bytes()
    }

    /// Moves a row toward its start.
    #[inline(always)]
    pub(crate) const fn earlier(bits: u32) -> [u8; 16] {
        (!(!IDENTITY >> bits)).to_le_bytes()
    }

    const IDENTITY: u128 = 0x0f0e0d0c_0b0a0908_07060504_03020100;
    const ONES: u128 = u128::MAX / 0xff;
}

macro_rules! each {
    ($name:ident $(<$e:ident>)? (other)) => {
        #[inline(always)]
        fn $name$(<const $e: usize>)?(mut self, other: Self) -> Self {
            unroll!(k below K => { self[k] = self[k].$name$(::<$e>)?(other[k]) });
            self
        }
    };
    ($name:ident<E>($($bits:ident)?)) => {
        #[inline(always)]
        fn $name<const E: usize>(mut self $(, $bits: u32)?) -> Self {
            unroll!(k below K => { self[k] = self[k].$name::<E>($($bits)?) });
            self
        }
    };
}

impl<R: Register, const K: usize> Sealed for [R; K] {}

/// Several registers act as one. Their instructions alternate, which hides latency.
impl<R: Register, const K: usize> Register for [R; K] {
    type Token = R::Token;
    const BYTES: usize = K * R::BYTES;

    #[inline(always)]
    fn zero(token: Self::Token) -> Self {
        [R::zero(token); K]
    }

    #[inline(always)]
    fn splat<const E: usize>(token: Self::Token, value: u128) -> Self {
        [R::splat::<E>(token, value); K]
    }

    #[inline(always)]
    fn token(self) -> Self::Token {
        self[0].token()
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        // SAFETY: a register is `BYTES` plain bytes, and an array adds no padding.
        unsafe { core::slice::from_raw_parts(self.as_ptr().cast(), Self::BYTES) }
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`, and any bytes are a register.
        unsafe { core::slice::from_raw_parts_mut(self.as_mut_ptr().cast(), Self::BYTES) }
    }

    each!(xor(other));
    each!(and(other));
    each!(or(other));
    each!(add<E>(other));
    each!(shl<E>(bits));
    each!(shr<E>(bits));
    each!(rotl<E>(bits));
    each!(swap_bytes<E>());

    #[inline(always)]
    fn opaque(mut self) -> Self {
        unroll!(k below K => { self[k] = self[k].opaque() });
        self
    }

    #[inline(always)]
    fn majority(mut self, b: Self, c: Self) -> Self {
        unroll!(k below K => { self[k] = self[k].majority(b[k], c[k]) });
        self
    }
}

impl<R: Shuffle, const K: usize> Shuffle for [R; K] {
    each!(shuffle(other));

    #[inline(always)]
    fn interleave<const E: usize>(mut self, mut other: Self) -> [Self; 2] {
        for k in 0..K {
            [self[k], other[k]] = self[k].interleave::<E>(other[k]);
        }
        [self, other]
    }
}

impl<R: AesRound, const K: usize> AesRound for [R; K] {
    each!(aes_round(other));
}

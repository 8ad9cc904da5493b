//! The NEON register.

use core::arch::aarch64::*;

use super::Neon;
use crate::register::{pattern, plain_bytes, simd};
use crate::token::Sealed;
use crate::{Register, Shuffle, Token};

/// 16 bytes. NEON is part of the target, so any token will do.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Q<T = Neon>(pub(super) uint8x16_t, pub(super) T);

impl<T: Token> Q<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn u32s(self) -> uint32x4_t {
        // SAFETY: NEON is part of the target.
        unsafe { vreinterpretq_u32_u8(self.0) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn u64s(self) -> uint64x2_t {
        // SAFETY: NEON is part of the target.
        unsafe { vreinterpretq_u64_u8(self.0) }
    }

    /// Shifts left, or right by a negative count.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shift<const E: usize>(self, bits: i32) -> Self {
        simd!(
            self.1,
            match E {
                1 => vshlq_u8(self.0, vdupq_n_s8(bits as i8)),
                4 => vreinterpretq_u8_u32(vshlq_u32(self.u32s(), vdupq_n_s32(bits))),
                _ => vreinterpretq_u8_u64(vshlq_u64(self.u64s(), vdupq_n_s64(bits.into()))),
            }
        )
    }
}

impl<T: Token> Sealed for Q<T> {}

impl<T: Token> Register for Q<T> {
    type Token = T;
    plain_bytes!();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splat<const E: usize>(token: T, value: u128) -> Self {
        simd!(
            token,
            match E {
                1 => vdupq_n_u8(value as u8),
                4 => vreinterpretq_u8_u32(vdupq_n_u32(value as u32)),
                8 => vreinterpretq_u8_u64(vdupq_n_u64(value as u64)),
                _ => core::mem::transmute::<u128, uint8x16_t>(value),
            }
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn xor(self, other: Self) -> Self {
        simd!(self.1, veorq_u8(self.0, other.0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn and(self, other: Self) -> Self {
        simd!(self.1, vandq_u8(self.0, other.0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn or(self, other: Self) -> Self {
        simd!(self.1, vorrq_u8(self.0, other.0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add<const E: usize>(self, other: Self) -> Self {
        simd!(
            self.1,
            match E {
                1 => vaddq_u8(self.0, other.0),
                4 => vreinterpretq_u8_u32(vaddq_u32(self.u32s(), other.u32s())),
                _ => vreinterpretq_u8_u64(vaddq_u64(self.u64s(), other.u64s())),
            }
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shl<const E: usize>(self, bits: u32) -> Self {
        if E == 16 { self.permute(pattern::later(bits)) } else { self.shift::<E>(bits as i32) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shr<const E: usize>(self, bits: u32) -> Self {
        if E == 16 { self.permute(pattern::earlier(bits)) } else { self.shift::<E>(-(bits as i32)) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn swap_bytes<const E: usize>(self) -> Self {
        match E {
            4 => simd!(self.1, vrev32q_u8(self.0)),
            8 => simd!(self.1, vrev64q_u8(self.0)),
            _ => self.permute(pattern::reverse(E)),
        }
    }
}

impl<T: Token> Shuffle for Q<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shuffle(self, indices: Self) -> Self {
        simd!(self.1, vqtbl1q_u8(self.0, indices.0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn interleave<const E: usize>(self, other: Self) -> [Self; 2] {
        if E == 4 {
            let (a, b) = (self.u32s(), other.u32s());
            let low = simd!(self.1, vreinterpretq_u8_u32(vzip1q_u32(a, b)));
            [low, simd!(self.1, vreinterpretq_u8_u32(vzip2q_u32(a, b)))]
        } else {
            let (a, b) = (self.u64s(), other.u64s());
            let low = simd!(self.1, vreinterpretq_u8_u64(vzip1q_u64(a, b)));
            [low, simd!(self.1, vreinterpretq_u8_u64(vzip2q_u64(a, b)))]
        }
    }
}

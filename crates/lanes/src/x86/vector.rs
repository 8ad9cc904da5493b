//! The three register widths, which differ only in the names of their intrinsics.

use core::arch::x86_64::*;

use super::{Avx2, Avx512, HasAvx2, HasAvx512, HasSse41};
use crate::register::{pattern, plain_bytes, simd};
use crate::token::Sealed;
use crate::{Register, Shuffle};

macro_rules! vector {
    (
        $(#[$doc:meta])* $name:ident<$bound:ident = $default:ident>($inner:ty),
        splat: $set8:ident $set32:ident $set64:ident $set128:path,
        logic: $xor:ident $and:ident $or:ident,
        add: $add8:ident $add32:ident $add64:ident,
        shl: $shl32:ident $shl64:ident,
        shr: $shr32:ident $shr64:ident,
        shuffle: $shuffle:ident $low32:ident $high32:ident $low64:ident $high64:ident,
        rotate_bytes_by_shuffle: $by_shuffle:literal
        $(, three_inputs: $ternary:ident)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name<T = $default>(pub(super) $inner, pub(super) T);

        impl<T: $bound> Sealed for $name<T> {}

        impl<T: $bound> Register for $name<T> {
            type Token = T;
            plain_bytes!();

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn splat<const E: usize>(token: T, value: u128) -> Self {
                simd!(token, match E {
                    1 => $set8(value as i8),
                    4 => $set32(value as i32),
                    8 => $set64(value as i64),
                    _ => $set128(core::mem::transmute::<u128, __m128i>(value)),
                })
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn xor(self, other: Self) -> Self {
                simd!(self.1, $xor(self.0, other.0))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn and(self, other: Self) -> Self {
                simd!(self.1, $and(self.0, other.0))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn or(self, other: Self) -> Self {
                simd!(self.1, $or(self.0, other.0))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn add<const E: usize>(self, other: Self) -> Self {
                simd!(self.1, match E {
                    1 => $add8(self.0, other.0),
                    4 => $add32(self.0, other.0),
                    _ => $add64(self.0, other.0),
                })
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn shl<const E: usize>(self, bits: u32) -> Self {
                match E {
                    1 => self.shl::<4>(bits).and(Self::splat::<1>(self.1, 0xff << bits)),
                    4 => simd!(self.1, $shl32(self.0, _mm_cvtsi32_si128(bits as i32))),
                    8 => simd!(self.1, $shl64(self.0, _mm_cvtsi32_si128(bits as i32))),
                    _ => self.permute(pattern::later(bits)),
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn shr<const E: usize>(self, bits: u32) -> Self {
                match E {
                    1 => self.shr::<4>(bits).and(Self::splat::<1>(self.1, 0xff >> bits)),
                    4 => simd!(self.1, $shr32(self.0, _mm_cvtsi32_si128(bits as i32))),
                    8 => simd!(self.1, $shr64(self.0, _mm_cvtsi32_si128(bits as i32))),
                    _ => self.permute(pattern::earlier(bits)),
                }
            }

            /// Under AVX-512 the compiler makes one rotation of the two shifts.
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn rotl<const E: usize>(self, bits: u32) -> Self {
                if $by_shuffle && bits.is_multiple_of(8) {
                    self.permute(pattern::rotate(E, bits / 8))
                } else {
                    self.shl::<E>(bits).or(self.shr::<E>(8 * E as u32 - bits))
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn swap_bytes<const E: usize>(self) -> Self {
                self.permute(pattern::reverse(E))
            }

            $(
                /// The compiler fuses two logical operations into one, and never three.
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn majority(self, b: Self, c: Self) -> Self {
                    simd!(self.1, $ternary::<0xe8>(self.0, b.0, c.0))
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn opaque(self) -> Self {
                    simd!(self.1, through_register(self.0))
                }
            )?
        }

        impl<T: $bound> Shuffle for $name<T> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn shuffle(self, indices: Self) -> Self {
                simd!(self.1, $shuffle(self.0, indices.0))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn interleave<const E: usize>(self, other: Self) -> [Self; 2] {
                let (a, b) = (self.0, other.0);
                [
                    simd!(self.1, if E == 4 { $low32(a, b) } else { $low64(a, b) }),
                    simd!(self.1, if E == 4 { $high32(a, b) } else { $high64(a, b) }),
                ]
            }
        }
    };
}

vector! {
    /// 16 bytes.
    Xmm<HasSse41 = Avx2>(__m128i),
    splat: _mm_set1_epi8 _mm_set1_epi32 _mm_set1_epi64x core::convert::identity,
    logic: _mm_xor_si128 _mm_and_si128 _mm_or_si128,
    add: _mm_add_epi8 _mm_add_epi32 _mm_add_epi64,
    shl: _mm_sll_epi32 _mm_sll_epi64,
    shr: _mm_srl_epi32 _mm_srl_epi64,
    shuffle: _mm_shuffle_epi8
        _mm_unpacklo_epi32 _mm_unpackhi_epi32 _mm_unpacklo_epi64 _mm_unpackhi_epi64,
    rotate_bytes_by_shuffle: true
}

vector! {
    /// 32 bytes.
    Ymm<HasAvx2 = Avx2>(__m256i),
    splat: _mm256_set1_epi8 _mm256_set1_epi32 _mm256_set1_epi64x _mm256_broadcastsi128_si256,
    logic: _mm256_xor_si256 _mm256_and_si256 _mm256_or_si256,
    add: _mm256_add_epi8 _mm256_add_epi32 _mm256_add_epi64,
    shl: _mm256_sll_epi32 _mm256_sll_epi64,
    shr: _mm256_srl_epi32 _mm256_srl_epi64,
    shuffle: _mm256_shuffle_epi8
        _mm256_unpacklo_epi32 _mm256_unpackhi_epi32 _mm256_unpacklo_epi64 _mm256_unpackhi_epi64,
    rotate_bytes_by_shuffle: true
}

vector! {
    /// 64 bytes.
    Zmm<HasAvx512 = Avx512>(__m512i),
    splat: _mm512_set1_epi8 _mm512_set1_epi32 _mm512_set1_epi64 _mm512_broadcast_i32x4,
    logic: _mm512_xor_si512 _mm512_and_si512 _mm512_or_si512,
    add: _mm512_add_epi8 _mm512_add_epi32 _mm512_add_epi64,
    shl: _mm512_sll_epi32 _mm512_sll_epi64,
    shr: _mm512_srl_epi32 _mm512_srl_epi64,
    shuffle: _mm512_shuffle_epi8
        _mm512_unpacklo_epi32 _mm512_unpackhi_epi32 _mm512_unpacklo_epi64 _mm512_unpackhi_epi64,
    rotate_bytes_by_shuffle: false,
    three_inputs: _mm512_ternarylogic_epi32
}

#[inline]
#[target_feature(enable = "avx512f")]
fn through_register(mut x: __m512i) -> __m512i {
    // SAFETY: there is no instruction, so nothing is read or changed.
    unsafe {
        core::arch::asm!("/* {} */", inout(zmm_reg) x, options(pure, nomem, nostack, preserves_flags))
    };
    x
}

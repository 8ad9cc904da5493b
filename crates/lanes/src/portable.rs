//! Integers as registers of one element.

use crate::register::plain_bytes;
use crate::token::Sealed;
use crate::{Portable, Register, Token};

macro_rules! scalar {
    ($name:ident, $int:ty) => {
        /// One integer, kept little-endian in memory on every target. Its only element size is
        /// its own. With another token than `Portable` it gains that token's scalar instructions.
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name<T = Portable>($int, T);

        impl<T: Token> $name<T> {
            /// The register that holds `value`.
            #[inline(always)]
            pub fn new(token: T, value: $int) -> Self {
                Self(value.to_le(), token)
            }

            /// The integer.
            #[inline(always)]
            pub fn get(self) -> $int {
                <$int>::from_le(self.0)
            }
        }

        impl<T: Token> Sealed for $name<T> {}

        impl<T: Token> Register for $name<T> {
            type Token = T;
            plain_bytes!();

            #[inline(always)]
            fn splat<const E: usize>(token: T, value: u128) -> Self {
                const { assert!(E == size_of::<$int>()) };
                Self::new(token, value as $int)
            }

            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                Self(self.0 ^ other.0, self.1)
            }

            #[inline(always)]
            fn and(self, other: Self) -> Self {
                Self(self.0 & other.0, self.1)
            }

            #[inline(always)]
            fn or(self, other: Self) -> Self {
                Self(self.0 | other.0, self.1)
            }

            #[inline(always)]
            fn add<const E: usize>(self, other: Self) -> Self {
                Self::new(self.1, self.get().wrapping_add(other.get()))
            }

            #[inline(always)]
            fn shl<const E: usize>(self, bits: u32) -> Self {
                Self::new(self.1, self.get() << bits)
            }

            #[inline(always)]
            fn shr<const E: usize>(self, bits: u32) -> Self {
                Self::new(self.1, self.get() >> bits)
            }

            #[inline(always)]
            fn rotl<const E: usize>(self, bits: u32) -> Self {
                Self::new(self.1, self.get().rotate_left(bits))
            }

            #[inline(always)]
            fn swap_bytes<const E: usize>(self) -> Self {
                Self(self.0.swap_bytes(), self.1)
            }
        }
    };
}

scalar!(Scalar8, u8);
scalar!(Scalar32, u32);
scalar!(Scalar64, u64);
scalar!(Scalar128, u128);

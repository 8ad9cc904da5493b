//! The SHA-256 and AES instructions.

// The lint looks at each method alone. They are inlined into the token's entry, which has the
// features, and the intrinsics follow; the check of the disassembly confirms it.
#![allow(unknown_lints, inline_always_mismatching_target_features)]

use core::arch::aarch64::*;

use super::{NeonAes, NeonSha2, Q};
use crate::register::simd;
use crate::{AesRound, Sha256Rounds};

impl Sha256Rounds for Q<NeonSha2> {
    #[inline(always)]
    fn enter(state: [Self; 2]) -> [Self; 2] {
        state
    }

    #[inline(always)]
    fn leave(state: [Self; 2]) -> [Self; 2] {
        state
    }

    #[inline(always)]
    fn rounds([abcd, efgh]: [Self; 2], wk: Self) -> [Self; 2] {
        let (abcd, efgh) = (abcd.u32s(), efgh.u32s());
        [
            simd!(wk.1, vreinterpretq_u8_u32(vsha256hq_u32(abcd, efgh, wk.u32s()))),
            simd!(wk.1, vreinterpretq_u8_u32(vsha256h2q_u32(efgh, abcd, wk.u32s()))),
        ]
    }

    #[inline(always)]
    fn schedule([a, b, c, d]: [Self; 4]) -> Self {
        simd!(a.1, {
            let sum = vsha256su0q_u32(a.u32s(), b.u32s());
            vreinterpretq_u8_u32(vsha256su1q_u32(sum, c.u32s(), d.u32s()))
        })
    }
}

impl AesRound for Q<NeonAes> {
    /// AESE adds its key first, so it gets zeros and the key comes last.
    #[inline(always)]
    fn aes_round(self, key: Self) -> Self {
        simd!(self.1, veorq_u8(vaesmcq_u8(vaeseq_u8(self.0, vdupq_n_u8(0))), key.0))
    }
}

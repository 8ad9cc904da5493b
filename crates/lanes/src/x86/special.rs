//! The SHA-256 and AES instructions.

use core::arch::x86_64::*;

use super::{AesNi, Avx512Vaes, ShaNi, Vaes, Xmm, Ymm, Zmm};
use crate::register::simd;
use crate::{AesRound, Sha256Rounds, Shuffle};

/// The state is kept as the words (f, e, b, a) and (h, g, d, c).
impl Sha256Rounds for Xmm<ShaNi> {
    #[inline(always)]
    fn enter([abcd, efgh]: [Self; 2]) -> [Self; 2] {
        let [efab, ghcd] = efgh.interleave::<8>(abcd);
        [efab.swap_pairs(), ghcd.swap_pairs()]
    }

    #[inline(always)]
    fn leave([feba, hgdc]: [Self; 2]) -> [Self; 2] {
        let [efgh, abcd] = feba.swap_pairs().interleave::<8>(hgdc.swap_pairs());
        [abcd, efgh]
    }

    #[inline(always)]
    fn rounds([feba, hgdc]: [Self; 2], wk: Self) -> [Self; 2] {
        let middle = simd!(wk.1, _mm_sha256rnds2_epu32(hgdc.0, feba.0, wk.0));
        let high = simd!(wk.1, _mm_shuffle_epi32::<0x0e>(wk.0));
        [simd!(wk.1, _mm_sha256rnds2_epu32(feba.0, middle.0, high.0)), middle]
    }

    #[inline(always)]
    fn schedule([a, b, c, d]: [Self; 4]) -> Self {
        simd!(a.1, {
            let sum = _mm_add_epi32(_mm_sha256msg1_epu32(a.0, b.0), _mm_alignr_epi8::<4>(d.0, c.0));
            _mm_sha256msg2_epu32(sum, d.0)
        })
    }
}

impl Xmm<ShaNi> {
    #[inline(always)]
    fn swap_pairs(self) -> Self {
        simd!(self.1, _mm_shuffle_epi32::<0xb1>(self.0))
    }
}

macro_rules! aes_round {
    ($($register:ty => $intrinsic:ident),*) => {$(
        impl AesRound for $register {
            #[inline(always)]
            fn aes_round(self, key: Self) -> Self {
                simd!(self.1, $intrinsic(self.0, key.0))
            }
        }
    )*};
}
aes_round! {
    Xmm<AesNi> => _mm_aesenc_si128,
    Ymm<Vaes> => _mm256_aesenc_epi128,
    Zmm<Avx512Vaes> => _mm512_aesenc_epi128
}

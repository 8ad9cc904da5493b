//! S-boxes and other operations on single bytes.

use core::arch::x86_64::*;
use core::sync::atomic::{Ordering, compiler_fence};

use super::{Avx2, Avx512, Avx512Gfni, HasAvx512, Xmm, Ymm, Zmm};
use crate::bytes::{Bytes, Nibbles, Pack, Sbox, product_matrix};
use crate::register::simd;
use crate::{Register, Shuffle, unroll};

impl Pack<Xmm> for Ymm {
    #[inline(always)]
    fn pack(token: Avx2, plane: impl Fn(usize) -> Xmm) -> Self {
        let (low, high) = (plane(0), plane(1));
        simd!(token, _mm256_set_m128i(high.0, low.0))
    }

    #[inline(always)]
    fn plane(self, i: usize) -> Xmm {
        // SAFETY: both types are 32 plain bytes, with the same token.
        unsafe { core::mem::transmute::<Self, [Xmm; 2]>(self)[i] }
    }
}

/// The planes need only AVX2, so that one type of word serves all three instruction sets.
impl<T: HasAvx512> Pack<Ymm> for Zmm<T> {
    #[inline(always)]
    fn pack(token: T, plane: impl Fn(usize) -> Ymm) -> Self {
        let (low, high) = (plane(0), plane(1));
        simd!(token, _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0))
    }

    #[inline(always)]
    fn plane(self, i: usize) -> Ymm {
        // SAFETY: both types are 64 plain bytes, and the AVX-512 backend includes that of `Avx2`.
        unsafe { core::mem::transmute::<__m512i, [Ymm; 2]>(self.0)[i] }
    }

    /// Storing half a register is free. The fence keeps the compiler from spending a shuffle to
    /// join it with a neighbour.
    #[inline(always)]
    fn unpack(self, mut store: impl FnMut(usize, Ymm)) {
        unroll!(i in 2 => { store(i, Pack::<Ymm>::plane(self, i)) });
        compiler_fence(Ordering::SeqCst);
    }
}

impl<T: HasAvx512> Pack<Xmm> for Zmm<T> {
    #[inline(always)]
    fn pack(token: T, plane: impl Fn(usize) -> Xmm) -> Self {
        let [a, b, c, d] = [plane(0).0, plane(1).0, plane(2).0, plane(3).0];
        simd!(token, {
            let (low, high) = (_mm256_set_m128i(b, a), _mm256_set_m128i(d, c));
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        })
    }

    #[inline(always)]
    fn plane(self, i: usize) -> Xmm {
        // SAFETY: both types are 64 plain bytes, and the AVX-512 backend includes that of `Avx2`.
        unsafe { core::mem::transmute::<__m512i, [Xmm; 4]>(self.0)[i] }
    }
}

/// What `sbox` gives for `x` with its top bit clear, and with it set.
///
/// Adding 16 at a time carries an index into its top bit, after which a shuffle gives zero. So a
/// byte collects just the steps from its own row on. Both halves use the same indices.
#[inline(always)]
fn substitute_halves<R: Shuffle>(x: R, sbox: &Sbox) -> [R; 2] {
    let token = x.token();
    let mut index = x.and(R::splat::<1>(token, 0x7f));
    let mut sums = [R::zero(token); 2];
    unroll!(row in [7 6 5 4 3 2 1 0] => {
        unroll!(half in 2 => {
            let step = R::splat::<16>(token, u128::from_le_bytes(sbox.steps[8 * half + row]));
            sums[half] = sums[half].xor(step.shuffle(index));
        });
        index = index.add::<1>(R::load(token, &sbox.sixteens));
    });
    let _ = index;
    sums
}

impl Bytes for Xmm {
    #[inline(always)]
    fn above(self, other: Self) -> Self {
        let sign = Self::splat::<1>(self.1, 0x80);
        simd!(self.1, _mm_cmpgt_epi8(self.xor(sign).0, other.xor(sign).0))
    }

    #[inline(always)]
    fn substitute(pair: [Self; 2], sbox: &Sbox) -> [Self; 2] {
        let both = <Ymm as Pack<Xmm>>::pack(pair[0].1, |i| pair[i]).through(sbox);
        [both.plane(0), both.plane(1)]
    }
}

impl Ymm {
    #[inline(always)]
    fn through(self, sbox: &Sbox) -> Self {
        let [low, high] = substitute_halves(self, sbox);
        simd!(self.1, _mm256_blendv_epi8(low.0, high.0, self.0))
    }
}

impl Bytes for Ymm {
    #[inline(always)]
    fn above(self, other: Self) -> Self {
        let sign = Self::splat::<1>(self.1, 0x80);
        simd!(self.1, _mm256_cmpgt_epi8(self.xor(sign).0, other.xor(sign).0))
    }

    #[inline(always)]
    fn substitute([a, b]: [Self; 2], sbox: &Sbox) -> [Self; 2] {
        [a.through(sbox), b.through(sbox)]
    }
}

impl Nibbles for Ymm {
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        simd!(self.1, _mm256_min_epu8(self.0, other.0))
    }

    #[inline(always)]
    fn shuffle_or_zero(self, indices: Self) -> Self {
        self.shuffle(simd!(self.1, _mm256_adds_epu8(indices.0, _mm256_set1_epi8(0x70))))
    }
}

impl<T: HasAvx512> Zmm<T> {
    /// The byte of `set` where that of `self` has its top bit, and the byte of `clear` elsewhere.
    #[inline(always)]
    pub fn select(self, clear: Self, set: Self) -> Self {
        simd!(self.1, _mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), clear.0, set.0))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        simd!(self.1, _mm512_movm_epi8(_mm512_cmpgt_epu8_mask(self.0, other.0)))
    }
}

impl Bytes for Zmm<Avx512> {
    #[inline(always)]
    fn above(self, other: Self) -> Self {
        self.greater(other)
    }

    #[inline(always)]
    fn substitute(mut pair: [Self; 2], sbox: &Sbox) -> [Self; 2] {
        unroll!(i in 2 => {
            let [low, high] = substitute_halves(pair[i], sbox);
            pair[i] = pair[i].select(low, high);
        });
        pair
    }
}

impl Nibbles for Zmm<Avx512> {
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        simd!(self.1, _mm512_min_epu8(self.0, other.0))
    }

    #[inline(always)]
    fn shuffle_or_zero(self, indices: Self) -> Self {
        self.shuffle(simd!(self.1, _mm512_adds_epu8(indices.0, _mm512_set1_epi8(0x70))))
    }
}

impl Zmm<Avx512Gfni> {
    /// Byte i becomes the byte that the low six bits of byte i of `indices` name.
    #[inline(always)]
    pub fn pick(self, indices: Self) -> Self {
        simd!(self.1, _mm512_permutexvar_epi8(indices.0, self.0))
    }

    /// As `pick`, from 128 bytes by seven bits.
    #[inline(always)]
    pub fn pick_from([low, high]: [Self; 2], indices: Self) -> Self {
        simd!(low.1, _mm512_permutex2var_epi8(low.0, indices.0, high.0))
    }

    /// Each byte through the [`product_matrix`] in the same word of `matrices`.
    #[inline(always)]
    pub fn transform(self, matrices: Self) -> Self {
        simd!(self.1, _mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrices.0))
    }

    /// Each byte through `sbox`. On Intel, four uses of `pick` cost less than two of `pick_from`.
    #[inline(always)]
    pub fn through(self, sbox: &Sbox) -> Self {
        let (token, mut halves) = (self.1, [self; 2]);
        unroll!(half in 2 => {
            let table = &sbox.table[128 * half..];
            let (low, high) = (Self::load(token, table), Self::load(token, &table[64..]));
            halves[half] = self.add::<1>(self).select(low.pick(self), high.pick(self));
        });
        self.select(halves[0], halves[1])
    }
}

impl Bytes for Zmm<Avx512Gfni> {
    const MULTIPLIES: bool = true;

    #[inline(always)]
    fn above(self, other: Self) -> Self {
        self.greater(other)
    }

    #[inline(always)]
    fn substitute([a, b]: [Self; 2], sbox: &Sbox) -> [Self; 2] {
        [a.through(sbox), b.through(sbox)]
    }

    #[inline(always)]
    fn double(self) -> Self {
        self.times::<2>()
    }

    #[inline(always)]
    fn times<const FACTOR: u8>(self) -> Self {
        let matrix = const { product_matrix(FACTOR) };
        self.transform(Self::splat::<8>(self.1, matrix.into()))
    }
}

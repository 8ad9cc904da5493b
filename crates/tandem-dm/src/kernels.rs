//! Tandem-DM as K-XMSS and K-SPHINCS+ use it, over ciphers whose key schedule runs with their rounds.

use core::marker::PhantomData;

#[allow(unused_imports, reason = "only targets with SIMD have several lanes")]
use hbs_lanes::Lanes;
use hbs_lanes::{
    Absorber, Cpu, Family, LaneCipher, LaneHash, OneLane, Secrecy, Token, Visitor, Word,
    digest_type, dispatch, on_x86,
};

use crate::compress::{BLOCK, OUTPUT, compress, initial};
use crate::padding::{finish_fixed, mgf1};
use crate::single::{Full, Single};

/// The initial state H ‖ G of K-XMSS.
pub const IV_X: [u8; 32] = *b"\x4a\x3a\x2a\x1a\x4b\x3b\x2b\x1b\x4c\x3c\x2c\x1c\x4d\x3d\x2d\x1d\
                              \x12\x23\x31\x12\x31\x20\x29\x29\x21\x03\x94\x28\x3a\x2d\xfc\x2a";
/// The initial state of K-SPHINCS+.
pub const IV_0: [u8; 32] = [0; 32];

digest_type! {
    /// The digests of [`TandemDm`](crate::TandemDm), faster.
    FusedTandemDm<C: LaneCipher>(Full<C> = |cpu| Full::new(cpu, IV_X)),
    output: U32, block: U16
}
digest_type! {
    /// TDM-Full from [`IV_0`].
    FullFromZero<C: LaneCipher>(Full<C> = |cpu| Full::new(cpu, IV_0)),
    output: U32, block: U16
}

/// The kernels of TDM-Fixed, which only fills the last block with zeros. Their `expand` is MGF1
/// over TDM-Full.
///
/// TDM-Fixed is not a general hash: M and M ‖ `00` mostly collide, and a digest can be extended.
/// It is for inputs whose first bytes settle their length.
///
/// It starts from [`IV_0`] if `FROM_ZERO`, and otherwise from [`IV_X`].
pub struct Fixed<C, const FROM_ZERO: bool>(PhantomData<fn() -> C>);

impl<C: LaneCipher + 'static, const FROM_ZERO: bool> OneLane for Fixed<C, FROM_ZERO> {
    type Kernel = Single<C, false>;

    fn kernel(_: &[u8], _: Secrecy) -> Self::Kernel {
        Single::new(Cpu::detect(), Self::IV)
    }
}

impl<C: LaneCipher, const FROM_ZERO: bool> Fixed<C, FROM_ZERO> {
    /// The only value of this type.
    pub const KERNELS: Self = Self(PhantomData);
    const IV: [u8; OUTPUT] = if FROM_ZERO { IV_0 } else { IV_X };

    fn visit_wide<const AVX2_SETS: usize>(&self, cpu: Cpu, visitor: impl Visitor) {
        dispatch!(cpu, visitor, {
            x86: [
                Avx512 => |t| Self::sliced::<Lanes<Zmm, 4>>(t),
                Avx2 => |t| Self::sliced::<Lanes<[Ymm; AVX2_SETS], 4>>(t),
            ],
            arm: [Neon => |t| Self::sliced::<Lanes<[Q; 2], 4>>(t)],
            portable: Single::<C, false>::new(cpu, Self::IV),
        })
    }

    #[allow(dead_code, reason = "only targets with SIMD have several lanes")]
    fn sliced<W: Word>(token: W::Token) -> Sliced<C, W> {
        Sliced { token, iv: Self::IV, cipher: PhantomData }
    }
}

impl<C: LaneCipher, const FROM_ZERO: bool> Family for Fixed<C, FROM_ZERO> {
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        // A small cipher waits on the latency of its rounds, and leaves registers for a second stream.
        if const { 2 * C::REGISTERS < 16 } {
            on_x86! {
                use hbs_lanes::x86::{Avx512, Zmm};
                if let Some(token) = Avx512::new(cpu).filter(|_| visitor.has_chains(64, secrecy)) {
                    return visitor.visit(Self::sliced::<Lanes<[Zmm; 2], 4>>(token));
                }
            }
            let _ = secrecy;
            self.visit_wide::<2>(cpu, visitor);
        } else {
            self.visit_wide::<1>(cpu, visitor);
        }
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        visitor.visit(Single::<C, false>::new(cpu, Self::IV));
    }
}

/// TDM-Fixed with a register for each word of the state.
struct Sliced<C, W: Word> {
    token: W::Token,
    iv: [u8; OUTPUT],
    cipher: PhantomData<fn() -> C>,
}

impl<C: LaneCipher, W: Word> LaneHash for Sliced<C, W> {
    type Word = W;
    type State = [W; 8];
    type Block = [W; 8];
    const BLOCK: usize = BLOCK;
    const OUTPUT: usize = OUTPUT;

    #[inline(always)]
    fn token(&self) -> W::Token {
        self.token
    }

    #[inline(always)]
    fn initial(&self) -> [W; 8] {
        initial(self.token, &self.iv)
    }

    #[inline(never)]
    fn compress(&self, state: &mut [W; 8], block: &[W; 8], _: u64) {
        self.token.run(
            #[inline(always)]
            || {
                hbs_lanes::align_spills::<W>();
                compress(
                    state,
                    block,
                    #[inline(always)]
                    |key, block| C::encrypt_lanes(key, block),
                )
            },
        );
    }

    #[inline(always)]
    fn finish(input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        finish_fixed(input, digest, len);
    }

    #[inline(always)]
    fn expand(input: Absorber<'_, Self>, counter: u32, output: &mut [W; 8]) {
        mgf1(input, counter, output);
    }
}

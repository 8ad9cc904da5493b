//! What K-XMSS and K-SPHINCS+ need. This may change in any release.

use core::marker::PhantomData;

use hbs_lanes::{
    Absorber, Cpu, Family, LaneCipher, LaneHash, Lanes, Portable, Scalar32, Secrecy, Token,
    Visitor, Word, digest_type, dispatch,
};

use crate::compress::{BLOCK, OUTPUT, compress, initial};
use crate::full::{self, Full};

/// The initial state H ‖ G of K-XMSS.
pub const IV_X: [u8; 32] = *b"\x4a\x3a\x2a\x1a\x4b\x3b\x2b\x1b\x4c\x3c\x2c\x1c\x4d\x3d\x2d\x1d\
                              \x12\x23\x31\x12\x31\x20\x29\x29\x21\x03\x94\x28\x3a\x2d\xfc\x2a";
/// The initial state of K-SPHINCS+.
pub const IV_0: [u8; 32] = [0; 32];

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
pub struct Fixed<C> {
    iv: [u8; OUTPUT],
    cipher: PhantomData<fn() -> C>,
}

impl<C: LaneCipher> Fixed<C> {
    /// The kernels that start from `iv`.
    pub const fn new(iv: [u8; 32]) -> Self {
        Self { iv, cipher: PhantomData }
    }

    fn kernel<W: Word>(&self, token: W::Token) -> Sliced<C, W> {
        Sliced { token, iv: self.iv, cipher: PhantomData }
    }
}

impl<C: LaneCipher> Family for Fixed<C> {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [
                Avx512 => |t| self.kernel::<Lanes<Zmm, 4>>(t),
                Avx2 => |t| self.kernel::<Lanes<Ymm, 4>>(t),
            ],
            arm: [Neon => |t| self.kernel::<Lanes<[Q; 2], 4>>(t)],
            portable: self.kernel::<Lanes<Scalar32, 4>>(Portable),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [Avx2 => |t| self.kernel::<Lanes<Scalar32<Avx2>, 4>>(t)],
            arm: [],
            portable: self.kernel::<Lanes<Scalar32, 4>>(Portable),
        })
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
            || compress::<C, W>(state, block),
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        input.pad_to(0);
        let words = len.div_ceil(4);
        digest[..words].copy_from_slice(&input.midstate.state[..words]);
    }

    #[inline(always)]
    fn expand(input: Absorber<'_, Self>, counter: u32, output: &mut [W; 8]) {
        let mut copy = *input.midstate;
        let mut input = Absorber::resume(input.hash, &mut copy, input.absorbed());
        input.bytes(&counter.to_be_bytes());
        full::pad(&mut input);
        *output = copy.state;
    }
}

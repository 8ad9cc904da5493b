//! LSH on many messages at once, as the signature schemes use it.

use hbs_lanes::{
    Absorber, Cpu, Family, LaneHash, Lanes, OneLane, Portable, Quad, Scalar32, Scalar64, Secrecy,
    Token, Visitor, Word, dispatch,
};

use crate::variant::Variant;
use crate::{rows, sliced};

/// The kernels of LSH-256-256.
pub struct Lsh256;

impl Family for Lsh256 {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [Avx512 => |t| Sliced::<Lanes<Zmm, 4>>(t), Avx2 => |t| Sliced::<Lanes<Ymm, 4>>(t)],
            arm: [Neon => |t| Sliced::<Lanes<Q, 4>>(t)],
            portable: Single256::new::<256>(Cpu::PORTABLE),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        visitor.visit(Single256::new::<256>(cpu));
    }
}

impl OneLane for Lsh256 {
    type Kernel = Single256;

    #[inline(always)]
    fn kernel(_: &[u8], _: Secrecy) -> Single256 {
        Single256::new::<256>(Cpu::detect())
    }
}

/// The kernels of LSH-512-512.
pub struct Lsh512;

impl Family for Lsh512 {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [Avx512 => |t| Sliced::<Lanes<Zmm, 8>>(t), Avx2 => |t| Sliced::<Lanes<Ymm, 8>>(t)],
            arm: [Neon => |t| Sliced::<Lanes<Q, 8>>(t)],
            portable: Single512::new::<512>(Cpu::PORTABLE),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        visitor.visit(Single512::new::<512>(cpu));
    }
}

impl OneLane for Lsh512 {
    type Kernel = Single512;

    #[inline(always)]
    fn kernel(_: &[u8], _: Secrecy) -> Single512 {
        Single512::new::<512>(Cpu::detect())
    }
}

/// Pads, with no length field, and folds the halves of the state together.
#[inline(always)]
fn finish<H: LaneHash>(mut input: Absorber<'_, H>, digest: &mut [H::Word], len: usize) {
    input.bytes(&[0x80]);
    input.pad_to(0);
    let t = input.midstate.state.as_ref();
    for l in 0..len.div_ceil(H::Word::BYTES) {
        digest[l] = t[l] ^ t[l + 8];
    }
}

/// LSH-256-256 or LSH-512-512, by the size of `W`, with a message in each lane.
#[allow(dead_code, reason = "only targets with SIMD have several lanes")]
struct Sliced<W: Word>(W::Token);

impl<W: Word> LaneHash for Sliced<W> {
    type Word = W;
    type State = [W; 16];
    type Block = [W; 32];
    const BLOCK: usize = 32 * W::BYTES;
    const OUTPUT: usize = 8 * W::BYTES;

    #[inline(always)]
    fn token(&self) -> W::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> [W; 16] {
        let mut state = [W::zero(self.0); 16];
        for l in 0..16 {
            state[l] = W::splat(
                self.0,
                const { &Variant::of::<W>().iv(8 * Self::OUTPUT as u64) }[l].into(),
            );
        }
        state
    }

    #[inline(never)]
    fn compress(&self, state: &mut [W; 16], block: &[W; 32], _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                hbs_lanes::align_spills::<W>();
                sliced::compress(state, block)
            },
        );
    }

    #[inline(always)]
    fn finish(input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        finish(input, digest, len);
    }
}

/// LSH on one message, whose words are integers of type `W`.
#[derive(Clone)]
pub struct Single<W> {
    cpu: Cpu,
    /// The initial state, as little-endian words.
    iv: &'static [u8; 128],
    word: core::marker::PhantomData<W>,
}

pub(crate) type Single256 = Single<Lanes<Scalar32, 4>>;
pub(crate) type Single512 = Single<Lanes<Scalar64, 8>>;

impl<W: Word> Single<W> {
    /// The hash with a digest of `BITS`.
    pub(crate) fn new<const BITS: u64>(cpu: Cpu) -> Self {
        let iv = const { &Variant::of::<W>().iv_bytes(BITS) };
        Self { cpu, iv, word: core::marker::PhantomData }
    }

    /// Compresses with rows of type `R`, if they suit both `W` and the processor.
    #[allow(dead_code, reason = "only targets with SIMD have rows")]
    #[inline(always)]
    fn try_rows<R: Quad>(&self, state: &mut [W; 16], block: &[W; 32]) -> bool {
        if const { R::BYTES == W::BYTES }
            && let Some(token) = R::Token::new(self.cpu)
        {
            token.run(
                #[inline(always)]
                || rows::compress::<R, W>(token, state, block),
            );
            return true;
        }
        false
    }
}

impl<W: Word<Token = Portable>> LaneHash for Single<W> {
    type Word = W;
    type State = [W; 16];
    type Block = [W; 32];
    const BLOCK: usize = 32 * W::BYTES;
    const OUTPUT: usize = 8 * W::BYTES;

    #[inline(always)]
    fn token(&self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn initial(&self) -> [W; 16] {
        let mut state: [W; 16] = hbs_lanes::Words::zero(Portable);
        hbs_lanes::bytes_of_mut(&mut state).copy_from_slice(&self.iv[..16 * W::BYTES]);
        state
    }

    #[cfg(target_pointer_width = "32")]
    #[inline(always)]
    fn compress(&self, state: &mut [W; 16], block: &[W; 32], offset: u64) {
        self.compress_bytes(state, hbs_lanes::bytes_of(block), offset);
    }

    #[cfg(target_pointer_width = "32")]
    #[inline(never)]
    fn compress_bytes(&self, state: &mut [W; 16], block: &[u8], _: u64) {
        crate::in_memory::compress(state, block);
    }

    #[cfg(not(target_pointer_width = "32"))]
    #[inline(never)]
    fn compress(&self, state: &mut [W; 16], block: &[W; 32], _: u64) {
        hbs_lanes::on_x86! {
            use hbs_lanes::x86::{Avx512, Xmm, Ymm};
            if self.try_rows::<Lanes<Xmm<Avx512>, 4>>(state, block)
                || self.try_rows::<Lanes<Ymm<Avx512>, 8>>(state, block)
                || self.try_rows::<Lanes<Xmm, 4>>(state, block)
                || self.try_rows::<Lanes<Ymm, 8>>(state, block)
            {
                return;
            }
        }
        hbs_lanes::on_arm! {
            use hbs_lanes::arm::Q;
            if self.try_rows::<Lanes<Q, 4>>(state, block)
                || self.try_rows::<Lanes<[Q; 2], 8>>(state, block)
            {
                return;
            }
        }
        sliced::compress(state, block);
    }

    #[inline(always)]
    fn finish(input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        finish(input, digest, len);
    }

    #[inline(always)]
    fn finish_in_place(
        &self,
        state: &mut [W; 16],
        _: usize,
        input: &mut [u8],
        len: usize,
        digest: &mut [u8],
    ) -> bool {
        let Some(block) = input.get_mut(..Self::BLOCK).filter(|_| len < Self::BLOCK) else {
            return false;
        };
        block[len] = 0x80;
        self.compress_bytes(state, block, 0);
        for (l, word) in digest.chunks_exact_mut(W::BYTES).take(8).enumerate() {
            word.copy_from_slice((state[l] ^ state[l + 8]).lane(0));
        }
        true
    }
}

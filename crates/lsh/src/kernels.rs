//! Which compression function runs where, and the padding. This may change in any release.

use hbs_lanes::{
    Absorber, Cpu, Family, LaneHash, Lanes, Portable, Quad, Scalar32, Scalar64, Secrecy, Token,
    Visitor, Word, dispatch, on_arm, on_x86,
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

#[inline(always)]
fn initial<W: Word>(token: W::Token, iv: &[u64; 16]) -> [W; 16] {
    let mut state = [W::zero(token); 16];
    for l in 0..16 {
        state[l] = W::splat(token, iv[l].into());
    }
    state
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
        initial(self.0, const { &Variant::of::<W>().iv(8 * Self::OUTPUT as u64) })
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
pub(crate) struct Single<W> {
    cpu: Cpu,
    iv: &'static [u64; 16],
    word: core::marker::PhantomData<W>,
}

pub(crate) type Single256 = Single<Lanes<Scalar32, 4>>;
pub(crate) type Single512 = Single<Lanes<Scalar64, 8>>;

impl<W: Word> Single<W> {
    /// The hash with a digest of `BITS`.
    pub(crate) fn new<const BITS: u64>(cpu: Cpu) -> Self {
        Self { cpu, iv: const { &Variant::of::<W>().iv(BITS) }, word: core::marker::PhantomData }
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
        initial(Portable, self.iv)
    }

    #[inline(never)]
    fn compress(&self, state: &mut [W; 16], block: &[W; 32], _: u64) {
        on_x86! {
            use hbs_lanes::x86::{Avx512, Xmm, Ymm};
            if self.try_rows::<Lanes<Xmm<Avx512>, 4>>(state, block)
                || self.try_rows::<Lanes<Ymm<Avx512>, 8>>(state, block)
                || self.try_rows::<Lanes<Xmm, 4>>(state, block)
                || self.try_rows::<Lanes<Ymm, 8>>(state, block)
            {
                return;
            }
        }
        on_arm! {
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
}

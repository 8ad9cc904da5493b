//! Hashes of the shape of SHA-2, from their compression function alone.

use core::marker::PhantomData;

use digest::array::ArraySize;
use digest::consts::{U32, U64, U128};

use crate::{
    Absorber, Cpu, Family, LaneHash, Lanes, OneLane, Portable, Scalar32, Scalar64, Secrecy, Token,
    Visitor, Word, align_spills, digest_type, dispatch, unroll,
};

/// A compression function of eight words of state and sixteen of message, written once for any
/// number of lanes. [`Iterated`] makes a hash of it.
pub trait Compression: Sized + 'static {
    /// `u32` or `u64`.
    type Integer: Integer;
    /// The state before the first block.
    const IV: [Self::Integer; 8];

    /// Absorbs one block, which has been read as big-endian words.
    ///
    /// This and all that it calls on words must be `#[inline(always)]`, as [`Token::run`] says.
    fn compress<W: Word>(state: &mut [W; 8], block: [W; 16]);
}

/// The size of the words of a [`Compression`].
pub trait Integer: Copy + Into<u128> + 'static {
    /// One such word.
    type Scalar: Word<Token = Portable>;
    /// The bytes of eight.
    type OutputSize: ArraySize;
    /// The bytes of sixteen.
    type BlockSize: ArraySize;

    /// Visits the widest kernel of `C` that `cpu` allows.
    fn visit_widest<C: Compression>(cpu: Cpu, visitor: impl Visitor);
}

macro_rules! integer {
    ($integer:ty, $bytes:literal, $scalar:ident, output: $output:ty, block: $block:ty) => {
        impl Integer for $integer {
            type Scalar = Lanes<$scalar, $bytes>;
            type OutputSize = $output;
            type BlockSize = $block;

            fn visit_widest<C: Compression>(cpu: Cpu, visitor: impl Visitor) {
                dispatch!(cpu, visitor, {
                    x86: [
                        Avx512 => |t| Kernel::<C, Lanes<Zmm, $bytes>>::new(t),
                        Avx2 => |t| Kernel::<C, Lanes<Ymm, $bytes>>::new(t),
                    ],
                    arm: [Neon => |t| Kernel::<C, Lanes<Q, $bytes>>::new(t)],
                    portable: Kernel::<C, Self::Scalar>::new(Portable),
                })
            }
        }
    };
}
integer!(u32, 4, Scalar32, output: U32, block: U64);
integer!(u64, 8, Scalar64, output: U64, block: U128);

type Single<C> = Kernel<C, <<C as Compression>::Integer as Integer>::Scalar>;

digest_type! {
    /// The hash that iterates `C`, with the padding of SHA-2 and the whole state as its digest.
    ///
    /// It has the traits of `digest` for one message, and is a [`Family`] for many.
    Iterated<C: Compression>(Single<C> = |_| Kernel::new(Portable)),
    output: <C::Integer as Integer>::OutputSize, block: <C::Integer as Integer>::BlockSize
}

impl<C: Compression> Family for Iterated<C> {
    fn wide<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        C::Integer::visit_widest::<C>(cpu, visitor);
    }

    fn serial<V: Visitor>(&self, _: Cpu, _: Secrecy, visitor: V) {
        visitor.visit(Single::<C>::new(Portable));
    }
}

impl<C: Compression> OneLane for Iterated<C> {
    type Kernel = Single<C>;

    fn kernel(_: &[u8], _: Secrecy) -> Single<C> {
        Kernel::new(Portable)
    }
}

/// `C` on the lanes of `W`.
pub struct Kernel<C, W: Word>(W::Token, PhantomData<fn() -> C>);

impl<C, W: Word> Kernel<C, W> {
    fn new(token: W::Token) -> Self {
        Self(token, PhantomData)
    }
}

impl<C, W: Word> Clone for Kernel<C, W> {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl<C: Compression, W: Word> LaneHash for Kernel<C, W> {
    type Word = W;
    type State = [W; 8];
    type Block = [W; 16];
    const BLOCK: usize = 16 * W::BYTES;
    const OUTPUT: usize = 8 * W::BYTES;

    #[inline(always)]
    fn token(&self) -> W::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> [W; 8] {
        let mut state = [W::zero(self.0); 8];
        unroll!(i in 8 => { state[i] = W::splat(self.0, C::IV[i].into()) });
        state
    }

    #[inline(never)]
    fn compress(&self, state: &mut [W; 8], block: &[W; 16], _: u64) {
        self.0.run(
            #[inline(always)]
            || {
                align_spills::<W>();
                let mut words = *block;
                unroll!(i in 16 => { words[i] = words[i].swap_bytes() });
                C::compress(state, words);
            },
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [W], len: usize) {
        input.pad_with_length();
        write_big_endian(&input.midstate.state, digest, len);
    }
}

/// Writes at least the first `len` bytes of a state as big-endian words.
#[inline(always)]
pub fn write_big_endian<W: Word>(state: &[W; 8], digest: &mut [W], len: usize) {
    for i in 0..len.div_ceil(W::BYTES) {
        digest[i] = state[i].swap_bytes();
    }
}

//! The Ascon sponge, in its four variants.

use hbs_core::internal::hash::messages;
use hbs_core::{Error, Message};
use hbs_lanes::{
    Absorber, Cpu, Family, Form, Hasher, LaneHash, Portable, Secrecy, Token, Visitor, Word,
    dispatch, on_x86,
};

#[allow(unused_imports, reason = "a 32-bit processor has none of these kernels")]
use {crate::permutation::Integers, hbs_lanes::Scalar64};

/// The permutation of one lane that suits the processor's integers.
#[cfg(target_pointer_width = "64")]
type Scalar = Integers<Scalar64, 1>;
#[cfg(not(target_pointer_width = "64"))]
type Scalar = crate::interleaved::Interleaved;

/// An initial value, and a byte order that also settles the padding.
#[derive(Clone, Copy)]
pub struct Variant {
    pub(crate) iv: u64,
    big_endian: bool,
}

impl Variant {
    /// Ascon-Hash of version 1.2.
    pub const HASH: Self = Self { iv: 0x0040_0c00_0000_0100, big_endian: true };
    /// Ascon-XOF of version 1.2.
    pub const XOF: Self = Self { iv: 0x0040_0c00_0000_0000, big_endian: true };
    /// Ascon-Hash256 of SP 800-232.
    pub const HASH256: Self = Self { iv: 0x0000_0801_00cc_0002, big_endian: false };
    /// Ascon-XOF128 of SP 800-232.
    pub const XOF128: Self = Self { iv: 0x0000_0800_00cc_0003, big_endian: false };

    /// From the bytes of a string to the integer that they stand for, and back.
    #[inline(always)]
    pub(crate) fn ordered<W: Word>(self, word: W) -> W {
        if self.big_endian { word.swap_bytes() } else { word }
    }

    /// The byte that follows an input.
    #[inline(always)]
    pub(crate) fn padding(self) -> u8 {
        if self.big_endian { 0x80 } else { 0x01 }
    }

    /// Squeezes `out` from `prefix ‖ message`.
    pub fn hash(
        self,
        prefix: &[&[u8]],
        message: &mut dyn Message,
        out: &mut [u8],
    ) -> Result<(), Error> {
        let mut hasher = Hasher::new(Sponge::<Scalar>(Portable, self));
        messages::feed(prefix, message, &mut |piece| hasher.update(piece))?;
        hasher.expand_into(out);
        Ok(())
    }
}

impl Family for Variant {
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        on_x86! {
            use hbs_lanes::x86::{Avx512, Zmm};
            if let Some(token) = Avx512::new(cpu).filter(|_| visitor.has_chains(64, secrecy)) {
                return visitor.visit(Sponge::<Integers<Zmm, 4>>(token, *self));
            }
        }
        let _ = secrecy;
        dispatch!(cpu, visitor, {
            x86: [
                Avx512 => |t| Sponge::<Integers<Zmm, 2>>(t, *self),
                Avx2 => |t| Sponge::<crate::sliced::Sliced<Ymm>>(t, *self),
            ],
            arm: [
                NeonSha3 => |t| Sponge::<Integers<Q<NeonSha3>, 2>>(t, *self),
                Neon => |t| Sponge::<Integers<Q, 2>>(t, *self),
            ],
            portable: Sponge::<Scalar>(Portable, *self),
        })
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, _: Secrecy, visitor: V) {
        dispatch!(cpu, visitor, {
            x86: [Avx2 => |t| Sponge::<Integers<Scalar64<Avx2>, 1>>(t, *self)],
            arm: [],
            portable: Sponge::<Scalar>(Portable, *self),
        })
    }
}

struct Sponge<F: Form<5>>(<F::Word as Word>::Token, Variant);

impl<F: Form<5>> Sponge<F> {
    /// Word `counter` of the output.
    #[inline(always)]
    fn squeeze(input: &mut Absorber<'_, Self>, counter: usize) -> F::Word {
        if counter == 0 {
            input.bytes(&[input.hash.1.padding()]);
            input.pad_to(0);
        } else {
            F::permute(&mut input.midstate.state);
        }
        input.hash.1.ordered(F::leave(input.midstate.state[0]))
    }
}

impl<F: Form<5>> LaneHash for Sponge<F> {
    type Word = F::Word;
    type State = [F::Word; 5];
    type Block = [F::Word; 1];
    const BLOCK: usize = 8;
    const OUTPUT: usize = 8;

    #[inline(always)]
    fn token(&self) -> <F::Word as Word>::Token {
        self.0
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        let mut state = [Word::zero(self.0); 5];
        state[0] = F::enter(Word::splat(self.0, self.1.iv.into()));
        F::permute(&mut state);
        state
    }

    #[inline(always)]
    fn compress(&self, state: &mut Self::State, [word]: &Self::Block, _: u64) {
        self.0.run(
            #[inline(always)]
            || F::absorb(state, &F::enter(self.1.ordered(*word))),
        );
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [F::Word], len: usize) {
        for i in 0..len.div_ceil(8) {
            digest[i] = Self::squeeze(&mut input, i);
        }
    }

    #[inline(always)]
    fn expand(mut input: Absorber<'_, Self>, counter: u32, [word]: &mut Self::Block) {
        *word = Self::squeeze(&mut input, counter as usize);
    }
}

//! PRF, F, H and T on one value at a time, as a microcontroller runs them.
//!
//! The sponge takes 8 bytes for each permutation, and every input is whole words. So this keeps the
//! state after the site too, which the general construction does not, and buffers nothing.

use core::cell::Cell;

use hbs_core::hazmat::Site;
use hbs_core::internal::hash::messages;
use hbs_core::{Address, Error, Message, TweakableHash};
use hbs_lanes::{Form, Portable, Word, Words};

use crate::interleaved::{Interleaved, Whole};
use crate::sponge::Variant;

type Permutation = Interleaved;

/// The sponge of SP 800-232 if `STANDARD`, and otherwise that of the submission.
#[derive(Clone, Copy)]
struct State<const STANDARD: bool>([Whole; 5]);

impl<const STANDARD: bool> State<STANDARD> {
    /// Squeezes `out` from `prefix ‖ message`. A word waits until it is whole.
    #[inline]
    fn hash(prefix: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        let (mut state, mut word, mut fill) = (Self::initial(), [0; 8], 0);
        messages::feed(prefix, message, &mut |mut piece| {
            while let [byte, rest @ ..] = piece {
                if fill == 0 && piece.len() >= 8 {
                    state.absorb(piece);
                    piece = piece.as_chunks::<8>().1;
                } else {
                    (word[fill % 8], fill, piece) = (*byte, (fill + 1) % 8, rest);
                    if fill == 0 {
                        state.absorb(&core::mem::take(&mut word));
                    }
                }
            }
        })?;
        word[fill % 8] = Self::VARIANT.padding();
        state.0[0] ^= Self::enter(&word);
        for piece in out.chunks_mut(8) {
            state.squeeze(&mut word);
            piece.copy_from_slice(&word[..piece.len()]);
        }
        Ok(())
    }

    #[inline(never)]
    fn initial() -> Self {
        let mut state: [Whole; 5] = Words::zero(Portable);
        state[0] = Permutation::enter(Whole::splat(Portable, Self::VARIANT.iv.into()));
        Permutation::permute(&mut state);
        Self(state)
    }

    const VARIANT: Variant = if STANDARD { Variant::XOF128 } else { Variant::HASH };

    #[inline(never)]
    fn enter(bytes: &[u8; 8]) -> Whole {
        Permutation::enter(
            Self::VARIANT.ordered(Whole::splat(Portable, u64::from_le_bytes(*bytes).into())),
        )
    }

    #[inline(never)]
    fn leave(word: Whole) -> [u8; 8] {
        Self::VARIANT.ordered(Permutation::leave(word)).0.get().to_le_bytes()
    }

    #[inline(never)]
    fn absorb(&mut self, bytes: &[u8]) {
        for word in bytes.as_chunks().0 {
            self.0[0] ^= Self::enter(word);
            Permutation::permute(&mut self.0);
        }
    }

    /// Ends the input. The next `squeeze` permutes.
    #[inline(always)]
    fn pad(&mut self) {
        let padding = Whole::splat(Portable, Self::VARIANT.padding().into());
        self.0[0] ^= Permutation::enter(Self::VARIANT.ordered(padding));
    }

    #[inline(never)]
    fn squeeze(&mut self, bytes: &mut [u8]) {
        for word in bytes.as_chunks_mut().0 {
            Permutation::permute(&mut self.0);
            *word = Self::leave(self.0[0]);
        }
    }

    #[inline(always)]
    fn finish<const N: usize>(&mut self) -> [u8; N] {
        let mut digest = [0; N];
        self.pad();
        self.squeeze(&mut digest);
        digest
    }
}

/// Squeezes `out` from `prefix ‖ message`, by the permutation that suits the processor's integers.
#[inline]
pub fn hash<const STANDARD: bool>(
    prefix: &[&[u8]],
    message: &mut dyn Message,
    out: &mut [u8],
) -> Result<(), Error> {
    match usize::BITS {
        64 => State::<STANDARD>::VARIANT.hash(prefix, message, out),
        _ => State::<STANDARD>::hash(prefix, message, out),
    }
}

pub struct Plain<const STANDARD: bool, const ROBUST: bool> {
    /// The state after PK.seed.
    seeded: State<STANDARD>,
    /// The last site, and the state after it.
    site: Cell<Option<Site>>,
    located: Cell<State<STANDARD>>,
}

impl<const STANDARD: bool, const ROBUST: bool> Plain<STANDARD, ROBUST> {
    /// Makes `state` that after PK.seed and `address`.
    #[inline(never)]
    fn start(&self, state: &mut State<STANDARD>, address: &Address) {
        if self.site.get() != Some(address.site) {
            self.locate(state, &address.site);
        }
        *state = self.located.get();
        state.absorb(&address.position.to_bytes());
    }

    #[inline(always)]
    fn locate(&self, state: &mut State<STANDARD>, site: &Site) {
        *state = self.seeded;
        state.absorb(&site.to_bytes());
        self.site.set(Some(*site));
        self.located.set(*state);
    }

    #[inline(always)]
    fn unmasked<const N: usize>(&self, address: &Address, input: &[u8]) -> [u8; N] {
        let mut state = State(Words::zero(Portable));
        self.start(&mut state, address);
        state.absorb(input);
        state.finish()
    }
}

impl<const STANDARD: bool, const ROBUST: bool, const N: usize> TweakableHash<N>
    for Plain<STANDARD, ROBUST>
{
    #[inline(never)]
    fn new(pk_seed: &[u8; N]) -> Self {
        let mut seeded = State::initial();
        seeded.absorb(pk_seed);
        Self { seeded, site: Cell::new(None), located: Cell::new(seeded) }
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        self.unmasked(&address, sk_seed)
    }

    #[inline(always)]
    fn f(&self, address: Address, value: &[u8; N]) -> [u8; N] {
        self.t(address, 1, |_, input| *input = *value)
    }

    #[inline(never)]
    fn h(&self, address: Address, children: &[[u8; N]; 2]) -> [u8; N] {
        if ROBUST {
            return self.t(address, 2, |i, input| *input = children[i % 2]);
        }
        self.unmasked(&address, children.as_flattened())
    }

    #[inline(always)]
    fn t(
        &self,
        address: Address,
        count: usize,
        mut value: impl FnMut(usize, &mut [u8; N]),
    ) -> [u8; N] {
        let (mut state, mut input, mut mask) = (State(Words::zero(Portable)), [0; N], [0; N]);
        self.start(&mut state, &address);
        let mut masks = state;
        masks.pad();
        for i in 0..count {
            value(i, &mut input);
            if ROBUST {
                masks.squeeze(&mut mask);
                input.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
            }
            state.absorb(&input);
        }
        state.finish()
    }

    /// Without masks, the value stays as the sponge holds it from one step to the next.
    #[inline(never)]
    fn chain(&self, mut address: Address, value: &mut [u8; N], steps: u8) {
        if ROBUST {
            for _ in 0..steps {
                *value = self.f(address, value);
                address.position = address.position.next_step();
            }
            return;
        }
        let (mut state, value) = (State(Words::zero(Portable)), value.as_chunks_mut().0);
        let mut held = [Whole::zero(Portable); 3];
        held.iter_mut()
            .zip(&*value)
            .for_each(|(held, bytes)| *held = State::<STANDARD>::enter(bytes));
        for _ in 0..steps {
            self.start(&mut state, &address);
            for &word in &held[..N / 8] {
                state.0[0] ^= word;
                Permutation::permute(&mut state.0);
            }
            state.pad();
            for word in &mut held[..N / 8] {
                Permutation::permute(&mut state.0);
                *word = state.0[0];
            }
            address.position = address.position.next_step();
        }
        value
            .iter_mut()
            .zip(held)
            .for_each(|(bytes, held)| *bytes = State::<STANDARD>::leave(held));
    }
}

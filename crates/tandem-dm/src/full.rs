//! TDM-Full, the padded hash of a message of any length.

use core::marker::PhantomData;

use hbs_lanes::{Absorber, Cpu, LaneCipher, LaneHash, Lanes, Portable, Scalar32, Word, on_x86};

use crate::compress::{BLOCK, OUTPUT, compress, initial};

/// Pads the input as TDM-Full does. The state is then the digest.
#[inline(always)]
pub(crate) fn pad<H: LaneHash>(input: &mut Absorber<'_, H>) {
    let bits = input.absorbed().wrapping_mul(8);
    input.bytes(&[0x80]);
    input.pad_to(BLOCK - 8);
    // The length will complete the last block, so every other block is in the state by now.
    input.midstate.state.as_mut()[0] ^= H::Word::splat(input.hash.token(), 1);
    input.bytes(&bits.to_be_bytes());
}

type Scalar = Lanes<Scalar32, 4>;

/// TDM-Full on one message.
pub(crate) struct Full<C> {
    cpu: Cpu,
    iv: [u8; OUTPUT],
    cipher: PhantomData<fn() -> C>,
}

impl<C> Full<C> {
    pub(crate) fn new(cpu: Cpu, iv: [u8; OUTPUT]) -> Self {
        Self { cpu, iv, cipher: PhantomData }
    }
}

impl<C> Clone for Full<C> {
    fn clone(&self) -> Self {
        Self::new(self.cpu, self.iv)
    }
}

impl<C: LaneCipher> LaneHash for Full<C> {
    type Word = Scalar;
    type State = [Scalar; 8];
    type Block = [Scalar; 8];
    const BLOCK: usize = BLOCK;
    const OUTPUT: usize = OUTPUT;

    #[inline(always)]
    fn token(&self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn initial(&self) -> [Scalar; 8] {
        initial(Portable, &self.iv)
    }

    #[inline(never)]
    fn compress(&self, state: &mut [Scalar; 8], block: &[Scalar; 8], _: u64) {
        on_x86! {
            use hbs_lanes::{Token, x86::Avx2};
            // The same integer code, with the rotation of BMI2 that keeps its operand.
            if let Some(token) = Avx2::new(self.cpu) {
                return token.run(#[inline(always)] || compress::<C, _>(state, block));
            }
        }
        compress::<C, _>(state, block);
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Scalar], len: usize) {
        pad(&mut input);
        let words = len.div_ceil(4);
        digest[..words].copy_from_slice(&input.midstate.state[..words]);
    }
}

//! Tandem-DM on one message.

use core::marker::PhantomData;

use hbs_lanes::{Absorber, Cpu, LaneCipher, LaneHash, Portable};

use crate::compress::{BLOCK, OUTPUT, Scalar, compress_one, initial};
use crate::padding::{finish_fixed, finish_full, mgf1};

/// TDM-Full on one message.
pub(crate) type Full<C> = Single<C, true>;

/// TDM-Full if `FULL`, and otherwise TDM-Fixed.
pub struct Single<C, const FULL: bool> {
    cpu: Cpu,
    iv: [u8; OUTPUT],
    cipher: PhantomData<fn() -> C>,
}

impl<C, const FULL: bool> Single<C, FULL> {
    pub(crate) fn new(cpu: Cpu, iv: [u8; OUTPUT]) -> Self {
        Self { cpu, iv, cipher: PhantomData }
    }
}

impl<C, const FULL: bool> Clone for Single<C, FULL> {
    fn clone(&self) -> Self {
        Self::new(self.cpu, self.iv)
    }
}

impl<C: LaneCipher, const FULL: bool> LaneHash for Single<C, FULL> {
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

    #[inline(always)]
    fn compress(&self, state: &mut [Scalar; 8], block: &[Scalar; 8], _: u64) {
        compress_one::<C>(self.cpu, state, block);
    }

    #[inline(always)]
    fn finish(input: Absorber<'_, Self>, digest: &mut [Scalar], len: usize) {
        if FULL { finish_full(input, digest, len) } else { finish_fixed(input, digest, len) }
    }

    #[inline(always)]
    fn expand(input: Absorber<'_, Self>, counter: u32, output: &mut [Scalar; 8]) {
        mgf1(input, counter, output);
    }
}

//! The masks of the robust sets.

use hbs_lanes::{Absorber, LaneHash, Midstate, Token, Word, Words};

/// A length that is known at compile time.
pub(super) trait Prefix {
    const BYTES: usize;
}

/// Reads `LaneHash::expand` of a prefix, in order.
pub(super) struct Masks<H: LaneHash> {
    /// This holds the prefix when reading starts.
    pub midstate: Midstate<H>,
    piece: H::Block,
}

impl<H: LaneHash> Masks<H> {
    #[inline(always)]
    pub fn blank(hash: &H) -> Self {
        Self { midstate: Midstate::blank(hash), piece: Words::zero(hash.token()) }
    }

    /// XORs `len` bytes of the mask, from `offset` on, into `value`.
    #[inline(always)]
    pub fn apply<P: Prefix>(&mut self, hash: &H, offset: usize, value: &mut [H::Word], len: usize) {
        let size = H::Word::BYTES;
        for i in 0..len.div_ceil(size) {
            let (at, skip) = (offset + i * size, offset % size);
            let mut mask = self.word::<P>(hash, at) >> (8 * skip as u32);
            if skip + size.min(len - i * size) > size {
                mask = mask | self.word::<P>(hash, at + size - skip) << (8 * (size - skip) as u32);
            }
            value[i] ^= mask;
        }
    }

    /// The word that holds byte `at`.
    #[inline(always)]
    fn word<P: Prefix>(&mut self, hash: &H, at: usize) -> H::Word {
        if at.is_multiple_of(H::OUTPUT) {
            self.refill::<P>(hash, (at / H::OUTPUT) as u32);
        }
        self.piece.as_ref()[at % H::OUTPUT / H::Word::BYTES]
    }

    #[inline(never)]
    fn refill<P: Prefix>(&mut self, hash: &H, counter: u32) {
        hash.token().run(
            #[inline(always)]
            || {
                let input = Absorber::resume(hash, &mut self.midstate, P::BYTES as u64);
                H::expand(input, counter, &mut self.piece);
            },
        );
    }
}

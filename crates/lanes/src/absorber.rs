//! The buffering that every hash shares: from strings in lane form to whole blocks.

use crate::{COMPACT, LaneHash, Word, Words, one_copy, splat_bytes};

/// A hash in progress. Its owner knows how many bytes it has absorbed.
pub struct Midstate<H: LaneHash> {
    /// The chaining value.
    pub state: H::State,
    /// The bytes since the last whole block. A partial last word ends in zeros.
    pub block: H::Block,
}

impl<H: LaneHash> Midstate<H> {
    /// Room for an `Absorber` to work in.
    #[inline(always)]
    pub fn blank(hash: &H) -> Self {
        Self { state: Words::zero(hash.token()), block: Words::zero(hash.token()) }
    }
}

impl<H: LaneHash> Copy for Midstate<H> {}

impl<H: LaneHash> Clone for Midstate<H> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

/// Appends to the messages of a `Midstate`, at any alignment.
///
/// The counts live here, apart from the memory that the kernel sees, so that the compiler can
/// follow them through a call of `compress`.
pub struct Absorber<'a, H: LaneHash> {
    /// The kernel.
    pub hash: &'a H,
    /// What has been absorbed.
    pub midstate: &'a mut Midstate<H>,
    len: u64,
    fill: usize,
}

impl<'a, H: LaneHash> Absorber<'a, H> {
    const WORD: usize = H::Word::BYTES;

    /// Starts empty messages.
    #[inline(always)]
    pub fn start(hash: &'a H, midstate: &'a mut Midstate<H>) -> Self {
        midstate.state = hash.initial();
        Self::resume(hash, midstate, 0)
    }

    /// Goes on with a midstate that has absorbed `len` bytes.
    #[inline(always)]
    pub fn resume(hash: &'a H, midstate: &'a mut Midstate<H>, len: u64) -> Self {
        Self { hash, midstate, len, fill: (len % H::BLOCK as u64) as usize }
    }

    /// Goes on, in `midstate`, with a copy of `prefix`, which has absorbed `len` bytes.
    #[inline(always)]
    pub fn fork(
        hash: &'a H,
        prefix: &Midstate<H>,
        len: usize,
        midstate: &'a mut Midstate<H>,
    ) -> Self {
        copy_words(prefix.state.as_ref(), midstate.state.as_mut());
        let filled = (len % H::BLOCK).div_ceil(Self::WORD);
        copy_words(&prefix.block.as_ref()[..filled], midstate.block.as_mut());
        Self::resume(hash, midstate, len as u64)
    }

    /// The bytes absorbed so far.
    #[inline(always)]
    pub fn absorbed(&self) -> u64 {
        self.len
    }

    /// The bytes that wait in the block.
    #[inline(always)]
    pub fn fill(&self) -> usize {
        self.fill
    }

    /// Appends the first `len` bytes of a string in lane form.
    #[inline(always)]
    pub fn words(&mut self, words: &[H::Word], len: usize) {
        if const { COMPACT && H::Word::LANES == 1 } {
            return self.words_bytewise(words, len);
        }
        let (whole, rest) = (len / Self::WORD, len % Self::WORD);
        for i in 0..whole {
            self.push(words[i], Self::WORD);
        }
        if rest > 0 {
            let keep = H::Word::splat(self.hash.token(), (1 << (8 * rest)) - 1);
            self.push(words[whole] & keep, rest);
        }
    }

    /// Appends the same bytes in every lane.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        if const { COMPACT && H::Word::LANES == 1 } {
            return self.bytewise(bytes);
        }
        let (whole, rest) = (bytes.len() / Self::WORD, bytes.len() % Self::WORD);
        for i in 0..whole {
            let word = &bytes[i * Self::WORD..][..Self::WORD];
            self.push(splat_bytes(self.hash.token(), word, 0), Self::WORD);
        }
        if rest > 0 {
            self.push(splat_bytes(self.hash.token(), bytes, whole), rest);
        }
    }

    /// `words` in one copy that all callers share, which a microcontroller has room for.
    #[inline(never)]
    fn words_bytewise(&mut self, words: &[H::Word], mut len: usize) {
        for word in words {
            let part = len.min(Self::WORD);
            // To shift a word that is wider than the processor's takes much code.
            if part == Self::WORD && (Self::WORD <= 4 || self.fill.is_multiple_of(Self::WORD)) {
                self.push(*word, Self::WORD);
            } else if part > 0 {
                self.bytewise(&word.lane(0)[..part]);
            } else {
                return;
            }
            len -= part;
        }
    }

    /// The same for `bytes`.
    #[inline(never)]
    fn bytewise(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let (word, at) =
                (&mut self.midstate.block.as_mut()[self.fill / Self::WORD], self.fill % Self::WORD);
            if at == 0 {
                *word = H::Word::zero(self.hash.token());
            }
            word.lane_mut(0)[at] = byte;
            self.advance(1);
            if self.fill == H::BLOCK {
                self.flush();
            }
        }
    }

    /// Appends the fewest zeros that leave `fill` bytes waiting in the block.
    #[inline(always)]
    pub fn pad_to(&mut self, fill: usize) {
        one_copy(
            #[inline(always)]
            move || {
                if self.fill > fill {
                    self.zeros_until(H::BLOCK);
                    self.flush();
                }
                self.zeros_until(fill);
            },
        )
    }

    /// Ends the input as FIPS 202 does: `suffix`, zeros, and the top bit of the block.
    #[inline(always)]
    pub fn pad_sponge(&mut self, suffix: u8) {
        if self.fill == H::BLOCK - 1 {
            self.bytes(&[suffix | 0x80]);
        } else {
            self.bytes(&[suffix]);
            self.zeros_until(H::BLOCK - 1);
            self.bytes(&[0x80]);
        }
    }

    /// Appends `len` bytes. The rest of `word` is zero.
    #[inline(always)]
    fn push(&mut self, word: H::Word, len: usize) {
        let used = self.fill % Self::WORD;
        let room = Self::WORD - used;
        let last = &mut self.midstate.block.as_mut()[self.fill / Self::WORD];
        *last = if used == 0 { word } else { *last | word << (8 * used as u32) };
        self.advance(len.min(room));
        if self.fill == H::BLOCK {
            self.flush();
        }
        if len > room {
            self.midstate.block.as_mut()[self.fill / Self::WORD] = word >> (8 * room as u32);
            self.advance(len - room);
        }
    }

    #[inline(always)]
    fn zeros_until(&mut self, fill: usize) {
        for i in self.fill.div_ceil(Self::WORD)..fill.div_ceil(Self::WORD) {
            self.midstate.block.as_mut()[i] = H::Word::zero(self.hash.token());
        }
        self.advance(fill - self.fill);
    }

    #[inline(always)]
    fn advance(&mut self, len: usize) {
        self.len += len as u64;
        self.fill += len;
    }

    #[inline(always)]
    fn flush(&mut self) {
        one_copy(
            #[inline(always)]
            move || {
                let Midstate { state, block } = &mut *self.midstate;
                self.hash.compress(state, block, self.len - H::BLOCK as u64);
                self.fill = 0;
            },
        )
    }
}

/// Two words a turn, or the compiler would call `memcpy`, whose narrower stores stall the loads of
/// the kernel.
#[inline(always)]
fn copy_words<W: Word>(from: &[W], to: &mut [W]) {
    for i in (0..from.len() / 2).map(|pair| 2 * pair) {
        (to[i], to[i + 1]) = (from[i], from[i + 1]);
    }
    if from.len() % 2 == 1 {
        to[from.len() - 1] = from[from.len() - 1];
    }
}

//! The last blocks of a short message, as values that the compiler can see through.

use crate::{LaneHash, Midstate, Word, Words, splat_bytes, unroll};

/// A state and the two blocks that follow it, which start as zeros.
///
/// An `Absorber` works in memory and calls its kernel. This is a local value instead, and a kernel
/// with `LaneHash::INLINED_BLOCKS` puts its rounds right where it is used. In a loop over the steps of a
/// chain, the compiler then folds the padding into the rounds, and moves all that depends on the
/// address alone out of the loop. For that, every offset and length must be a constant.
pub struct ShortInput<H: LaneHash> {
    /// The chaining value before the blocks.
    pub state: H::State,
    /// Offsets count from the start of the first.
    pub blocks: [H::Block; 2],
}

impl<H: LaneHash> ShortInput<H> {
    const WORD: usize = H::Word::BYTES;
    const WORDS_IN_BLOCK: usize = H::BLOCK / Self::WORD;

    /// Whether `fill` bytes reach the second block once they are padded as in SHA-2.
    pub const fn needs_two_blocks(fill: usize) -> bool {
        fill + 1 + H::BLOCK / 8 > H::BLOCK
    }

    /// Empty messages.
    #[inline(always)]
    pub fn start(hash: &H) -> Self {
        Self { state: hash.initial(), blocks: [Words::zero(hash.token()); 2] }
    }

    /// Goes on from `prefix`, in whose block `fill` bytes wait.
    #[inline(always)]
    pub fn after(hash: &H, prefix: &Midstate<H>, fill: usize) -> Self {
        let mut input = Self { state: prefix.state, blocks: [Words::zero(hash.token()); 2] };
        input.put(0, prefix.block.as_ref(), fill);
        input
    }

    /// Writes the first `len` bytes of a string in lane form, at most 16 words, over zeros at `at`.
    #[inline(always)]
    pub fn put(&mut self, at: usize, words: &[H::Word], len: usize) {
        unroll!(i in 16 => {
            if i * Self::WORD < len {
                let bytes = Self::WORD.min(len - i * Self::WORD);
                let keep = H::Word::splat(words[i].token(), u128::MAX >> (128 - 8 * bytes));
                self.put_word(at + i * Self::WORD, words[i] & keep, bytes);
            }
        });
    }

    /// Writes the same bytes in every lane, at most 4 words, over zeros at `at`.
    #[inline(always)]
    pub fn put_bytes(&mut self, at: usize, bytes: &[u8]) {
        let token = self.word(0).token();
        unroll!(i in 4 => {
            if i * Self::WORD < bytes.len() {
                let len = Self::WORD.min(bytes.len() - i * Self::WORD);
                self.put_word(at + i * Self::WORD, splat_bytes(token, bytes, i), len);
            }
        });
    }

    /// `Absorber::pad_with_length` for messages of `total` bytes, whose last `fill` are here.
    #[inline(always)]
    pub fn pad_with_length<const TWO_BLOCKS: bool>(&mut self, total: usize, fill: usize) {
        assert!(TWO_BLOCKS == Self::needs_two_blocks(fill));
        let end = if TWO_BLOCKS { 2 * H::BLOCK } else { H::BLOCK };
        self.put_bytes(fill, &[0x80]);
        self.put_bytes(end - 4, &(8 * total as u32).to_be_bytes());
    }

    /// Adds one to the byte at `at`. No carry is wanted, and none reaches a byte that is used.
    #[inline(always)]
    pub fn count_up(&mut self, at: usize) {
        let word = self.word(at);
        *word = *word + H::Word::splat(word.token(), 1 << (8 * (at % Self::WORD)));
    }

    /// Writes `len` bytes. The rest of `word` is zero.
    #[inline(always)]
    fn put_word(&mut self, at: usize, word: H::Word, len: usize) {
        let used = at % Self::WORD;
        let first = self.word(at);
        *first = *first | word << (8 * used as u32);
        if used + len > Self::WORD {
            let second = self.word(at + Self::WORD);
            *second = *second | word >> (8 * (Self::WORD - used) as u32);
        }
    }

    /// The word that holds the byte at `at`.
    #[inline(always)]
    fn word(&mut self, at: usize) -> &mut H::Word {
        &mut self.blocks[at / H::BLOCK].as_mut()[at / Self::WORD % Self::WORDS_IN_BLOCK]
    }
}

impl<H: LaneHash> Copy for ShortInput<H> {}

impl<H: LaneHash> Clone for ShortInput<H> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

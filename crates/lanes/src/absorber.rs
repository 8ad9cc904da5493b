//! The buffering that every hash shares: from strings in lane form to whole blocks.

use crate::word::bytes_of_mut;
use crate::{LaneHash, Word, Words, splat_bytes};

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
    /// Whether there is one lane, whose lengths are known only at run time. Bytes are then copied by
    /// one shared function, since nothing would fold away.
    by_bytes: bool,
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
        Self { hash, midstate, len, fill: (len % H::BLOCK as u64) as usize, by_bytes: false }
    }

    /// `resume`, for one message of any length.
    #[inline(always)]
    pub(crate) fn by_bytes(hash: &'a H, midstate: &'a mut Midstate<H>, len: u64) -> Self {
        Self { by_bytes: true, ..Self::resume(hash, midstate, len) }
    }

    /// Goes on in `copy`, which is a copy of this midstate, and leaves that as it is.
    #[inline(always)]
    pub fn moved_to<'c>(&self, copy: &'c mut Midstate<H>) -> Absorber<'c, H>
    where
        'a: 'c,
    {
        Absorber { by_bytes: self.by_bytes, ..Absorber::resume(self.hash, copy, self.len) }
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
        if const { H::Word::LANES == 1 } && self.by_bytes {
            return self.bytes(&crate::bytes_of(words)[..len]);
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
        if const { H::Word::LANES == 1 } && self.by_bytes {
            append(self.hash, self.midstate, self.len, bytes);
            self.len += bytes.len() as u64;
            self.fill = (self.len % H::BLOCK as u64) as usize;
            return;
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

    /// Appends the fewest zeros that leave `fill` bytes waiting in the block.
    #[inline(always)]
    pub fn pad_to(&mut self, fill: usize) {
        if self.fill > fill {
            self.zeros_until(H::BLOCK);
            self.flush();
        }
        self.zeros_until(fill);
    }

    /// Ends the input as SHA-2 does: a one, zeros, and the length in bits in an eighth of a block.
    #[inline(always)]
    pub fn pad_with_length(&mut self) {
        // No message has 2^61 bytes, so a longer field starts with more zeros.
        let bits = self.len << 3;
        if const { H::Word::LANES == 1 } && self.by_bytes {
            // A second turn is for a block with no room for the length.
            let (mut fill, mut first) = (self.fill % H::BLOCK, 0x80);
            loop {
                let Midstate { state, block } = &mut *self.midstate;
                let bytes = &mut bytes_of_mut(block.as_mut())[..H::BLOCK];
                bytes[fill..].fill(0);
                bytes[fill] = first;
                let is_last = fill < H::BLOCK - H::BLOCK / 8;
                if is_last {
                    bytes[H::BLOCK - 8..].copy_from_slice(&bits.to_be_bytes());
                }
                self.hash.compress(state, block, self.len - fill as u64);
                if is_last {
                    return;
                }
                (self.len, fill, first) = (self.len + (H::BLOCK - fill) as u64, 0, 0);
            }
        }
        self.bytes(&[0x80]);
        self.pad_to(H::BLOCK - H::BLOCK / 8);
        if H::BLOCK > 64 {
            self.zeros_until(H::BLOCK - 8);
        }
        self.bytes(&bits.to_be_bytes());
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
        if const { H::Word::LANES == 1 } && self.by_bytes {
            let block = bytes_of_mut(self.midstate.block.as_mut());
            block.get_mut(self.fill..fill).unwrap_or_default().fill(0);
        } else {
            for i in self.fill.div_ceil(Self::WORD)..fill.div_ceil(Self::WORD) {
                self.midstate.block.as_mut()[i] = H::Word::zero(self.hash.token());
            }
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
        let Midstate { state, block } = &mut *self.midstate;
        self.hash.compress(state, block, self.len - H::BLOCK as u64);
        self.fill = 0;
    }
}

/// Appends to one message of `len` bytes. A small processor reads whole blocks where they lie.
#[inline(never)]
fn append<H: LaneHash>(hash: &H, midstate: &mut Midstate<H>, len: u64, mut bytes: &[u8]) {
    let mut fill = (len % H::BLOCK as u64) as usize;
    let mut offset = len - fill as u64;
    loop {
        if fill == 0 {
            while let Some((block, rest)) = bytes.split_at_checked(H::BLOCK) {
                if usize::BITS < 64 {
                    hash.compress_bytes(&mut midstate.state, block, offset);
                } else {
                    crate::load_lane(midstate.block.as_mut(), 0, block);
                    hash.compress(&mut midstate.state, &midstate.block, offset);
                }
                (bytes, offset) = (rest, offset + H::BLOCK as u64);
            }
        }
        let room = &mut bytes_of_mut(midstate.block.as_mut())[fill..H::BLOCK];
        let (part, rest) = bytes.split_at(bytes.len().min(room.len()));
        room[..part.len()].copy_from_slice(part);
        if part.len() < room.len() {
            return;
        }
        hash.compress(&mut midstate.state, &midstate.block, offset);
        (bytes, offset, fill) = (rest, offset + H::BLOCK as u64, 0);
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

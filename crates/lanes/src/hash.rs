//! A hash function on lanes, and the buffering that all of them share.

use crate::{Cpu, Word, Words, splat_bytes};

/// An iterated hash or sponge that works on as many equally long messages as its word has lanes.
///
/// `compress` is the kernel. It should be `#[inline(never)]` and enter its token itself, so that
/// it is compiled once. The other methods are `#[inline(always)]` and are called with the token
/// entered: the lengths that a layer passes are constants, and the buffering then folds away.
pub trait LaneHash: Sized {
    /// The lane form of messages and digests.
    type Word: Word;
    /// The chaining value, in any form that suits the kernel.
    type State: Words<Self::Word>;
    /// Room for `BLOCK` bytes, and for `OUTPUT` bytes.
    type Block: Words<Self::Word>;
    /// The bytes that `compress` takes: whole words.
    const BLOCK: usize;
    /// The bytes that `expand` gives: whole words.
    const OUTPUT: usize;

    /// The proof that the kernel can run.
    fn token(&self) -> <Self::Word as Word>::Token;

    /// The state before any input.
    fn initial(&self) -> Self::State;

    /// Lets the kernel work ahead. The caller promises that `state` is equal in all lanes, and that
    /// every later block at byte `offset`, padded or not, is absorbed into this same state.
    #[inline(always)]
    fn prepare(&mut self, state: &Self::State, offset: u64) {
        let _ = (state, offset);
    }

    /// Absorbs the block that starts at byte `offset` of the messages.
    fn compress(&self, state: &mut Self::State, block: &Self::Block, offset: u64);

    /// Pads the input and writes at least the first `len` bytes of the digests.
    fn finish(input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize);

    /// Writes piece `counter` of an endless output. Calls count from 0, and each gets the midstate
    /// that the one before it left. This is MGF1, unless the hash is a sponge.
    #[inline(always)]
    fn expand(input: Absorber<'_, Self>, counter: u32, output: &mut Self::Block) {
        let mut copy = *input.midstate;
        let mut input = Absorber::resume(input.hash, &mut copy, input.len);
        input.bytes(&counter.to_be_bytes());
        Self::finish(input, output.as_mut(), Self::OUTPUT);
    }
}

/// A permutation of `K` words, and how it arranges their bits.
pub trait Form<const K: usize> {
    /// The lane form of its input and output.
    type Word: Word;

    /// Like `LaneHash::compress`, this enters its token itself.
    fn permute(state: &mut [Self::Word; K]);

    /// From one integer per lane to this form.
    #[inline(always)]
    fn enter(word: Self::Word) -> Self::Word {
        word
    }

    /// Undoes `enter`.
    #[inline(always)]
    fn leave(word: Self::Word) -> Self::Word {
        word
    }
}

/// Whether a kernel may look up tables by the bytes that it hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    /// No branch or address may depend on the input.
    Secret,
    /// Anyone may know the input.
    Public,
}

/// The kernels of one hash function.
pub trait Family {
    /// Visits the kernel with the most throughput.
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V);

    /// Visits the kernel with the least latency, which mostly has one lane.
    fn serial<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V);
}

/// A closure that is generic over the kernel.
pub trait Visitor {
    /// Should be `#[inline(never)]`, so that only the chosen kernel's frame is on the stack.
    fn visit<H: LaneHash>(self, hash: H);
}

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
        let used = (self.len % Self::WORD as u64) as usize;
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
        let Midstate { state, block } = &mut *self.midstate;
        self.hash.compress(state, block, self.len - H::BLOCK as u64);
        self.fill = 0;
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

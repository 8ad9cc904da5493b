//! A hash function on lanes, and the choice of its kernel.

use crate::word::bytes_of_mut;
use crate::{Absorber, Cpu, ShortInput, Word, Words};

/// An iterated hash or sponge that works on as many equally long messages as its word has lanes.
///
/// `compress` is the kernel. It should be `#[inline(never)]` and enter its token itself, so that
/// it is compiled once. The other methods are `#[inline(always)]` and are called with the token
/// entered: the lengths that a construction passes are constants, and the buffering folds away.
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
    /// How many compressions `finish_inline` may put into one loop, if the kernel has it. That
    /// pays where the making of a block shows beside its rounds, until the code outgrows its cache.
    const INLINED_BLOCKS: usize = 0;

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

    /// `compress` for a kernel of one lane, on the `BLOCK` bytes of a block.
    #[inline(always)]
    fn compress_bytes(&self, state: &mut Self::State, bytes: &[u8], offset: u64) {
        let mut block = Self::Block::zero(self.token());
        bytes_of_mut(block.as_mut())[..Self::BLOCK].copy_from_slice(&bytes[..Self::BLOCK]);
        self.compress(state, &block, offset);
    }

    /// For a kernel of one lane, a short cut to the digest of a message whose first `before` bytes,
    /// whole blocks, gave `state`, and whose last `len` start `input`. It pads them where they lie.
    /// The rest of `input` is zeros, or the same padding. False says to go the long way.
    #[inline(always)]
    fn finish_in_place(
        &self,
        state: &mut Self::State,
        before: usize,
        input: &mut [u8],
        len: usize,
        digest: &mut [u8],
    ) -> bool {
        let _ = (state, before, input, len, digest);
        false
    }

    /// Pads the input and writes at least the first `len` bytes of the digests.
    fn finish(input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize);

    /// `finish` with the rounds inlined, for messages of `total` bytes whose last `fill` are in
    /// `input`. `TWO_BLOCKS` is `ShortInput::needs_two_blocks(fill)`, which spares the compiler
    /// rounds that never run.
    #[inline(always)]
    fn finish_inline<const TWO_BLOCKS: bool>(
        &self,
        input: ShortInput<Self>,
        total: usize,
        fill: usize,
        digest: &mut [Self::Word],
        len: usize,
    ) {
        let _ = (input, total, fill, digest, len);
        unreachable!("only a kernel with `INLINED_BLOCKS` is asked");
    }

    /// Writes piece `counter` of an endless output. Calls count from 0, and each gets the midstate
    /// that the one before it left. This is MGF1, unless the hash is a sponge.
    #[inline(always)]
    fn expand(input: Absorber<'_, Self>, counter: u32, output: &mut Self::Block) {
        let mut copy = *input.midstate;
        let mut input = input.moved_to(&mut copy);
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

    /// XORs `word` into the first word of the state, and permutes. The caller has entered the token.
    #[inline(always)]
    fn absorb(state: &mut [Self::Word; K], word: &Self::Word) {
        state[0] ^= *word;
        Self::permute(state);
    }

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

/// A hash function that has a portable kernel of one lane, which is all that a microcontroller links.
pub trait OneLane: 'static {
    /// That kernel.
    type Kernel: LaneHash + Clone;

    /// Only a hash that is keyed with the public seed, as Haraka is, reads `key`.
    fn kernel(key: &[u8], secrecy: Secrecy) -> Self::Kernel;
}

/// A closure that is generic over the kernel.
pub trait Visitor {
    /// Should be `#[inline(never)]`, so that only the chosen kernel's frame is on the stack.
    fn visit<H: LaneHash>(self, hash: H);

    /// Whether there are `count` chains to walk side by side, as there are in any tree. A kernel of
    /// more registers hides more latency, but one signature would leave many of its lanes idle.
    fn has_chains(&self, count: usize, secrecy: Secrecy) -> bool {
        let _ = count;
        secrecy == Secrecy::Secret
    }
}

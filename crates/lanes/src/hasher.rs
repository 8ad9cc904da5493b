//! A one-lane kernel as an ordinary hash of one long message.

use crate::{Absorber, LaneHash, Midstate, Token, Word, Words, bytes_of};

/// Hashes one message of any length. Nothing wipes it unless its owner calls `wipe`.
pub struct Hasher<H: LaneHash> {
    hash: H,
    midstate: Midstate<H>,
    len: u64,
}

impl<H: LaneHash> Hasher<H> {
    /// Starts an empty message.
    #[inline(always)]
    pub fn new(hash: H) -> Self {
        const { assert!(H::Word::LANES == 1) };
        // Built in two steps, it is built in place, and a device's stack holds no second copy.
        let mut this = Self { midstate: Midstate::blank(&hash), hash, len: 0 };
        this.reset();
        this
    }

    /// Starts again.
    #[inline(always)]
    pub fn reset(&mut self) {
        self.len = 0;
        self.hash.token().run(
            #[inline(always)]
            || self.midstate.state = self.hash.initial(),
        );
    }

    /// Appends to the message.
    #[inline(never)]
    pub fn update(&mut self, bytes: &[u8]) {
        let len = self.len;
        self.len += bytes.len() as u64;
        Absorber::by_bytes(&self.hash, &mut self.midstate, len).bytes(bytes);
    }

    /// Writes the start of the digest, of which there are at most 64 bytes. Only `reset` may follow.
    #[inline(never)]
    pub fn finish(&mut self, digest: &mut [u8]) {
        let mut words = <H::Word as Word>::Value::zero(self.hash.token());
        // A narrow sponge works for each word, and any other hash has its whole digest at once.
        let len = if H::OUTPUT < 32 { digest.len() } else { H::OUTPUT }.min(64);
        self.hash.token().run(
            #[inline(always)]
            || {
                let input = Absorber::by_bytes(&self.hash, &mut self.midstate, self.len);
                H::finish(input, words.as_mut(), len);
            },
        );
        let len = len.min(digest.len());
        digest[..len].copy_from_slice(&bytes_of(words.as_ref())[..len]);
    }

    /// `LaneHash::finish_in_place` after the `before` bytes so far, which stay as they are.
    #[inline(always)]
    pub fn finish_in_place(
        &self,
        before: usize,
        input: &mut [u8],
        len: usize,
        digest: &mut [u8],
    ) -> bool {
        before.is_multiple_of(H::BLOCK)
            && self.hash.finish_in_place(&mut { self.midstate.state }, before, input, len, digest)
    }

    /// Writes piece `counter` of an endless output. It has `OUTPUT` bytes.
    #[inline(never)]
    fn piece(&mut self, counter: u32, words: &mut H::Block) {
        self.hash.token().run(
            #[inline(always)]
            || {
                H::expand(
                    Absorber::by_bytes(&self.hash, &mut self.midstate, self.len),
                    counter,
                    words,
                )
            },
        );
    }

    /// The bytes of an endless output, by `LaneHash::expand`.
    pub fn expand(mut self) -> impl Iterator<Item = u8> {
        let mut words = H::Block::zero(self.hash.token());
        (0usize..).map(move |at| {
            if at.is_multiple_of(H::OUTPUT) {
                self.piece((at / H::OUTPUT) as u32, &mut words);
            }
            bytes_of(words.as_ref())[at % H::OUTPUT]
        })
    }

    /// The start of that output. Only `reset` may follow.
    pub fn expand_into(&mut self, output: &mut [u8]) {
        let mut words = H::Block::zero(self.hash.token());
        for (counter, piece) in (0..).zip(output.chunks_mut(H::OUTPUT)) {
            self.piece(counter, &mut words);
            piece.copy_from_slice(&bytes_of(words.as_ref())[..piece.len()]);
        }
    }

    /// Zeroes all that depends on the message.
    pub fn wipe(&mut self) {
        self.midstate = Midstate::blank(&self.hash);
        zeroize::optimization_barrier(&self.midstate);
    }
}

impl<H: LaneHash + Clone> Clone for Hasher<H> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { hash: self.hash.clone(), midstate: self.midstate, len: self.len }
    }
}

/// Defines a type with the `digest` traits over a one-lane kernel, which `$new` makes from a `Cpu`.
/// It is wiped on drop.
#[macro_export]
macro_rules! digest_type {
    (
        $(#[$doc:meta])*
        $name:ident $(<$param:ident: $bound:path>)? ($kernel:ty = $new:expr),
        output: $output:ty, block: $block:ty
    ) => {
        $(#[$doc])*
        pub struct $name$(<$param: $bound>)?($crate::Hasher<$kernel>);

        const _: () = {
            use $crate::digest;
            #[allow(unused_imports)]
            use digest::consts::*;

            impl$(<$param: $bound>)? $name$(<$param>)? {
                /// An empty hash that uses no more of the processor than `cpu` allows.
                pub fn with_cpu(cpu: $crate::Cpu) -> Self {
                    Self($crate::Hasher::new($new(cpu)))
                }
            }

            impl$(<$param: $bound>)? Default for $name$(<$param>)? {
                fn default() -> Self {
                    Self::with_cpu($crate::Cpu::detect())
                }
            }

            impl$(<$param: $bound>)? Drop for $name$(<$param>)? {
                fn drop(&mut self) {
                    self.0.wipe();
                }
            }

            impl$(<$param: $bound>)? Clone for $name$(<$param>)? {
                fn clone(&self) -> Self {
                    Self(self.0.clone())
                }
            }

            impl$(<$param: $bound>)? core::fmt::Debug for $name$(<$param>)? {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.debug_struct(stringify!($name)).finish_non_exhaustive()
                }
            }

            impl$(<$param: $bound>)? digest::HashMarker for $name$(<$param>)? {}

            impl$(<$param: $bound>)? digest::OutputSizeUser for $name$(<$param>)? {
                type OutputSize = $output;
            }

            impl$(<$param: $bound>)? digest::common::BlockSizeUser for $name$(<$param>)? {
                type BlockSize = $block;
            }

            impl$(<$param: $bound>)? digest::Update for $name$(<$param>)? {
                fn update(&mut self, data: &[u8]) {
                    self.0.update(data);
                }
            }

            impl$(<$param: $bound>)? digest::FixedOutput for $name$(<$param>)? {
                fn finalize_into(mut self, out: &mut digest::Output<Self>) {
                    self.0.finish(out);
                }
            }

            impl$(<$param: $bound>)? digest::Reset for $name$(<$param>)? {
                fn reset(&mut self) {
                    self.0.reset();
                }
            }

            impl$(<$param: $bound>)? digest::FixedOutputReset for $name$(<$param>)? {
                fn finalize_into_reset(&mut self, out: &mut digest::Output<Self>) {
                    self.0.finish(out);
                    self.0.reset();
                }
            }
        };
    };
}

/// Lets types of `digest_type!` serve in `Hmac`, which takes blocks of under 256 bytes. Each is its
/// own core, since it takes whole blocks as it takes any bytes.
#[macro_export]
macro_rules! eager_hash {
    ($($name:ident),*) => {$(
        const _: () = {
            use $crate::digest::block_api::*;

            impl BufferKindUser for $name {
                type BufferKind = Eager;
            }

            impl UpdateCore for $name {
                fn update_blocks(&mut self, blocks: &[Block<Self>]) {
                    blocks.iter().for_each(|block| self.0.update(block));
                }
            }

            impl FixedOutputCore for $name {
                fn finalize_fixed_core(&mut self, rest: &mut Buffer<Self>, out: &mut $crate::digest::Output<Self>) {
                    self.0.update(rest.get_data());
                    self.0.finish(out);
                }
            }

            impl CoreProxy for $name {
                type Core = Self;

                fn compose(mut core: Self, rest: Buffer<Self>) -> Self {
                    core.0.update(rest.get_data());
                    core
                }

                fn decompose(self) -> (Self, Buffer<Self>) {
                    (self, Default::default())
                }
            }
        };
    )*};
}

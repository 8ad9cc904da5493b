//! A one-lane kernel as an ordinary hash of one long message.

use crate::{
    Absorber, COMPACT, LaneHash, Midstate, Token, Word, Words, load_lane, one_copy, store_lane,
};

/// Hashes one message of any length. Its state is wiped on drop.
pub struct Hasher<H: LaneHash> {
    hash: H,
    midstate: Midstate<H>,
    len: u64,
}

impl<H: LaneHash> Hasher<H> {
    /// Starts an empty message.
    pub fn new(hash: H) -> Self {
        const { assert!(H::Word::LANES == 1) };
        let mut hasher = Self { midstate: Midstate::blank(&hash), hash, len: 0 };
        hasher.reset();
        hasher
    }

    /// Starts again.
    pub fn reset(&mut self) {
        self.len = 0;
        self.hash.token().run(
            #[inline(always)]
            || self.midstate.state = self.hash.initial(),
        );
    }

    /// Appends to the message.
    pub fn update(&mut self, bytes: &[u8]) {
        if COMPACT {
            return one_copy(|| self.buffer(bytes));
        }
        let waiting = (self.len % H::BLOCK as u64) as usize;
        let (head, rest) = bytes.split_at(bytes.len().min((H::BLOCK - waiting) % H::BLOCK));
        let blocks = rest.chunks_exact(H::BLOCK);
        let tail = blocks.remainder();
        self.buffer(head);
        for block in blocks {
            load_lane(self.midstate.block.as_mut(), 0, block);
            self.hash.compress(&mut self.midstate.state, &self.midstate.block, self.len);
            self.len += H::BLOCK as u64;
        }
        self.buffer(tail);
    }

    fn buffer(&mut self, bytes: &[u8]) {
        self.hash.token().run(
            #[inline(always)]
            || Absorber::resume(&self.hash, &mut self.midstate, self.len).bytes(bytes),
        );
        self.len += bytes.len() as u64;
    }

    /// Writes the start of the digest, at most 64 bytes. Only `reset` may follow.
    pub fn finish(&mut self, digest: &mut [u8]) {
        let mut words = <H::Word as Word>::Value::zero(self.hash.token());
        self.hash.token().run(
            #[inline(always)]
            || {
                let input = Absorber::resume(&self.hash, &mut self.midstate, self.len);
                H::finish(input, words.as_mut(), digest.len());
            },
        );
        store_lane(words.as_ref(), 0, digest);
    }

    /// Writes output of any length, by `LaneHash::expand`. Only `reset` may follow.
    pub fn expand(&mut self, output: &mut [u8]) {
        let mut words = H::Block::zero(self.hash.token());
        for (counter, piece) in (0..).zip(output.chunks_mut(H::OUTPUT)) {
            self.hash.token().run(
                #[inline(always)]
                || {
                    let input = Absorber::resume(&self.hash, &mut self.midstate, self.len);
                    H::expand(input, counter, &mut words);
                },
            );
            store_lane(words.as_ref(), 0, piece);
        }
    }
}

impl<H: LaneHash + Clone> Clone for Hasher<H> {
    fn clone(&self) -> Self {
        Self { hash: self.hash.clone(), midstate: self.midstate, len: self.len }
    }
}

impl<H: LaneHash> Drop for Hasher<H> {
    fn drop(&mut self) {
        self.midstate = Midstate::blank(&self.hash);
        zeroize::optimization_barrier(&self.midstate);
    }
}

/// Defines a type with the `digest` traits over a one-lane kernel, which `$new` makes from a `Cpu`.
#[doc(hidden)]
#[macro_export]
macro_rules! digest_type {
    (
        $(#[$doc:meta])*
        $name:ident $(<$param:ident: $bound:path>)? ($kernel:ty = $new:expr),
        output: $output:ident, block: $block:ident
    ) => {
        $(#[$doc])*
        pub struct $name$(<$param: $bound>)?($crate::Hasher<$kernel>);

        const _: () = {
            use $crate::digest::{self, consts};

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
                type OutputSize = consts::$output;
            }

            impl$(<$param: $bound>)? digest::common::BlockSizeUser for $name$(<$param>)? {
                type BlockSize = consts::$block;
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
#[doc(hidden)]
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

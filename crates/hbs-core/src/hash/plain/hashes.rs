//! A hash of one input, from a kernel or from the traits of `digest`.

use digest::common::BlockSizeUser;
use digest::typenum::Unsigned;
use digest::{Digest, ExtendableOutput, XofReader};
use hbs_lanes::{Hasher, LaneHash, OneLane, Secrecy, unroll};

use crate::error::Error;
use crate::hash::messages::MessageHash;
use crate::message::source::Message;

/// Room for an address and two values, and mostly for their padding too.
#[repr(align(4))]
pub(super) struct ShortInput<const N: usize>([[u8; N]; 4]);

impl<const N: usize> ShortInput<N> {
    pub const ZEROS: Self = Self([[0; N]; 4]);

    #[inline(always)]
    pub fn put(&mut self, at: usize, bytes: &[u8]) {
        self.bytes()[at..][..bytes.len()].copy_from_slice(bytes);
    }

    /// `put` by words. At an odd offset, `memcpy` would take a tenth of the time of a hash.
    #[inline(always)]
    pub fn put_value(&mut self, at: usize, value: &[u8; N]) {
        unroll!(i in 16 => {
            if let Some(word) = value.as_chunks::<4>().0.get(i) {
                self.put(at + 4 * i, word);
            }
        });
    }

    /// Adds one to the byte at `at`.
    #[inline(always)]
    pub fn count_up(&mut self, at: usize) {
        self.bytes()[at] = self.bytes()[at].wrapping_add(1);
    }

    #[inline(always)]
    pub fn bytes(&mut self) -> &mut [u8] {
        self.0.as_flattened_mut()
    }
}

/// What the plain constructions ask of a hash function.
pub trait PlainHash: Clone + 'static {
    /// The bytes of a block.
    const BLOCK: usize;

    /// An empty input. Only a hash that is keyed with the public seed reads `pk_seed`.
    fn new(pk_seed: &[u8], secrecy: Secrecy) -> Self;
    /// Starts again.
    fn reset(&mut self);
    /// Appends to the input.
    fn update(&mut self, bytes: &[u8]);
    /// The start of the digest. Only `reset` may follow.
    fn finish<const N: usize>(&mut self) -> [u8; N];
    /// An endless output: that of a sponge, or else MGF1.
    fn expand(self) -> impl Iterator<Item = u8>;

    /// Writes the digest of the `before` bytes of `prefix`, or else of none, and the first `len` of
    /// `input`. The rest of `input` is zeros, or what a call with the same lengths left there.
    #[inline(always)]
    fn hash_short<const N: usize>(
        prefix: Option<(&Self, usize)>,
        input: &mut [u8],
        len: usize,
        digest: &mut [u8; N],
    ) {
        hash_long_way(prefix.map(|(hash, _)| hash), &input[..len], digest);
    }
}

#[inline(never)]
fn hash_long_way<P: PlainHash, const N: usize>(
    prefix: Option<&P>,
    input: &[u8],
    digest: &mut [u8; N],
) {
    let mut hash = prefix.cloned().unwrap_or_else(|| P::new(&[], Secrecy::Secret));
    hash.update(input);
    *digest = hash.finish();
}

/// The one-lane kernel of the hash `F`.
pub struct ByKernel<F: OneLane>(Hasher<F::Kernel>);

impl<F: OneLane> Clone for ByKernel<F> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<F: OneLane> PlainHash for ByKernel<F> {
    const BLOCK: usize = F::Kernel::BLOCK;

    #[inline(never)]
    fn new(pk_seed: &[u8], secrecy: Secrecy) -> Self {
        Self(Hasher::new(F::kernel(pk_seed, secrecy)))
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    #[inline(always)]
    fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    #[inline(always)]
    fn finish<const N: usize>(&mut self) -> [u8; N] {
        let mut digest = [0; N];
        self.0.finish(&mut digest);
        digest
    }

    fn expand(self) -> impl Iterator<Item = u8> {
        self.0.expand()
    }

    #[inline(always)]
    fn hash_short<const N: usize>(
        prefix: Option<(&Self, usize)>,
        input: &mut [u8],
        len: usize,
        digest: &mut [u8; N],
    ) {
        let is_done = match prefix {
            Some((hash, before)) => hash.0.finish_in_place(before, input, len, digest),
            None => {
                let kernel = F::kernel(&[], Secrecy::Secret);
                kernel.finish_in_place(&mut kernel.initial(), 0, input, len, digest)
            }
        };
        if !is_done {
            hash_long_way(prefix.map(|(hash, _)| hash), &input[..len], digest);
        }
    }
}

impl<F: OneLane> MessageHash for ByKernel<F> {
    const OUTPUT: usize = F::Kernel::OUTPUT;

    #[inline(never)]
    fn hash(prefix: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        let mut hash = Self::new(&[], Secrecy::Public);
        prefix.iter().for_each(|part| hash.update(part));
        message.feed(&mut |piece| hash.update(piece))?;
        hash.0.finish(out);
        Ok(())
    }
}

/// The hash of a public message. A host takes `D`, whose kernels are made for long messages. A
/// microcontroller takes the kernel of `F`, which it has anyway.
pub type ForMessages<D, F> = <(D, F) as ByTarget>::Hash;

pub trait ByTarget {
    type Hash;
}

impl<D, F: OneLane> ByTarget for (D, F) {
    #[cfg(all(target_os = "none", target_pointer_width = "32"))]
    type Hash = ByKernel<F>;
    #[cfg(not(all(target_os = "none", target_pointer_width = "32")))]
    type Hash = D;
}

/// A hash with the traits of `digest` and a block.
pub trait BlockHash: Digest + BlockSizeUser + Clone + 'static {}

impl<D: Digest + BlockSizeUser + Clone + 'static> BlockHash for D {}

#[derive(Clone)]
pub struct ByDigest<D>(D);

impl<D: BlockHash> PlainHash for ByDigest<D> {
    const BLOCK: usize = D::BlockSize::USIZE;

    fn new(_: &[u8], _: Secrecy) -> Self {
        Self(D::new())
    }

    fn reset(&mut self) {
        self.0 = D::new();
    }

    fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish<const N: usize>(&mut self) -> [u8; N] {
        const { assert!(D::OutputSize::USIZE >= N, "hash too short") };
        let digest = self.0.clone().finalize();
        core::array::from_fn(|i| digest[i])
    }

    fn expand(self) -> impl Iterator<Item = u8> {
        (0u32..)
            .flat_map(move |counter| self.0.clone().chain_update(counter.to_be_bytes()).finalize())
    }
}

#[derive(Clone)]
pub(super) struct BySponge<X>(X);

impl<X: Default + ExtendableOutput + Clone + 'static> PlainHash for BySponge<X> {
    const BLOCK: usize = 1;

    fn new(_: &[u8], _: Secrecy) -> Self {
        Self(X::default())
    }

    fn reset(&mut self) {
        self.0 = X::default();
    }

    fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish<const N: usize>(&mut self) -> [u8; N] {
        let mut digest = [0; N];
        self.0.clone().finalize_xof_into(&mut digest);
        digest
    }

    fn expand(self) -> impl Iterator<Item = u8> {
        let (mut reader, mut bytes) = (self.0.finalize_xof(), [0; 8]);
        let eight = move || (reader.read(&mut bytes), bytes).1;
        core::iter::repeat_with(eight).flatten()
    }
}

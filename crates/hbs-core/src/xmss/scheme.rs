//! XMSS on plain bytes, compiled once for all sets: its sizes, its message hash, and verification.

use crate::address::{Kind, Site};
use crate::engine::Engine;
use crate::hypertree::Hypertree;
use crate::layers::xmss::{Domain, prefix_bytes};
use crate::scratch::with_scratch;
use crate::tweakable::{Layer, TweakableHash};
use crate::verify::{Claim, MAX_DIGEST, Verify};
use crate::{Compute, Error, Message, Options};

/// The hash of an XMSS set, for the two calls that are made once per signature.
pub trait XmssHash: 'static {
    /// The hash of `key ‖ message`, for H_msg.
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error>;

    /// The hash of an input whose first bytes settle its length, for PRF.
    fn hash_fixed(input: &[&[u8]], out: &mut [u8]) {
        Self::hash_message(input, &mut &[0; 0], out).expect("bytes in memory can be read");
    }
}

type HashMessage = fn(&[&[u8]], &mut dyn Message, &mut [u8]) -> Result<(), Error>;

/// A parameter set as a value. A public key is `root ‖ PUB_SEED`.
pub struct Scheme {
    pub(super) hypertree: Hypertree,
    pub(super) index_bytes: usize,
    pub(super) layer: Layer,
    oid: u32,
    hash_message: HashMessage,
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    hash_fixed: fn(&[&[u8]], &mut [u8]),
}

impl Scheme {
    pub(super) const fn new<H: XmssHash + TweakableHash<N>, const N: usize>(
        height: usize,
        layers: usize,
        index_bytes: usize,
        oid: u32,
    ) -> Self {
        assert!(height <= 63 && height.is_multiple_of(layers), "D divides a HEIGHT of at most 63");
        let hypertree = Hypertree::new(N, 4, height / layers, layers);
        let (hash_message, hash_fixed) = (H::hash_message, H::hash_fixed);
        Self { hypertree, index_bytes, layer: H::run, oid, hash_message, hash_fixed }
    }

    /// The bytes of a hash value.
    pub const fn n(&self) -> usize {
        self.hypertree.n
    }

    /// The number of layers.
    pub const fn layers(&self) -> usize {
        self.hypertree.layers
    }

    /// The number that starts a public key of RFC 8391.
    pub const fn oid(&self) -> u32 {
        self.oid
    }

    /// How many signatures a key makes.
    pub const fn capacity(&self) -> u64 {
        1 << (self.hypertree.height as usize * self.layers())
    }

    /// The leaves of one tree.
    pub const fn tree_leaves(&self) -> u64 {
        1 << self.hypertree.height
    }

    /// The size of a signature.
    pub const fn signature_bytes(&self) -> usize {
        self.index_bytes + self.n() + self.hypertree.bytes()
    }

    /// The one-time key of the bottom layer that `index` names.
    pub(super) fn site(&self, index: u64) -> Site {
        let height = self.hypertree.height;
        let leaf = (index & ((1 << height) - 1)) as u32;
        Site { layer: 0, tree: index >> height, leaf, kind: Kind::Chain }
    }

    /// The one-time keys that make the signature of `index`, from the bottom layer up.
    #[cfg(feature = "alloc")]
    pub(super) fn sites(&self, index: u64) -> impl Iterator<Item = Site> {
        let above = |site: &Site| Some(self.hypertree.above(*site));
        core::iter::successors(Some(self.site(index.min(self.capacity() - 1))), above)
            .take(self.layers())
    }

    /// r = PRF(SK_PRF, toByte(index, 32)).
    #[cfg(feature = "alloc")]
    pub(super) fn randomiser(&self, sk_prf: &[u8], index: u64, r: &mut [u8]) {
        let domain = &Domain::Prf.bytes()[64 - prefix_bytes(self.n())..];
        (self.hash_fixed)(&[domain, sk_prf, &[0; 24], &index.to_be_bytes()], r);
    }

    /// H_msg(r ‖ root ‖ toByte(index, n), message).
    pub(super) fn h_msg(
        &self,
        (r, root, index): (&[u8], &[u8], u64),
        message: &mut dyn Message,
        out: &mut [u8],
    ) -> Result<(), Error> {
        let domain = &Domain::HMsg.bytes()[64 - prefix_bytes(self.n())..];
        let key = [domain, r, root, &[0; 64][..self.n() - 8], &index.to_be_bytes()];
        (self.hash_message)(&key, message, out)
    }
}

/// RFC 8391, algorithms 14 and 17.
impl Verify for Scheme {
    fn claim<'s>(
        &self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Claim<'s>, Error> {
        let n = self.n();
        options.check(false)?;
        if signature.len() != self.signature_bytes() {
            return Err(Error::InvalidSignature);
        }
        let (index, rest) = signature.split_at(self.index_bytes);
        let index = index.iter().fold(0, |index, &byte| index << 8 | u64::from(byte));
        if index >= self.capacity() {
            return Err(Error::InvalidSignature);
        }
        let (r, signature) = rest.split_at(n);
        let mut digest = [0; MAX_DIGEST];
        self.h_msg((r, &public_key[..n], index), message, &mut digest[..n])?;
        Ok(Claim { digest, site: self.site(index), signature, valid: false })
    }

    fn decide(&self, compute: Compute, public_key: &[u8], claims: &mut [Claim<'_>]) {
        let n = self.n();
        let (root, seed) = public_key.split_at(n);
        Engine::new(self.layer, compute, seed, None).run(&mut |scheduler| {
            // A power of two lets the levels of the L-trees fill whole registers.
            for claims in claims.chunks_mut(1 << self.hypertree.batch(scheduler).ilog2()) {
                with_scratch(claims.len() * n, &mut |values| {
                    for (value, claim) in values.chunks_exact_mut(n).zip(&*claims) {
                        value.copy_from_slice(&claim.digest[..n]);
                    }
                    self.hypertree.decide(scheduler, claims, 0, values, root);
                });
            }
        });
    }
}

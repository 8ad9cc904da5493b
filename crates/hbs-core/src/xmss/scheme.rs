//! XMSS on plain bytes, compiled once for all sets: its sizes, its message hash, and verification.

use super::plain::XmssShape;
use crate::error::Error;
use crate::hash::engine::Engine;
use crate::hash::one_lane::value;
use crate::hash::scheduler::WithLanes;
use crate::hash::xmss::{XmssFunctions, XmssHash};
use crate::message::options::Options;
use crate::message::source::Message;
use crate::parts::hypertree::Hypertree;
use crate::parts::parsed::{MAX_DIGEST, Parsed, with_digests};
use crate::parts::tree::MerkleTree;
use crate::parts::verify::{OneTime, Verify};
use crate::system::compute::Compute;

/// The numbers of a set, apart from n.
pub(super) struct Numbers {
    /// The height of all the layers together.
    pub height: usize,
    pub layers: usize,
    /// The size of the index that starts a signature.
    pub index_bytes: usize,
    /// The number that starts a public key of RFC 8391.
    pub oid: u32,
}

/// The key of H_msg.
pub(super) struct HMsgKey<'a> {
    pub r: &'a [u8],
    pub root: &'a [u8],
    pub index: u64,
}

/// A parameter set as a value. A public key is `root ‖ PUB_SEED`.
#[derive(Clone, Copy)]
pub struct Scheme {
    pub(super) hypertree: Hypertree,
    pub(super) index_bytes: usize,
    pub(super) with_lanes: WithLanes,
    oid: u32,
    pub(super) h_msg: fn(HMsgKey<'_>, &mut dyn Message, &mut [u8]) -> Result<(), Error>,
    /// Writes r = PRF(SK_PRF, toByte(index, 32)).
    #[cfg(feature = "alloc")]
    pub(super) randomiser: fn(sk_prf: &[u8], index: u64, r: &mut [u8]),
}

impl Scheme {
    pub(super) const fn new<H: XmssHash<N>, const N: usize>(parameters: Numbers) -> Self {
        let Numbers { height, layers, index_bytes, oid } = parameters;
        assert!(height <= 63 && height.is_multiple_of(layers), "D divides a HEIGHT of at most 63");
        Self {
            hypertree: Hypertree::new(MerkleTree::new(N, 4, height / layers), layers),
            index_bytes,
            with_lanes: H::with_lanes,
            oid,
            h_msg: |HMsgKey { r, root, index }, message, digest| {
                digest.copy_from_slice(&H::Functions::h_msg(
                    value(r),
                    value(root),
                    index,
                    message,
                )?);
                Ok(())
            },
            #[cfg(feature = "alloc")]
            randomiser: |sk_prf, index, r| {
                let mut input = [0; 32];
                input[24..].copy_from_slice(&index.to_be_bytes());
                r.copy_from_slice(&H::Functions::prf(value(sk_prf), &input));
            },
        }
    }

    /// The bytes of a hash value.
    pub const fn n(&self) -> usize {
        self.hypertree.tree.n
    }

    /// All that the plain verifier needs, beside the construction.
    pub const fn shape(&self) -> XmssShape {
        XmssShape { hypertree: self.hypertree, index_bytes: self.index_bytes }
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
        1 << (self.hypertree.tree.height as usize * self.layers())
    }

    /// The size of a seed, `SK_SEED ‖ SK_PRF ‖ PUB_SEED`.
    pub const fn seed_bytes(&self) -> usize {
        3 * self.n()
    }

    /// The size of a public key, without the number of its set.
    pub const fn public_key_bytes(&self) -> usize {
        2 * self.n()
    }

    /// The index that starts a signature of the right length.
    pub fn index_of(&self, signature: &[u8]) -> u64 {
        signature[..self.index_bytes].iter().fold(0, |index, &byte| index << 8 | u64::from(byte))
    }

    /// Shows `visit` each one-time key that a signature uses, as its place in the key, with what it
    /// wrote. The signature has the right length.
    pub fn one_time_signatures(&self, public_key: &[u8], signature: &[u8], visit: OneTime<'_>) {
        let (xmss, mut index) = (self.hypertree.tree, self.index_of(signature));
        for (layer, part) in (0..).zip(signature[self.index_bytes + xmss.n..].chunks(xmss.bytes()))
        {
            visit(&[public_key, &[layer], &index.to_be_bytes()], &part[..xmss.wots.bytes()]);
            index >>= xmss.height;
        }
    }

    /// The size of a signature.
    pub const fn signature_bytes(&self) -> usize {
        self.index_bytes + self.n() + self.hypertree.bytes()
    }
}

impl Verify for Scheme {
    fn parse<'s>(
        &self,
        public_key: &[u8],
        message: &mut dyn Message,
        signature: &'s [u8],
        options: &Options<'_>,
    ) -> Result<Parsed<'s>, Error> {
        let n = self.n();
        options.check(false)?;
        if signature.len() != self.signature_bytes() {
            return Err(Error::InvalidSignature);
        }
        let (index, rest) = (self.index_of(signature), &signature[self.index_bytes..]);
        if index >= self.capacity() {
            return Err(Error::InvalidSignature);
        }
        let (r, rest) = rest.split_at(n);
        let mut digest = [0; MAX_DIGEST];
        (self.h_msg)(HMsgKey { r, root: &public_key[..n], index }, message, &mut digest[..n])?;
        Ok(Parsed::new(digest, self.hypertree.tree.key_pair(0, index), rest))
    }

    /// `XMSS_verify` and `XMSSMT_verify` (RFC 8391, algorithms 14 and 17), from where the message
    /// has been hashed.
    fn verify_internal(&self, compute: Compute, public_key: &[u8], signatures: &mut [Parsed<'_>]) {
        let n = self.n();
        let (root, seed) = public_key.split_at(n);
        Engine::new(self.with_lanes, compute, seed, None).run(&mut |scheduler| {
            // A power of two lets the levels of the L-trees fill whole registers.
            let width = 1 << self.hypertree.tree.max_batch(scheduler).ilog2();
            #[cfg(feature = "alloc")]
            if signatures.len() > 1 && self.layers() > 1 {
                return super::batch::verify(&self.hypertree, scheduler, width, signatures, root);
            }
            for batch in signatures.chunks_mut(width) {
                with_digests(n, batch, &mut |batch, values| {
                    self.hypertree.verify_each(scheduler, batch, values, root);
                });
            }
        });
    }
}

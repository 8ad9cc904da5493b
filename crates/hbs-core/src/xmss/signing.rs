//! What the stateful signer asks of XMSS. A secret key is `SK_SEED ‖ SK_PRF ‖ PUB_SEED ‖ root`.

use alloc::{boxed::Box, vec::Vec};

use hbs_lanes::declassify;

use super::scheme::{HMsgKey, Scheme};
use crate::error::Error;
use crate::hash::address::Site;
use crate::hash::engine::Engine;
use crate::message::source::Message;
use crate::parts::tree::MerkleTree;
use crate::stateful::scheme::{Part, Stateful};
use crate::system::compute::Compute;
use crate::system::stack::scrub_after;

struct SecretKey<'a> {
    sk_seed: &'a [u8],
    sk_prf: &'a [u8],
    pub_seed: &'a [u8],
    root: &'a [u8],
}

fn split(secret_key: &[u8]) -> SecretKey<'_> {
    let n = secret_key.len() / 4;
    let [sk_seed, sk_prf, pub_seed, root] = [0, 1, 2, 3].map(|i| &secret_key[i * n..][..n]);
    SecretKey { sk_seed, sk_prf, pub_seed, root }
}

impl Stateful for Scheme {
    fn boxed(&self) -> Box<dyn Stateful> {
        Box::new(*self)
    }

    fn layers(&self) -> usize {
        self.hypertree.layers
    }

    fn tree(&self, _: u8) -> MerkleTree {
        self.hypertree.tree
    }

    fn seed_bytes(&self) -> usize {
        Self::seed_bytes(self)
    }

    fn secret_bytes(&self) -> usize {
        2 * self.n()
    }

    fn signature_bytes(&self) -> usize {
        Self::signature_bytes(self)
    }

    /// The index and r come first, and then the layers from the bottom up.
    fn part(&self, layer: u8) -> Part {
        let xmss = self.hypertree.tree;
        let start = self.index_bytes + xmss.n + usize::from(layer) * xmss.bytes();
        let (middle, end) = (start + xmss.wots.bytes(), start + xmss.bytes());
        Part { whole: start..end, one_time: start..middle, path: middle..end }
    }

    fn public_key(&self, secret_key: &[u8]) -> Vec<u8> {
        let SecretKey { root, pub_seed, .. } = split(secret_key);
        [root, pub_seed].concat()
    }

    fn with_engine(
        &self,
        secret_key: &[u8],
        compute: Compute,
        _: Site,
        job: &mut dyn FnMut(Engine<'_>),
    ) {
        let SecretKey { sk_seed, pub_seed, .. } = split(secret_key);
        job(Engine::new(self.with_lanes, compute, pub_seed, Some(sk_seed)));
    }

    fn hash_message(
        &self,
        secret_key: &[u8],
        index: u64,
        message: &mut dyn Message,
        signature: &mut [u8],
        digest: &mut [u8],
    ) -> Result<(), Error> {
        let SecretKey { sk_prf, root, .. } = split(secret_key);
        let (idx_sig, r) = signature[..self.index_bytes + self.n()].split_at_mut(self.index_bytes);
        idx_sig.copy_from_slice(&index.to_be_bytes()[8 - self.index_bytes..]);
        scrub_after(|| (self.randomiser)(sk_prf, index, r));
        declassify(r);
        (self.h_msg)(HMsgKey { r, root, index }, message, digest)
    }

    /// A root is signed as it is.
    fn hash_root(&self, _: &[u8], _: Site, _: &mut [u8], _: &mut [u8]) {}
}

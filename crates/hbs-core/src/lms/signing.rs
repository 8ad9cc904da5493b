//! What the stateful signer asks of LMS and HSS. A secret key is `SEED ‖ I ‖ root` of the top tree.
//!
//! RFC 8554 leaves three values to the signer: the randomiser C, and SEED and I of each lower tree.
//! They are derived as the one-time keys are in its appendix A, with three numbers that no chain
//! has. So a leaf signs the same bytes whenever its signature of a lower key is made again.

use alloc::{boxed::Box, vec::Vec};

use hbs_lanes::declassify;
use zeroize::Zeroizing;

use super::family::Level;
use super::scheme::Scheme;
use super::tree::Tree;
use crate::error::Error;
use crate::hash::address::Site;
use crate::hash::engine::Engine;
use crate::hash::formats::ID_BYTES;
use crate::message::source::Message;
use crate::parts::tree::MerkleTree;
use crate::stateful::scheme::{Part, Stateful};
use crate::system::compute::Compute;
use crate::system::stack::scrub_after;

/// What is derived at a leaf, by the number that stands in the place of a chain's.
#[derive(Clone, Copy)]
#[repr(u16)]
enum Derived {
    Randomiser = 0xfffd,
    LowerSeed = 0xfffe,
    LowerId = 0xffff,
}

/// A tree with its SEED.
struct SecretTree {
    tree: Tree,
    seed: Zeroizing<[u8; 32]>,
}

impl SecretTree {
    fn seed(&self) -> &[u8] {
        &self.seed[..self.tree.family.n]
    }

    /// Writes the start of `H(I ‖ q ‖ what ‖ ff ‖ SEED)`.
    fn derive(&self, q: u32, what: Derived, out: &mut [u8]) {
        let address = [self.tree.id(), &q.to_be_bytes(), &(what as u16).to_be_bytes(), &[0xff]];
        (self.tree.family.hash)(&address, &mut self.seed(), out).expect("bytes in memory");
    }

    /// The tree of `level` whose key leaf `q` signs.
    fn under(&self, q: u32, level: Level) -> Self {
        let (family, mut seed, mut id) = (self.tree.family, Zeroizing::new([0; 32]), [0; ID_BYTES]);
        self.derive(q, Derived::LowerSeed, &mut seed[..family.n]);
        self.derive(q, Derived::LowerId, &mut id);
        declassify(&mut id);
        Self { tree: Tree::new(family, level, &id), seed }
    }

    /// Writes q, C and the two types into a signature by this tree.
    fn frame(&self, q: u32, signature: &mut [u8]) {
        let Tree { family, level, .. } = self.tree;
        let [lms_type, ots_type] = family.types.of(level);
        let (header, rest) = signature.split_at_mut(family.chains_offset());
        header[..8].copy_from_slice([q.to_be_bytes(), ots_type].as_flattened());
        self.derive(q, Derived::Randomiser, &mut header[8..]);
        declassify(header);
        rest[family.shape(level).wots.bytes()..][..4].copy_from_slice(&lms_type);
    }
}

/// The public key of one tree.
fn key_of(tree: &Tree, root: &[u8]) -> Vec<u8> {
    [tree.family.types.of(tree.level).as_flattened(), tree.id(), root].concat()
}

impl Scheme {
    /// The standard counts levels from the top, and the signer counts layers from the bottom.
    fn level(&self, layer: u8) -> usize {
        self.count - 1 - usize::from(layer)
    }

    fn top_tree(&self, secret_key: &[u8]) -> Tree {
        Tree::new(self.family, self.levels()[0], &secret_key[self.family.n..][..ID_BYTES])
    }

    /// The tree of `site`. Its number is the leaves of the levels above it, the top one first.
    fn secret_tree(&self, secret_key: &[u8], site: Site) -> SecretTree {
        let (n, levels) = (self.family.n, &self.levels()[..=self.level(site.layer)]);
        let mut secret = SecretTree { tree: self.top_tree(secret_key), seed: [0; 32].into() };
        secret.seed[..n].copy_from_slice(&secret_key[..n]);
        let above = &levels[..levels.len() - 1];
        let mut bits_left: u8 = above.iter().map(|level| level.height).sum();
        for (upper, &lower) in above.iter().zip(&levels[1..]) {
            bits_left -= upper.height;
            let q = site.tree >> bits_left & ((1 << upper.height) - 1);
            secret = secret.under(q as u32, lower);
        }
        secret
    }
}

/// Only a set that has a `capacity` may sign.
impl Stateful for Scheme {
    fn boxed(&self) -> Box<dyn Stateful> {
        Box::new(*self)
    }

    fn layers(&self) -> usize {
        self.count
    }

    fn tree(&self, layer: u8) -> MerkleTree {
        self.family.shape(self.levels()[self.level(layer)])
    }

    fn seed_bytes(&self) -> usize {
        Self::seed_bytes(self)
    }

    fn secret_bytes(&self) -> usize {
        self.family.n
    }

    fn signature_bytes(&self) -> usize {
        Self::signature_bytes(self)
    }

    /// An upper layer's part ends with the key that it signs.
    fn part(&self, layer: u8) -> Part {
        let (start, tree) = (self.offset(self.level(layer)), self.tree(layer));
        let chains = start + self.family.chains_offset();
        let path = chains + tree.wots.bytes() + 4;
        let end = path + tree.path_bytes();
        let key_bytes = if layer == 0 { 0 } else { self.family.key_bytes() };
        Part { whole: start..end + key_bytes, one_time: chains..path - 4, path: path..end }
    }

    fn public_key(&self, secret_key: &[u8]) -> Vec<u8> {
        let key = key_of(&self.top_tree(secret_key), &secret_key[self.seed_bytes()..]);
        [&(self.count as u32).to_be_bytes(), &key[..]].concat()
    }

    fn with_engine(
        &self,
        secret_key: &[u8],
        compute: Compute,
        site: Site,
        job: &mut dyn FnMut(Engine<'_>),
    ) {
        scrub_after(|| {
            let secret = self.secret_tree(secret_key, site);
            job(secret.tree.engine(compute, Some(secret.seed())));
        });
    }

    fn hash_message(
        &self,
        secret_key: &[u8],
        index: u64,
        message: &mut dyn Message,
        signature: &mut [u8],
        digest: &mut [u8],
    ) -> Result<(), Error> {
        signature[..4].copy_from_slice(&(self.count as u32 - 1).to_be_bytes());
        let (site, part) = (self.tree(0).key_pair(0, index), &mut signature[self.part(0).whole]);
        let tree = scrub_after(|| {
            let secret = self.secret_tree(secret_key, site);
            secret.frame(site.key_pair, part);
            secret.tree
        });
        tree.hash_message(part, message, digest)
    }

    fn hash_root(&self, secret_key: &[u8], signer: Site, value: &mut [u8], signature: &mut [u8]) {
        let part = &mut signature[self.part(signer.layer).whole];
        let (signature, key) = part.split_at_mut(part.len() - self.family.key_bytes());
        let lower = self.levels()[self.level(signer.layer - 1)];
        let tree = scrub_after(|| {
            let secret = self.secret_tree(secret_key, signer);
            secret.frame(signer.key_pair, signature);
            key.copy_from_slice(&key_of(&secret.under(signer.key_pair, lower).tree, value));
            secret.tree
        });
        tree.hash_key(signature, key, value);
    }
}

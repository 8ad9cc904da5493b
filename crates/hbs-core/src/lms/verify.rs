//! Verification of LMS and HSS (RFC 8554, algorithms 4b, 6 and 6a, and section 6.3).
//!
//! A public key tells only the number of levels and the top one. Each lower level is read from its
//! key inside the signature, and must have the same hash, as SP 800-208 demands.

use super::family::{HashFamily, Level};
use super::scheme::{MAX_LEVELS, Scheme};
use super::tree::{Tree, leaf_of};
use crate::error::Error;
use crate::hash::address::Site;
use crate::hash::scheduler::Scheduler;
use crate::message::options::Options;
use crate::message::source::Message;
use crate::parts::parsed::{MAX_DIGEST, Parsed, with_digests};
use crate::parts::verify::{OneTime, Verify};
use crate::system::compute::Compute;
use crate::system::scratch::with_scratch;

impl Scheme {
    /// A signature without the four bytes that count its upper levels. That of one tree may be bare.
    fn without_count<'s>(&self, signature: &'s [u8]) -> Option<&'s [u8]> {
        let is_bare = self.count == 1 && signature.len() + 4 == self.signature_bytes();
        if is_bare {
            Some(signature)
        } else {
            signature.strip_prefix(&(self.count as u32 - 1).to_be_bytes())
        }
    }

    /// Checks the form of a signature, and calls `visit` with each tree and its signature, from
    /// the top down.
    fn walk<'s>(
        &self,
        mut tree: Tree,
        signature: &'s [u8],
        visit: &mut dyn FnMut(Tree, &'s [u8]),
    ) -> Option<()> {
        let mut rest = self.without_count(signature)?;
        for _ in 1..self.count {
            visit(tree, tree.take_signature(&mut rest)?);
            tree = Tree::of_key(self.family, rest.split_off(..self.family.key_bytes())?)?;
        }
        visit(tree, tree.take_signature(&mut rest)?);
        rest.is_empty().then_some(())
    }

    /// The set of `family` whose form a signature has. Unlike a key, it gives every level.
    pub fn of_signature(family: &'static HashFamily, signature: &[u8]) -> Option<Self> {
        let counted = (u32::from_be_bytes(*signature.first_chunk()?) as usize).saturating_add(1);
        // A bare signature starts with its index instead, and is of one tree.
        let mut shapes =
            [counted, 1].into_iter().flat_map(|count| Level::ALL.map(|top| (count, top)));
        shapes.find_map(|(count, top)| {
            let scheme = Self::of_public_keys(family, top, count).ok()?;
            let mut levels = [top; MAX_LEVELS];
            let mut slots = levels.iter_mut();
            scheme.walk(Tree::new(family, top, &[0; 16]), signature, &mut |tree, _| {
                slots.next().into_iter().for_each(|slot| *slot = tree.level);
            })?;
            Self::new(family, &levels[..count]).ok()
        })
    }

    /// Shows `visit` each one-time key that a signature uses, as I and q, with what it wrote.
    pub fn one_time_signatures(
        &self,
        public_key: &[u8],
        signature: &[u8],
        visit: OneTime<'_>,
    ) -> Option<()> {
        self.walk(Tree::of_key(self.family, &public_key[4..])?, signature, &mut |tree, part| {
            let end = self.family.chains_offset() + self.family.shape(tree.level).wots.bytes();
            visit(&[self.family.name.as_bytes(), tree.id(), &part[..4]], &part[4..end]);
        })
    }

    /// The index that a signature claims, if it has the right form and the number fits.
    pub fn index_of(&self, signature: &[u8]) -> Option<u64> {
        // No hash is taken, so any identifier will do.
        let (top, mut index) = (Tree::new(self.family, self.levels()[0], &[0; 16]), Some(0u64));
        self.walk(top, signature, &mut |tree, signature| {
            let above = index.and_then(|index| index.checked_mul(1 << tree.level.height));
            index = above.map(|above| above + u64::from(leaf_of(signature)));
        })?;
        index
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
        options.check(false)?;
        let top = Tree::of_key(self.family, &public_key[4..]).ok_or(Error::InvalidKey)?;
        let mut bottom = (top, signature);
        let form = self.walk(top, signature, &mut |tree, signature| bottom = (tree, signature));
        form.ok_or(Error::InvalidSignature)?;
        let mut digest = [0; MAX_DIGEST];
        bottom.0.hash_message(bottom.1, message, &mut digest[..self.family.n])?;
        Ok(Parsed::new(digest, Site::default(), self.without_count(signature).unwrap_or_default()))
    }

    fn owns(&self, public_key: &[u8]) -> bool {
        public_key.starts_with(&(self.count as u32).to_be_bytes())
            && self.family.types.level_of(&public_key[4..]) == Some(self.levels()[0])
    }

    /// A signature is valid once every level has led to its root. Neighbours that have one tree go
    /// side by side.
    fn verify_internal(&self, compute: Compute, public_key: &[u8], signatures: &mut [Parsed<'_>]) {
        let key_bytes = self.family.key_bytes();
        for level in 0..self.count {
            // Below the top, what is left of a signature starts with the key of its next tree.
            let inside = if level == 0 { 0 } else { key_bytes };
            for run in signatures.chunk_by_mut(|a, b| a.rest[..inside] == b.rest[..inside]) {
                let key = if level == 0 { &public_key[4..] } else { &run[0].rest[..inside] };
                let tree = Tree::of_key(self.family, key).expect("`parse` has read it");
                let root = &key[key_bytes - self.family.n..];
                run.iter_mut().for_each(|parsed| _ = parsed.take(inside));
                tree.engine(compute, None).run(&mut |scheduler| match level + 1 < self.count {
                    true => verify_keys(&tree, scheduler, run, root),
                    false => verify_digests(&tree, scheduler, run, root),
                });
            }
        }
        signatures.iter_mut().for_each(|parsed| parsed.valid = parsed.levels == self.count);
    }
}

/// Checks the signatures by `tree` on the keys that follow them. Equal ones are checked once.
fn verify_keys(tree: &Tree, scheduler: &mut Scheduler<'_>, run: &mut [Parsed<'_>], root: &[u8]) {
    let signature_bytes = tree.family.signature_bytes(tree.level);
    let with_key = signature_bytes + tree.family.key_bytes();
    for equal in run.chunk_by_mut(|a, b| a.rest[..with_key] == b.rest[..with_key]) {
        let mut first = [Parsed { levels: 0, ..equal[0] }];
        let (signature, key) = first[0].rest[..with_key].split_at(signature_bytes);
        tree.hash_key(signature, key, &mut first[0].digest[..root.len()]);
        verify_digests(tree, scheduler, &mut first, root);
        for parsed in equal {
            parsed.take(signature_bytes);
            parsed.levels += first[0].levels;
        }
    }
}

/// Checks that the next part of each signature leads from its digest to `root`.
fn verify_digests(tree: &Tree, scheduler: &mut Scheduler<'_>, run: &mut [Parsed<'_>], root: &[u8]) {
    let shape = tree.family.shape(tree.level);
    for batch in run.chunks_mut(shape.max_batch(scheduler)) {
        for parsed in &mut *batch {
            parsed.site.key_pair = leaf_of(parsed.take(tree.family.chains_offset()));
        }
        with_digests(shape.n, batch, &mut |batch, values| {
            with_scratch(batch.len() * shape.wots.bytes(), &mut |ends| {
                shape.wots.pk_from_sigs(scheduler, batch, values, ends);
            });
            // The LMS type, which `parse` has checked, comes before the path.
            batch.iter_mut().for_each(|parsed| _ = parsed.take(4));
            shape.climb(scheduler, batch, values);
            for (parsed, value) in batch.iter_mut().zip(values.chunks_exact(shape.n)) {
                parsed.levels += usize::from(value == root);
            }
        });
    }
}

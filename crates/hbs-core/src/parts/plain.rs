//! The parts of the plain verifier, which takes one value at a time, as the standards do.
//!
//! It holds no array of values, and asks for each piece of a signature when it needs it. It is what
//! a microcontroller runs. On a host, the tests require that it agree with the lanes.

use super::fors::Fors;
use super::hypertree::Hypertree;
use super::wots::Wots;
use crate::error::Error;
use crate::hash::address::{Address, AddressType, Position, Site};
use crate::hash::tweakable::TweakableHash;

/// A signature that need not be in memory.
pub trait SignatureSource {
    /// Its length.
    fn size(&self) -> usize;
    /// Fills `buffer` from `offset` on, and says whether it could. No read passes the end.
    fn read(&mut self, offset: usize, buffer: &mut [u8]) -> bool;
}

impl SignatureSource for &[u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn read(&mut self, offset: usize, buffer: &mut [u8]) -> bool {
        let bytes = self.get(offset..).and_then(|rest| rest.get(..buffer.len()));
        bytes.map(|bytes| buffer.copy_from_slice(bytes)).is_some()
    }
}

/// A signature that a closure reads, such as from flash that is not mapped.
#[derive(Debug)]
pub struct SignaturePieces<F>(usize, F);

impl<F: FnMut(usize, &mut [u8]) -> bool> SignaturePieces<F> {
    /// The signature has `size` bytes, and `read` is [`SignatureSource::read`].
    pub fn new(size: usize, read: F) -> Self {
        Self(size, read)
    }
}

impl<F: FnMut(usize, &mut [u8]) -> bool> SignatureSource for SignaturePieces<F> {
    fn size(&self) -> usize {
        self.0
    }

    fn read(&mut self, offset: usize, buffer: &mut [u8]) -> bool {
        (self.1)(offset, buffer)
    }
}

/// A place in a signature. A failed read gives zeros and is remembered, so only the verdict looks.
pub(crate) struct Cursor<'a> {
    source: &'a mut dyn SignatureSource,
    pub at: usize,
    end: usize,
    is_unreadable: bool,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(source: &'a mut dyn SignatureSource) -> Self {
        Self { end: source.size(), source, at: 0, is_unreadable: false }
    }

    /// The bytes from here to the end.
    #[inline(always)]
    pub fn remaining(&self) -> usize {
        self.end.saturating_sub(self.at)
    }

    #[inline(never)]
    pub fn fill(&mut self, buffer: &mut [u8]) {
        if buffer.len() <= self.remaining() {
            self.is_unreadable |= !self.source.read(self.at, buffer);
        }
        self.at += buffer.len();
    }

    #[inline(always)]
    pub fn take<const K: usize>(&mut self) -> [u8; K] {
        let mut bytes = [0; K];
        self.fill(&mut bytes);
        bytes
    }

    /// Success, if all of the signature and no more was read, and it `led_to_root`.
    #[inline(always)]
    pub fn verdict(&self, led_to_root: bool) -> Result<(), Error> {
        match () {
            () if self.is_unreadable => Err(Error::SignatureUnreadable),
            () if led_to_root && self.at == self.end => Ok(()),
            () => Err(Error::InvalidSignature),
        }
    }
}

/// `wots_pkFromSig` (FIPS 205, algorithm 8; RFC 8391, algorithm 6; RFC 8554, algorithm 4b).
#[inline(always)]
pub(crate) fn wots_pk_from_sig<const N: usize>(
    hash: &impl TweakableHash<N>,
    wots: Wots,
    site: Site,
    value: &[u8; N],
    signature: &mut Cursor<'_>,
) -> [u8; N] {
    let mut checksum = 0;
    hash.t(site.with_type(AddressType::WOTS_PK).into(), wots.len(), |i, end| {
        let digit = wots.digit(value, i, &mut checksum);
        signature.fill(end);
        hash.chain(
            Address { site, position: Position::chain(i, digit) },
            end,
            wots.steps() as u8 - digit,
        );
    })
}

/// Replaces `node`, which is leaf `index`, by the root that a path of `height` siblings leads to.
pub(crate) fn climb<const N: usize>(
    hash: &impl TweakableHash<N>,
    site: &Site,
    height: u32,
    mut index: u32,
    node: &mut [u8; N],
    signature: &mut Cursor<'_>,
) {
    let mut children = [[0; N]; 2];
    for z in 0..height {
        children[index as usize % 2] = *node;
        signature.fill(&mut children[1 - index as usize % 2]);
        index /= 2;
        *node = hash.h(Address { site: *site, position: Position::node(z + 1, index) }, &children);
    }
}

/// `fors_pkFromSig` (FIPS 205, algorithm 17).
#[inline(always)]
pub(crate) fn fors_pk_from_sig<const N: usize>(
    hash: &impl TweakableHash<N>,
    fors: &Fors,
    site: Site,
    md: &[u8],
    signature: &mut Cursor<'_>,
) -> [u8; N] {
    let site = site.with_type(AddressType::FORS_TREE);
    hash.t(site.with_type(AddressType::FORS_ROOTS).into(), fors.k, |tree, node| {
        let index = fors.leaf(md, tree);
        signature.fill(node);
        hash.chain(Address { site, position: Position::leaf(index) }, node, 1);
        climb(hash, &site, fors.a as u32, index, node, signature);
    })
}

/// `ht_verify` (FIPS 205, algorithm 13) up to its comparison: `xmss_pkFromSig` (algorithm 11; RFC
/// 8391, algorithm 13) in each layer. It replaces the signed `node` by the root.
#[inline(always)]
pub(crate) fn climb_hypertree<const N: usize>(
    hash: &impl TweakableHash<N>,
    hypertree: &Hypertree,
    mut site: Site,
    node: &mut [u8; N],
    signature: &mut Cursor<'_>,
) {
    for _ in 0..hypertree.layers {
        *node = wots_pk_from_sig(hash, hypertree.tree.wots, site, node, signature);
        let tree = &site.with_type(AddressType::TREE);
        climb(hash, tree, hypertree.tree.height, site.key_pair, node, signature);
        site = hypertree.above(site);
    }
}

//! The hashes of LMS (RFC 8554, sections 4 and 5, and appendix A), as PRF, F, H and T.
//!
//! ```text
//! PRF = H(I ‖ q ‖ chain ‖ ff ‖ SEED)
//! F   = H(I ‖ q ‖ chain ‖ step ‖ value)
//! T   = H(I ‖ r ‖ D_LEAF ‖ H(I ‖ q ‖ D_PBLC ‖ values))
//! H   = H(I ‖ r ‖ D_INTR ‖ left ‖ right)
//! ```
//!
//! q is the key pair. r numbers the nodes from 1 at the root, level by level.

use core::marker::PhantomData;

use hbs_lanes::Secrecy;

use super::hashes::{PlainHash, ShortInput};
use crate::hash::address::{Address, Position};
use crate::hash::formats::{D_INTR, D_LEAF, D_PBLC, ID_BYTES};
use crate::hash::tweakable::TweakableHash;

/// LMS over the hash `P`. Its public seed is I, the height of the tree in a byte, and zeros.
pub struct PlainLms<P> {
    id: [u8; ID_BYTES],
    leaves: u32,
    hash: PhantomData<P>,
}

impl<P> core::fmt::Debug for PlainLms<P> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("PlainLms").field("id", &self.id).finish_non_exhaustive()
    }
}

impl<P: PlainHash> PlainLms<P> {
    /// Starts an input with I, a number and a domain.
    #[inline(never)]
    fn start(&self, hash: &mut P, number: u32, domain: u8) {
        let [a, b, c, d] = number.to_be_bytes();
        hash.update(&self.id);
        hash.update(&[a, b, c, d, domain, domain]);
    }

    /// The hash of a node.
    #[inline(never)]
    fn node<const N: usize>(&self, r: u32, domain: u8, below: &[u8]) -> [u8; N] {
        let mut hash = P::new(&[], Secrecy::Secret);
        self.start(&mut hash, r, domain);
        hash.update(below);
        hash.finish()
    }
}

impl<P: PlainHash, const N: usize> TweakableHash<N> for PlainLms<P> {
    #[inline(always)]
    fn new(pk_seed: &[u8; N]) -> Self {
        let id = *pk_seed.first_chunk().expect("N is 24 or 32");
        Self { id, leaves: 1 << pk_seed[ID_BYTES], hash: PhantomData }
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        self.f(address.at(Position::chain(address.position.chain_number() as usize, 0xff)), sk_seed)
    }

    fn f(&self, address: Address, value: &[u8; N]) -> [u8; N] {
        let mut value = *value;
        self.chain(address, &mut value, 1);
        value
    }

    #[inline(always)]
    fn h(&self, Address { position, .. }: Address, children: &[[u8; N]; 2]) -> [u8; N] {
        self.node(
            (self.leaves >> position.height()) + position.index(),
            D_INTR,
            children.as_flattened(),
        )
    }

    #[inline(always)]
    fn t(
        &self,
        address: Address,
        count: usize,
        mut value: impl FnMut(usize, &mut [u8; N]),
    ) -> [u8; N] {
        let (mut hash, mut end) = (P::new(&[], Secrecy::Secret), [0; N]);
        self.start(&mut hash, address.site.key_pair, D_PBLC);
        for i in 0..count {
            value(i, &mut end);
            hash.update(&end);
        }
        self.node(self.leaves + address.site.key_pair, D_LEAF, &hash.finish::<N>())
    }

    /// The input is made once, and only its step and its value change.
    fn chain(&self, Address { site, position }: Address, value: &mut [u8; N], steps: u8) {
        const STEP: usize = ID_BYTES + 6;
        let mut input = ShortInput::<N>::ZEROS;
        input.put(0, &self.id);
        input.put(ID_BYTES, &site.key_pair.to_be_bytes());
        input.put(STEP - 2, &(position.chain_number() << 16 | position.step() << 8).to_be_bytes());
        for _ in 0..steps {
            input.put_value(STEP + 1, value);
            P::hash_short(None, input.bytes(), STEP + 1 + N, value);
            input.count_up(STEP);
        }
    }
}

//! The construction of RFC 8391, section 5.1.

use core::marker::PhantomData;

use digest::Digest;
use digest::typenum::Unsigned;

use super::adapter::{self, Functions};
use crate::address::{Kind, Position, Site};
use crate::layers::messages;
use crate::layers::xmss::{Domain, prefix_bytes};
use crate::tweakable::{Job, Key, TweakableHash};
use crate::xmss::scheme::XmssHash;
use crate::{Error, Message};

/// XMSS with the first `N` bytes of `D` as its hash. `digest::XofFixedWrapper` makes a `D` of an
/// XOF.
#[derive(Debug)]
pub struct Keyed<D>(PhantomData<D>);

impl<D: Digest + 'static, const N: usize> TweakableHash<N> for Keyed<D> {
    fn run(key: &Key<'_>, job: Job<'_>) {
        const { assert!(D::OutputSize::USIZE >= N, "hash too short") };
        adapter::run::<Seeded<Self, N>, N>(key, job);
    }
}

impl<D: Digest + 'static> XmssHash for Keyed<D> {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<D>(key, message, out)
    }
}

/// F, H and PRF_keygen over `H::hash_fixed`.
pub struct Seeded<H, const N: usize>([u8; N], PhantomData<H>);

impl<H: XmssHash, const N: usize> Seeded<H, N> {
    fn keyed(domain: Domain, key: &[u8], [x, y]: [&[u8]; 2], out: &mut [u8]) {
        H::hash_fixed(&[&domain.bytes()[64 - prefix_bytes(N)..], key, x, y], out);
    }

    fn address(site: Site, Position(major, minor): Position, selector: u32) -> [u8; 32] {
        let major = if site.kind == Kind::Chain { major } else { major - 1 };
        let (high, low) = ((site.tree >> 32) as u32, site.tree as u32);
        let words =
            [site.layer.into(), high, low, site.kind as u32, site.leaf, major, minor, selector];
        core::array::from_fn(|i| words[i / 4].to_be_bytes()[i % 4])
    }
}

impl<H: XmssHash, const N: usize> Functions for Seeded<H, N> {
    const L_TREE: bool = true;

    fn new(seed: &[u8]) -> Self {
        Self(core::array::from_fn(|i| seed[i]), PhantomData)
    }

    fn prf(&self, secret_seed: &[u8], site: Site, position: Position, out: &mut [u8]) {
        let address = Self::address(site, position, 0);
        Self::keyed(Domain::PrfKeygen, secret_seed, [&self.0, &address], out);
    }

    fn t(&self, site: Site, position: Position, values: &mut [u8], out: &mut [u8]) {
        let prf = |selector| {
            let mut pad = [0; N];
            let address = Self::address(site, position, selector);
            Self::keyed(Domain::Prf, &self.0, [&address, &[]], &mut pad);
            pad
        };
        for (selector, value) in (1..).zip(values.chunks_exact_mut(N)) {
            value.iter_mut().zip(prf(selector)).for_each(|(byte, mask)| *byte ^= mask);
        }
        let domain = if values.len() == N { Domain::F } else { Domain::H };
        Self::keyed(domain, &prf(0), [values, &[]], out);
    }
}

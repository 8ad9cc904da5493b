//! The keys and masks that XMSS puts around a user's functions.

use core::marker::PhantomData;

use crate::address::{Position, Site};
use crate::one_lane::{self, Compress, Functions, value};
use crate::tweakable::{Job, Key, TweakableHash};
use crate::xmss::hash::{XmssFunctions, XmssHash};

/// The construction that the [`XmssFunctions`] `F` make, to be the first parameter of
/// [`Xmss`](crate::xmss::Xmss) or [`XmssMt`](crate::xmss::XmssMt).
#[derive(Debug)]
pub struct ForXmss<F>(PhantomData<F>);

impl<F: XmssFunctions<N>, const N: usize> TweakableHash<N> for ForXmss<F> {
    fn run(key: &Key<'_>, job: Job<'_>) {
        let seeded = Seeded::<F, N> { pub_seed: value(key.public_seed), functions: PhantomData };
        one_lane::run(&seeded, key, job);
    }
}

impl<F: XmssFunctions<N>, const N: usize> XmssHash<N> for ForXmss<F> {
    type Functions = F;
}

/// An address of RFC 8391, section 2.5.
fn address(site: Site, position: Position, key_and_mask: u8) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes[..20].copy_from_slice(&site.to_xmss_bytes()[..20]);
    bytes[20..28].copy_from_slice(&position.to_bytes());
    bytes[31] = key_and_mask;
    bytes
}

struct Seeded<'a, F, const N: usize> {
    pub_seed: &'a [u8; N],
    functions: PhantomData<F>,
}

impl<F: XmssFunctions<N>, const N: usize> Seeded<'_, F, N> {
    /// Masks `values`, and returns the key of the call at this address.
    fn key_and_mask(&self, site: Site, position: Position, values: &mut [[u8; N]]) -> [u8; N] {
        let prf = |key_and_mask| F::prf(self.pub_seed, &address(site, position, key_and_mask));
        for (number, value) in (1..).zip(values) {
            value.iter_mut().zip(prf(number)).for_each(|(byte, mask)| *byte ^= mask);
        }
        prf(0)
    }
}

impl<F: XmssFunctions<N>, const N: usize> Functions<N> for Seeded<'_, F, N> {
    const T: Option<Compress<Self, N>> = None;

    fn prf(&self, site: Site, position: Position, secret_seed: &[u8; N]) -> [u8; N] {
        F::prf_keygen(secret_seed, self.pub_seed, &address(site, position, 0))
    }

    fn f(&self, site: Site, position: Position, mut value: [u8; N]) -> [u8; N] {
        let key = self.key_and_mask(site, position, core::slice::from_mut(&mut value));
        F::f(&key, &value)
    }

    fn h(&self, site: Site, position: Position, mut children: [[u8; N]; 2]) -> [u8; N] {
        let key = self.key_and_mask(site, position.by_children(), &mut children);
        F::h(&key, &children)
    }
}

//! The keys and masks that XMSS puts around a user's functions.

use core::marker::PhantomData;

use super::xmss::ltree;
use crate::hash::address::Address;
use crate::hash::one_lane::value;
use crate::hash::tweakable::TweakableHash;
use crate::hash::xmss::{XmssFunctions, XmssHash};

/// The construction that the [`XmssFunctions`] `F` make, to be the first parameter of
/// [`Xmss`](crate::xmss::Xmss) or [`XmssMt`](crate::xmss::XmssMt).
#[derive(Debug)]
pub struct ForXmss<F>([u8; 64], PhantomData<F>);

impl<F> ForXmss<F> {
    /// Masks `values`, and returns the key of the call at this address.
    fn key_and_mask<const N: usize>(&self, address: Address, values: &mut [[u8; N]]) -> [u8; N]
    where
        F: XmssFunctions<N>,
    {
        let prf = |key_and_mask| F::prf(value(&self.0[..N]), &address.to_xmss_bytes(key_and_mask));
        for (number, value) in (1..).zip(values) {
            value.iter_mut().zip(prf(number)).for_each(|(byte, mask)| *byte ^= mask);
        }
        prf(0)
    }
}

impl<F: XmssFunctions<N>, const N: usize> TweakableHash<N> for ForXmss<F> {
    fn new(pk_seed: &[u8; N]) -> Self {
        let mut seed = [0; 64];
        seed[..N].copy_from_slice(pk_seed);
        Self(seed, PhantomData)
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        F::prf_keygen(sk_seed, value(&self.0[..N]), &address.of_use().to_xmss_bytes(0))
    }

    fn f(&self, address: Address, value: &[u8; N]) -> [u8; N] {
        let mut value = *value;
        let key = self.key_and_mask(address, core::slice::from_mut(&mut value));
        F::f(&key, &value)
    }

    fn h(&self, address: Address, children: &[[u8; N]; 2]) -> [u8; N] {
        let mut children = *children;
        let key = self.key_and_mask(address.at(address.position.by_children()), &mut children);
        F::h(&key, &children)
    }

    fn t(&self, address: Address, count: usize, value: impl FnMut(usize, &mut [u8; N])) -> [u8; N] {
        ltree(self, address, count, value)
    }
}

impl<F: XmssFunctions<N>, const N: usize> XmssHash<N> for ForXmss<F> {
    type Functions = F;
}

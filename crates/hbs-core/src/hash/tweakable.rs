//! The trait that every scheme here is written over.

use super::address::Address;
use super::one_lane;
use super::scheduler::{Job, Seeds};

/// The functions PRF, F, H and T of FIPS 205, section 4.1, on values of `N` bytes.
///
/// They are hashes of the public seed, an [`Address`] and some values. The address is the *tweak*:
/// no two calls under one key share it. A type that says how to make them of a hash function is a
/// *construction*. XMSS and LMS have the same four under other names.
///
/// Only `new`, `prf` and `t` must be written. All but `new` see secrets, and should take constant
/// time. The stack that they use is zeroed after them, as far as a named set would use it. Whether
/// a construction is secure is yours to argue.
///
/// This writes out FIPS 205, section 11.1, and so gets SLH-DSA-SHAKE:
///
/// ```
#[doc = include_str!("../../examples/own_construction.rs")]
/// ```
pub trait TweakableHash<const N: usize>: Sized + 'static {
    /// Keys the functions with PK.seed. This is the place for work that all their calls share.
    fn new(pk_seed: &[u8; N]) -> Self;

    /// `new` for a caller that hashes no secret, so that tables may be looked up by the input.
    fn for_verifier(pk_seed: &[u8; N]) -> Self {
        Self::new(pk_seed)
    }

    /// PRF, which makes a secret of WOTS+ or FORS.
    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N];

    /// F, which takes a step along a WOTS+ chain, or makes a leaf of FORS. By default it is T.
    fn f(&self, address: Address, value: &[u8; N]) -> [u8; N] {
        self.t(address, 1, |_, input| *input = *value)
    }

    /// H, which makes a node from its children, the left one first. By default it is T.
    fn h(&self, address: Address, children: &[[u8; N]; 2]) -> [u8; N] {
        self.t(address, 2, |i, input| *input = children[i % 2])
    }

    /// T, which compresses the `count` chain ends of WOTS+ or roots of FORS.
    ///
    /// Call `value` once for each number below `count`, in order, and it writes that value. A verifier
    /// makes each only then, by other calls of `self`, and so holds no array of them.
    fn t(&self, address: Address, count: usize, value: impl FnMut(usize, &mut [u8; N])) -> [u8; N];

    /// `chain` (FIPS 205, algorithm 5) applies F `steps` times, from the step in `address` on.
    fn chain(&self, mut address: Address, value: &mut [u8; N], steps: u8) {
        for _ in 0..steps {
            *value = self.f(address, value);
            address.position = address.position.next_step();
        }
    }

    /// Runs `job` with a [`Scheduler`](crate::hazmat::Scheduler) over these functions.
    ///
    /// By default that hashes one value at a time, by the methods above. The named constructions and
    /// those of [`simd`](crate::simd) set up vector kernels instead. The state of a kernel has a type
    /// and a size that depend on the processor, and no allocator may be there to hold it. That is why
    /// this calls the scheme back, and does not return the scheduler.
    fn with_lanes(seeds: &Seeds<'_>, job: Job<'_>) {
        one_lane::run::<Self, N>(seeds, job);
    }
}

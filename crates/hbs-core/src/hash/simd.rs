//! The constructions of the standards, over any hash that has kernels.

use digest::Digest;
use digest::common::BlockSizeUser;
use digest::typenum::Unsigned;
use hbs_lanes::{Family, OneLane};

use super::formats;
use super::lanes::{self, Kernels};
use super::messages::{self, HmacAndMgf1};
use super::plain::{ByKernel, PlainSphincs, PlainXmss};
use super::scheduler::{Job, Seeds};
use super::sphincs::SphincsHash;
use super::tweakable::TweakableHash;
use super::xmss::{KeyedHash, Rfc8391, XmssHash};
use crate::error::Error;
use crate::forward_to_plain;
use crate::message::source::Message;

/// A hash with kernels for many messages and the traits of `digest` for one, as
/// [`Iterated`](hbs_lanes::Iterated) is.
pub trait SimdHash: Family + OneLane + Digest + BlockSizeUser + Default {}

impl<H: Family + OneLane + Digest + BlockSizeUser + Default> SimdHash for H {}

fn kernels<H: SimdHash, const N: usize>() -> Kernels<H, H> {
    const { assert!(H::OutputSize::USIZE >= N, "hash too short") };
    Kernels { values: H::default(), nodes: H::default() }
}

/// [`plain::Block`](crate::plain::Block) of the one hash `H`, in lanes.
pub struct Block<H: SimdHash, const ROBUST: bool = false>(
    PlainSphincs<formats::Block, ByKernel<H>, ROBUST, 64>,
);

impl<H: SimdHash, const N: usize, const ROBUST: bool> TweakableHash<N> for Block<H, ROBUST> {
    forward_to_plain!(N);

    fn with_lanes(seeds: &Seeds<'_>, job: Job<'_>) {
        lanes::sphincs::run::<formats::Block, N>(&kernels::<H, N>(), ROBUST, seeds, job);
    }
}

impl<H: SimdHash, const N: usize, const ROBUST: bool> SphincsHash<N> for Block<H, ROBUST> {
    type Messages = HmacAndMgf1<H>;
}

/// [`plain::Keyed`](crate::plain::Keyed) of the hash `H`, in lanes.
pub struct Keyed<H: SimdHash>(PlainXmss<ByKernel<H>, 64, 1>);

impl<H: SimdHash> KeyedHash for Keyed<H> {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<H>(key, message, out)
    }
}

impl<H: SimdHash, const N: usize> TweakableHash<N> for Keyed<H> {
    forward_to_plain!(N);

    fn with_lanes(seeds: &Seeds<'_>, job: Job<'_>) {
        lanes::xmss::run::<N>(&kernels::<H, N>(), seeds, job);
    }
}

impl<H: SimdHash, const N: usize> XmssHash<N> for Keyed<H> {
    type Functions = Rfc8391<Self>;
}

//! The two constructions of FIPS 205, section 11.

use core::marker::PhantomData;

use digest::common::BlockSizeUser;
use digest::typenum::Unsigned;
use digest::{Digest, ExtendableOutput, XofReader};

use super::adapter::{self, Functions};
use crate::address::{Position, Site};
use crate::layers::formats::{self, Format};
use crate::layers::messages::{self, Rebind};
use crate::sphincs::scheme::{Dialect, MessageHash, SphincsHash};
use crate::tweakable::{Job, Key, TweakableHash};

/// SLH-DSA-SHAKE with `X` in the place of SHAKE256. `ROBUST` adds the masks of SPHINCS+ 3.1.
#[derive(Debug)]
pub struct Xof<X, const ROBUST: bool = false>(PhantomData<X>);

impl<X, const N: usize, const ROBUST: bool> TweakableHash<N> for Xof<X, ROBUST>
where
    X: Default + ExtendableOutput + Clone + 'static,
{
    fn run(key: &Key<'_>, job: Job<'_>) {
        adapter::run::<SeededXof<X, ROBUST>, N>(key, job);
    }
}

impl<X, const N: usize, const ROBUST: bool> SphincsHash<N> for Xof<X, ROBUST>
where
    X: Default + ExtendableOutput + Clone + 'static,
{
    const DIALECT: Dialect = Dialect::Fips205;
    const PRF_MSG: MessageHash<3> =
        |inputs, message, r| messages::xof::<X>(&inputs[..2], message, r);
    const H_MSG: MessageHash<2> = |inputs, message, out| messages::xof::<X>(&inputs, message, out);
}

struct SeededXof<X, const ROBUST: bool>(X);

impl<X: ExtendableOutput + Clone, const ROBUST: bool> SeededXof<X, ROBUST> {
    fn at(&self, site: Site, position: Position) -> X {
        self.0.clone().chain(site.to_bytes()).chain(position.to_bytes())
    }
}

impl<X: Default + ExtendableOutput + Clone, const ROBUST: bool> Functions for SeededXof<X, ROBUST> {
    fn new(public_seed: &[u8]) -> Self {
        Self(X::default().chain(public_seed))
    }

    fn prf(&self, secret_seed: &[u8], site: Site, position: Position, out: &mut [u8]) {
        self.at(site.of_secrets(), position).chain(secret_seed).finalize_xof_into(out);
    }

    fn t(&self, site: Site, position: Position, values: &mut [u8], out: &mut [u8]) {
        if ROBUST {
            let mut masks = self.at(site, position).finalize_xof();
            for value in values.chunks_exact_mut(out.len()) {
                masks.read(out);
                value.iter_mut().zip(&*out).for_each(|(byte, mask)| *byte ^= mask);
            }
        }
        self.at(site, position).chain(values).finalize_xof_into(out);
    }
}

/// SLH-DSA-SHA2 with `Short` in the place of SHA-256, for PRF and F, and `Long` in the place of
/// SHA-512, for all else. `ROBUST` adds the masks of SPHINCS+ 3.1.
#[derive(Debug)]
pub struct Block<Short, Long = Short, const ROBUST: bool = false>(PhantomData<(Short, Long)>);

/// A hash that `Block` can use.
pub trait BlockHash: Digest + BlockSizeUser + Clone + 'static {}

impl<D: Digest + BlockSizeUser + Clone + 'static> BlockHash for D {}

impl<Short: BlockHash, Long: BlockHash, const N: usize, const ROBUST: bool> TweakableHash<N>
    for Block<Short, Long, ROBUST>
{
    fn run(key: &Key<'_>, job: Job<'_>) {
        const {
            assert!(
                Short::OutputSize::USIZE >= N && Long::OutputSize::USIZE >= N,
                "hash too short"
            );
        }
        adapter::run::<SeededBlock<Short, Long, N, ROBUST>, N>(key, job);
    }
}

impl<Short: BlockHash, Long: BlockHash, const N: usize, const ROBUST: bool> SphincsHash<N>
    for Block<Short, Long, ROBUST>
{
    const DIALECT: Dialect = Dialect::Fips205;
    const PRF_MSG: MessageHash<3> =
        |inputs, message, r| messages::hmac::<Long>(inputs[0], &inputs[1..2], message, r);
    const H_MSG: MessageHash<2> =
        |inputs, message, out| messages::h_msg_mgf1::<Long>(Rebind::Yes, inputs, message, out);
}

/// Each hash after the block that holds PK.seed.
struct SeededBlock<Short, Long, const N: usize, const ROBUST: bool> {
    seed: [u8; N],
    short: Short,
    long: Long,
}

impl<Short, Long, const N: usize, const ROBUST: bool> SeededBlock<Short, Long, N, ROBUST> {
    fn padded<D: BlockHash>(seed: &[u8]) -> D {
        let zeros = N.next_multiple_of(D::block_size()) - N;
        D::new_with_prefix(seed).chain_update(&digest::common::Block::<D>::default()[..zeros])
    }

    fn hash<D: BlockHash>(
        &self,
        seeded: &D,
        at: Address,
        mask: bool,
        x: &mut [u8],
        out: &mut [u8],
    ) {
        let site = &formats::Block::site(at.0)[..formats::Block::SITE];
        let position = &at.1.to_bytes();
        if mask {
            messages::mgf1::<D>(&[&self.seed, site, position], x, |byte, mask| *byte ^= mask);
        }
        let digest = seeded.clone().chain_update(site).chain_update(position).chain_update(x);
        out.copy_from_slice(&digest.finalize()[..N]);
    }
}

type Address = (Site, Position);

impl<Short: BlockHash, Long: BlockHash, const N: usize, const ROBUST: bool> Functions
    for SeededBlock<Short, Long, N, ROBUST>
{
    fn new(seed: &[u8]) -> Self {
        let (short, long) = (Self::padded(seed), Self::padded(seed));
        Self { seed: core::array::from_fn(|i| seed[i]), short, long }
    }

    fn prf(&self, secret_seed: &[u8], site: Site, position: Position, out: &mut [u8]) {
        let mut seed: [u8; N] = core::array::from_fn(|i| secret_seed[i]);
        self.hash(&self.short, (site.of_secrets(), position), false, &mut seed, out);
    }

    fn t(&self, site: Site, position: Position, values: &mut [u8], out: &mut [u8]) {
        if values.len() == N {
            self.hash(&self.short, (site, position), ROBUST, values, out);
        } else {
            self.hash(&self.long, (site, position), ROBUST, values, out);
        }
    }
}

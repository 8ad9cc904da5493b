//! The two constructions of FIPS 205, section 11.

use core::marker::PhantomData;

use digest::common::BlockSizeUser;
use digest::typenum::Unsigned;
use digest::{Digest, ExtendableOutput, XofReader};

use crate::address::{Position, Site};
use crate::constructions::messages::{self, ByXof, HmacAndMgf1};
use crate::one_lane::{self, Compress, Functions, value};
use crate::sphincs::hash::{Dialect, SphincsHash};
use crate::tweakable::{Job, Key, TweakableHash};

/// SLH-DSA-SHAKE with `X` in the place of SHAKE256. `ROBUST` adds the masks of SPHINCS+ 3.1.
#[derive(Debug)]
pub struct Xof<X, const ROBUST: bool = false>(PhantomData<X>);

impl<X, const N: usize, const ROBUST: bool> TweakableHash<N> for Xof<X, ROBUST>
where
    X: Default + ExtendableOutput + Clone + 'static,
{
    fn run(key: &Key<'_>, job: Job<'_>) {
        one_lane::run::<N>(&SeededXof::<X, ROBUST>(X::default().chain(key.public_seed)), key, job);
    }
}

impl<X, const N: usize, const ROBUST: bool> SphincsHash<N> for Xof<X, ROBUST>
where
    X: Default + ExtendableOutput + Clone + 'static,
{
    const DIALECT: Dialect = Dialect::Fips205;
    type Messages = ByXof<X>;
}

/// The XOF after PK.seed.
struct SeededXof<X, const ROBUST: bool>(X);

impl<X: ExtendableOutput + Clone, const ROBUST: bool> SeededXof<X, ROBUST> {
    fn at(&self, site: Site, position: Position) -> X {
        self.0.clone().chain(site.to_bytes()).chain(position.to_bytes())
    }

    fn hash<const N: usize>(&self, site: Site, position: Position, input: &[u8]) -> [u8; N] {
        let mut output = [0; N];
        self.at(site, position).chain(input).finalize_xof_into(&mut output);
        output
    }

    fn t<const N: usize>(&self, site: Site, position: Position, values: &mut [[u8; N]]) -> [u8; N] {
        if ROBUST {
            let (mut masks, mut mask) = (self.at(site, position).finalize_xof(), [0; N]);
            for value in &mut *values {
                masks.read(&mut mask);
                value.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
            }
        }
        self.hash(site, position, values.as_flattened())
    }
}

impl<X: ExtendableOutput + Clone, const N: usize, const ROBUST: bool> Functions<N>
    for SeededXof<X, ROBUST>
{
    const T: Option<Compress<Self, N>> =
        Some(|seeded, site, values| seeded.t(site, Position::default(), values));

    fn prf(&self, site: Site, position: Position, secret_seed: &[u8; N]) -> [u8; N] {
        self.hash(site.of_secrets(), position, secret_seed)
    }

    fn f(&self, site: Site, position: Position, value: [u8; N]) -> [u8; N] {
        self.t(site, position, &mut [value])
    }

    fn h(&self, site: Site, position: Position, mut children: [[u8; N]; 2]) -> [u8; N] {
        self.t(site, position, &mut children)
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
        let seed = value(key.public_seed);
        let functions = BothHashes::<Short, Long, N, ROBUST> {
            short: SeededBlock::new(seed),
            long: SeededBlock::new(seed),
        };
        one_lane::run(&functions, key, job);
    }
}

impl<Short: BlockHash, Long: BlockHash, const N: usize, const ROBUST: bool> SphincsHash<N>
    for Block<Short, Long, ROBUST>
{
    const DIALECT: Dialect = Dialect::Fips205;
    type Messages = HmacAndMgf1<Long>;
}

/// A hash after the block that holds PK.seed.
struct SeededBlock<D, const N: usize> {
    seed: [u8; N],
    state: D,
}

impl<D: BlockHash, const N: usize> SeededBlock<D, N> {
    fn new(seed: &[u8; N]) -> Self {
        let zeros =
            &digest::common::Block::<D>::default()[..N.next_multiple_of(D::block_size()) - N];
        Self { seed: *seed, state: D::new_with_prefix(seed).chain_update(zeros) }
    }

    fn t(&self, site: Site, position: Position, masked: bool, values: &mut [[u8; N]]) -> [u8; N] {
        let (site, position) = (&site.to_compressed_bytes()[..14], &position.to_bytes());
        let input = values.as_flattened_mut();
        if masked {
            messages::mgf1::<D>(&[&self.seed, site, position], input, |byte, mask| *byte ^= mask);
        }
        let hash = self.state.clone().chain_update(site).chain_update(position);
        *value(&hash.chain_update(input).finalize()[..N])
    }
}

struct BothHashes<Short, Long, const N: usize, const ROBUST: bool> {
    short: SeededBlock<Short, N>,
    long: SeededBlock<Long, N>,
}

impl<Short: BlockHash, Long: BlockHash, const N: usize, const ROBUST: bool> Functions<N>
    for BothHashes<Short, Long, N, ROBUST>
{
    const T: Option<Compress<Self, N>> =
        Some(|both, site, values| both.long.t(site, Position::default(), ROBUST, values));

    fn prf(&self, site: Site, position: Position, secret_seed: &[u8; N]) -> [u8; N] {
        self.short.t(site.of_secrets(), position, false, &mut [*secret_seed])
    }

    fn f(&self, site: Site, position: Position, value: [u8; N]) -> [u8; N] {
        self.short.t(site, position, ROBUST, &mut [value])
    }

    fn h(&self, site: Site, position: Position, mut children: [[u8; N]; 2]) -> [u8; N] {
        self.long.t(site, position, ROBUST, &mut children)
    }
}

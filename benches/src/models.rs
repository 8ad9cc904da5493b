//! Models of the SPHINCS+ hash layers that `hbs_core::plain` does not have, written as their
//! definitions read. The tests compare the fast layers with them, and the benchmarks time them.

use std::marker::PhantomData;

use digest::{Digest, common::BlockSizeUser};
use hbs_core::internal::layers::{hash_once, messages};
use hbs_core::internal::{
    Dialect, Functions, Job, Key, MessageHash, Position, Site, SphincsHash, TweakableHash,
    run_plain,
};
use hbs_lanes::{Backend, Cpu, Family, LaneCipher, Secrecy, Visitor};
use hbs_tandem_dm::kernels::{Fixed, FullFromZero, IV_0};

/// A hash, and the masks that go with it.
pub trait Maps: 'static {
    /// What PK.seed is padded to.
    fn block() -> usize {
        1
    }
    /// The start of the hash of `input`.
    fn hash(input: &[&[u8]], out: &mut [u8]);
    /// XORs the mask of `seed` into `values`.
    fn mask(seed: &[&[u8]], values: &mut [u8]);
}

/// A digest with MGF1, after a seed that is padded to a block if `PAD`.
pub struct Mgf1<D, const PAD: bool = false>(PhantomData<D>);

impl<D: Digest + BlockSizeUser + 'static, const PAD: bool> Maps for Mgf1<D, PAD> {
    fn block() -> usize {
        if PAD { D::block_size() } else { 1 }
    }

    fn hash(input: &[&[u8]], out: &mut [u8]) {
        messages::hash::<D>(input, &mut b"", out).expect("bytes in memory");
    }

    fn mask(seed: &[&[u8]], values: &mut [u8]) {
        messages::mgf1::<D>(seed, values, |byte, mask| *byte ^= mask);
    }
}

/// A family that has no AVX-512, so that it is one baseline on every x86 processor.
struct UpToAvx2<F>(F);

impl<F: Family> Family for UpToAvx2<F> {
    fn wide<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        self.serial(cpu, secrecy, visitor);
    }

    fn serial<V: Visitor>(&self, cpu: Cpu, secrecy: Secrecy, visitor: V) {
        self.0.serial(Cpu::of(Backend::Avx2).unwrap_or(cpu), secrecy, visitor);
    }
}

/// TDM-Fixed by the one-message kernel, with masks from TDM-Full.
pub struct Tandem<C>(PhantomData<C>);

impl<C: LaneCipher + 'static> Maps for Tandem<C> {
    fn hash(input: &[&[u8]], out: &mut [u8]) {
        hash_once(&UpToAvx2(Fixed::<C>::new(IV_0)), input, out);
    }

    fn mask(seed: &[&[u8]], values: &mut [u8]) {
        Mgf1::<FullFromZero<C>>::mask(seed, values);
    }
}

/// The layer `Fast` with its PRF, F, H and T replaced by a model. Addresses have `ADDRESS` bytes,
/// and `EARLY` selects the PRF of the rounds before SPHINCS+ 3.1.
pub struct Model<Fast, Short, Long, const ADDRESS: usize, const EARLY: bool, const ROBUST: bool>(
    Vec<u8>,
    PhantomData<(Fast, Short, Long)>,
);

/// The model of a K-SPHINCS+ layer.
pub type Korean<Fast, M, const ROBUST: bool> = Model<Fast, M, M, 32, true, ROBUST>;

impl<Fast, Short, Long, const ADDRESS: usize, const EARLY: bool, const ROBUST: bool>
    Model<Fast, Short, Long, ADDRESS, EARLY, ROBUST>
{
    fn address(site: Site, position: Position) -> [u8; ADDRESS] {
        let mut full = [0; 32];
        full[..24].copy_from_slice(&site.to_bytes());
        full[24..].copy_from_slice(&position.to_bytes());
        let kept = |&i: &usize| match ADDRESS {
            32 => true,
            22 => matches!(i, 3 | 8..16 | 19..),
            _ => matches!(i, 3 | 8..16 | 19..24 | 27..),
        };
        let mut bytes = (0..32).filter(kept).map(|i| full[i]);
        std::array::from_fn(|_| bytes.next().expect("ADDRESS is 19, 22 or 32"))
    }

    fn simple<M: Maps>(&self, address: &[u8], values: &[u8], out: &mut [u8]) {
        let zeros = &[0; 128][..self.0.len().next_multiple_of(M::block()) - self.0.len()];
        M::hash(&[&self.0, zeros, address, values], out);
    }

    fn masked<M: Maps>(&self, address: &[u8], values: &mut [u8], out: &mut [u8]) {
        if ROBUST {
            M::mask(&[&self.0, address], values);
        }
        self.simple::<M>(address, values, out);
    }
}

impl<Fast, Short: Maps, Long: Maps, const ADDRESS: usize, const EARLY: bool, const ROBUST: bool>
    Functions for Model<Fast, Short, Long, ADDRESS, EARLY, ROBUST>
{
    fn new(public_seed: &[u8]) -> Self {
        Self(public_seed.to_vec(), PhantomData)
    }

    fn prf(&self, secret_seed: &[u8], site: Site, position: Position, out: &mut [u8]) {
        if EARLY {
            Short::hash(&[secret_seed, &Self::address(site, position)], out);
        } else {
            self.simple::<Short>(&Self::address(site.of_secrets(), position), secret_seed, out);
        }
    }

    fn t(&self, site: Site, position: Position, values: &mut [u8], out: &mut [u8]) {
        let hash =
            if values.len() == out.len() { Self::masked::<Short> } else { Self::masked::<Long> };
        hash(self, &Self::address(site, position), values, out);
    }
}

impl<Fast, Short, Long, const A: usize, const EARLY: bool, const ROBUST: bool, const N: usize>
    TweakableHash<N> for Model<Fast, Short, Long, A, EARLY, ROBUST>
where
    Self: Functions + 'static,
{
    fn run(key: &Key<'_>, job: Job<'_>) {
        run_plain::<Self, N>(key, job);
    }
}

impl<Fast, Short, Long, const A: usize, const EARLY: bool, const ROBUST: bool, const N: usize>
    SphincsHash<N> for Model<Fast, Short, Long, A, EARLY, ROBUST>
where
    Self: TweakableHash<N>,
    Fast: SphincsHash<N>,
{
    const DIALECT: Dialect = Fast::DIALECT;
    const PRF_MSG: MessageHash<3> = Fast::PRF_MSG;
    const H_MSG: MessageHash<2> = Fast::H_MSG;
}

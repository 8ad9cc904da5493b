//! Models of the SPHINCS+ constructions that `hbs_core::plain` does not have, written as their
//! definitions read.

use std::marker::PhantomData;

use digest::{Digest, common::BlockSizeUser};
use hbs_core::internal::hash::lanes::hash_once;
use hbs_core::internal::hash::messages;
use hbs_core::sphincs::{Dialect, SphincsHash};
use hbs_core::{Address, TweakableHash};
use hbs_lanes::LaneCipher;
use hbs_tandem_dm::kernels::{Fixed, FullFromZero};

/// PRF, F, H and T of `Functions`, with the message hashes and the dialect of `Fast`.
pub struct Mixed<Fast, Functions>(Functions, PhantomData<Fast>);

impl<Fast: 'static, F: TweakableHash<N>, const N: usize> TweakableHash<N> for Mixed<Fast, F> {
    fn new(pk_seed: &[u8; N]) -> Self {
        Self(F::new(pk_seed), PhantomData)
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        self.0.prf(address, sk_seed)
    }

    fn f(&self, address: Address, value: &[u8; N]) -> [u8; N] {
        self.0.f(address, value)
    }

    fn t(&self, address: Address, count: usize, value: impl FnMut(usize, &mut [u8; N])) -> [u8; N] {
        self.0.t(address, count, value)
    }
}

impl<Fast: SphincsHash<N>, F: TweakableHash<N>, const N: usize> SphincsHash<N> for Mixed<Fast, F> {
    const DIALECT: Dialect = Fast::DIALECT;
    type Messages = Fast::Messages;
}

/// A model of PRF and T, on slices of any size.
pub trait Oracle: 'static {
    fn new(pk_seed: &[u8]) -> Self;
    fn prf(&self, address: [u8; 32], sk_seed: &[u8], out: &mut [u8]);
    fn t(&self, address: [u8; 32], values: &mut [u8], out: &mut [u8]);
}

/// The construction `Fast` with its PRF, F, H and T replaced by the oracle `O`.
pub struct Modelled<Fast, O>(O, PhantomData<Fast>);

impl<Fast: SphincsHash<N>, O: Oracle, const N: usize> SphincsHash<N> for Modelled<Fast, O> {
    const DIALECT: Dialect = Fast::DIALECT;
    type Messages = Fast::Messages;
}

fn written<const N: usize>(write: impl FnOnce(&mut [u8])) -> [u8; N] {
    let mut out = [0; N];
    write(&mut out);
    out
}

impl<Fast: 'static, O: Oracle, const N: usize> TweakableHash<N> for Modelled<Fast, O> {
    fn new(pk_seed: &[u8; N]) -> Self {
        Self(O::new(pk_seed), PhantomData)
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        written(|out| self.0.prf(address.to_bytes(), sk_seed, out))
    }

    fn t(&self, address: Address, count: usize, value: impl FnMut(usize, &mut [u8; N])) -> [u8; N] {
        written(|out| self.0.t(address.to_bytes(), &mut gather(count, value), out))
    }
}

/// The values of T, one after another.
pub fn gather<const N: usize>(count: usize, mut value: impl FnMut(usize, &mut [u8; N])) -> Vec<u8> {
    let mut values = vec![[0; N]; count];
    values.iter_mut().enumerate().for_each(|(i, slot)| value(i, slot));
    values.concat()
}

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
        for (counter, piece) in (0u32..).zip(values.chunks_mut(<D as Digest>::output_size())) {
            let mask = D::new_with_prefix(seed.concat()).chain_update(counter.to_be_bytes());
            piece.iter_mut().zip(mask.finalize()).for_each(|(byte, mask)| *byte ^= mask);
        }
    }
}

/// TDM-Fixed by the one-message kernel, with masks from TDM-Full.
pub struct Tandem<C>(PhantomData<C>);

impl<C: LaneCipher + 'static> Maps for Tandem<C> {
    fn hash(input: &[&[u8]], out: &mut [u8]) {
        hash_once(&Fixed::<C, true>::KERNELS, input, out);
    }

    fn mask(seed: &[&[u8]], values: &mut [u8]) {
        Mgf1::<FullFromZero<C>>::mask(seed, values);
    }
}

/// The construction `Fast`, modelled over two hashes. Addresses have `ADDRESS` bytes, and `EARLY`
/// selects the PRF of the rounds before SPHINCS+ 3.1.
pub type Model<Fast, Short, Long, const ADDRESS: usize, const EARLY: bool, const ROBUST: bool> =
    Modelled<Fast, OverMaps<Short, Long, ADDRESS, EARLY, ROBUST>>;

/// The model of a K-SPHINCS+ construction.
pub type Korean<Fast, M, const ROBUST: bool> = Model<Fast, M, M, 32, true, ROBUST>;

pub struct OverMaps<Short, Long, const ADDRESS: usize, const EARLY: bool, const ROBUST: bool>(
    Vec<u8>,
    PhantomData<(Short, Long)>,
);

impl<Short, Long, const ADDRESS: usize, const EARLY: bool, const ROBUST: bool>
    OverMaps<Short, Long, ADDRESS, EARLY, ROBUST>
{
    fn address(full: [u8; 32]) -> [u8; ADDRESS] {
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

impl<Short: Maps, Long: Maps, const ADDRESS: usize, const EARLY: bool, const ROBUST: bool> Oracle
    for OverMaps<Short, Long, ADDRESS, EARLY, ROBUST>
{
    fn new(pk_seed: &[u8]) -> Self {
        Self(pk_seed.to_vec(), PhantomData)
    }

    fn prf(&self, mut address: [u8; 32], sk_seed: &[u8], out: &mut [u8]) {
        if EARLY {
            // The types WOTS_PRF and FORS_PRF did not exist: PRF took WOTS_HASH and FORS_TREE.
            address[19] = if address[19] == 5 { 0 } else { 3 };
            Short::hash(&[sk_seed, &Self::address(address)], out);
        } else {
            self.simple::<Short>(&Self::address(address), sk_seed, out);
        }
    }

    fn t(&self, address: [u8; 32], values: &mut [u8], out: &mut [u8]) {
        let hash =
            if values.len() == out.len() { Self::masked::<Short> } else { Self::masked::<Long> };
        hash(self, &Self::address(address), values, out);
    }
}

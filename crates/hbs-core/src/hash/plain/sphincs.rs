//! PRF, F, H and T of SPHINCS+ (FIPS 205, section 11), simple and robust.

use core::marker::PhantomData;

use hbs_lanes::Secrecy;

use super::hashes::{PlainHash, ShortInput};
use crate::hash::address::Address;
use crate::hash::formats::{Format, Seed};
use crate::hash::tweakable::TweakableHash;

/// The hash `P` on inputs in the format `F`, with the masks of SPHINCS+ 3.1 if `ROBUST`.
///
/// Masks after a padded PK.seed need the seed itself, for which there are `SEED` bytes.
pub struct PlainSphincs<F, P, const ROBUST: bool, const SEED: usize = 0> {
    /// The hash after PK.seed.
    seeded: P,
    seed: [u8; SEED],
    format: PhantomData<F>,
}

impl<F: Format, P: PlainHash, const ROBUST: bool, const SEED: usize>
    PlainSphincs<F, P, ROBUST, SEED>
{
    const ADDRESS: usize = F::SITE + F::POSITION;

    /// The bytes of an input up to its address.
    const fn seeded_bytes(n: usize) -> usize {
        match F::SEED {
            Seed::Plain => n,
            Seed::Padded => n.next_multiple_of(P::BLOCK),
            Seed::Absent => 0,
        }
    }

    #[inline(always)]
    fn keyed<const N: usize>(pk_seed: &[u8; N], secrecy: Secrecy) -> Self {
        let mut this =
            Self { seeded: P::new(pk_seed, secrecy), seed: [0; SEED], format: PhantomData };
        if F::SEED != Seed::Absent {
            this.seeded.update(pk_seed);
            (N..Self::seeded_bytes(N)).for_each(|_| this.seeded.update(&[0]));
        }
        if ROBUST && F::SEED == Seed::Padded {
            this.seed[..N].copy_from_slice(pk_seed);
        }
        this
    }

    /// Starts an input with `address`.
    #[inline(never)]
    fn put_address(input: &mut [u8], address: &Address) {
        let Some(input) = input.get_mut(..Self::ADDRESS) else { return };
        input[..F::SITE].copy_from_slice(&F::site(address.site)[..F::SITE]);
        input[F::SITE..].copy_from_slice(&F::position(address.position)[..F::POSITION]);
    }

    #[inline(never)]
    fn absorb_address(hash: &mut P, address: &Address) {
        let mut input = ShortInput::<8>::ZEROS;
        Self::put_address(input.bytes(), address);
        hash.update(&input.bytes()[..Self::ADDRESS]);
    }

    /// The hash of `first`, which stands in the place of PK.seed and its padding, and `address`.
    fn unpadded(&self, first: &[u8], address: &Address) -> P {
        let mut hash = self.seeded.clone();
        hash.reset();
        hash.update(first);
        Self::absorb_address(&mut hash, address);
        hash
    }

    /// Hashes PK.seed, and an input of an address and `count` values.
    #[inline(always)]
    fn hash<const N: usize>(&self, input: &mut ShortInput<N>, count: usize, digest: &mut [u8; N]) {
        let prefix = Some((&self.seeded, Self::seeded_bytes(N)));
        P::hash_short(prefix, input.bytes(), Self::ADDRESS + count * N, digest);
    }

    /// `chain` without masks. The input is made once, and only its step and its value change.
    #[inline(never)]
    fn simple_chain<const N: usize>(&self, address: &Address, value: &mut [u8; N], steps: u8) {
        let mut input = ShortInput::ZEROS;
        Self::put_address(input.bytes(), address);
        for _ in 0..steps {
            input.put_value(Self::ADDRESS, value);
            self.hash(&mut input, 1, value);
            input.count_up(Self::ADDRESS - 1);
        }
    }
}

impl<F: Format, P: PlainHash, const N: usize, const ROBUST: bool, const SEED: usize>
    TweakableHash<N> for PlainSphincs<F, P, ROBUST, SEED>
{
    #[inline(always)]
    fn new(pk_seed: &[u8; N]) -> Self {
        Self::keyed(pk_seed, Secrecy::Secret)
    }

    #[inline(always)]
    fn for_verifier(pk_seed: &[u8; N]) -> Self {
        Self::keyed(pk_seed, Secrecy::Public)
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        if F::EARLY_PRF {
            return self.unpadded(sk_seed, &address.of_use()).finish();
        }
        let mut secret = *sk_seed;
        self.simple_chain(&address, &mut secret, 1);
        secret
    }

    #[inline(never)]
    fn h(&self, address: Address, children: &[[u8; N]; 2]) -> [u8; N] {
        if ROBUST {
            return self.t(address, 2, |i, value| *value = children[i % 2]);
        }
        let (mut input, mut node) = (ShortInput::ZEROS, [0; N]);
        Self::put_address(input.bytes(), &address);
        input.put(Self::ADDRESS, children.as_flattened());
        self.hash(&mut input, 2, &mut node);
        node
    }

    #[inline(always)]
    fn t(
        &self,
        address: Address,
        count: usize,
        mut value: impl FnMut(usize, &mut [u8; N]),
    ) -> [u8; N] {
        let (mut hash, mut input) = (self.seeded.clone(), [0; N]);
        Self::absorb_address(&mut hash, &address);
        let mut masks = ROBUST.then(|| match F::SEED {
            Seed::Padded => self.unpadded(&self.seed[..N], &address).expand(),
            _ => hash.clone().expand(),
        });
        for i in 0..count {
            value(i, &mut input);
            if let (true, Some(masks)) = (ROBUST, &mut masks) {
                input.iter_mut().zip(masks).for_each(|(byte, mask)| *byte ^= mask);
            }
            hash.update(&input);
        }
        hash.finish()
    }

    #[inline(always)]
    fn chain(&self, mut address: Address, value: &mut [u8; N], steps: u8) {
        if !ROBUST {
            return self.simple_chain(&address, value, steps);
        }
        for _ in 0..steps {
            *value = self.f(address, value);
            address.position = address.position.next_step();
        }
    }
}

/// `Short` for PRF and F, and `Long` for H and T where a value has at least `FROM` bytes.
pub struct TwoHashes<Short, Long, const FROM: usize>(Short, Option<Long>);

impl<Short, Long, const FROM: usize> TwoHashes<Short, Long, FROM> {
    /// The first test is a constant, so a program does not link a hash that its set never runs.
    #[inline(always)]
    fn long(&self, n: usize) -> Option<&Long> {
        if n >= FROM { self.1.as_ref() } else { None }
    }
}

impl<Short: TweakableHash<N>, Long: TweakableHash<N>, const N: usize, const FROM: usize>
    TweakableHash<N> for TwoHashes<Short, Long, FROM>
{
    #[inline(always)]
    fn new(pk_seed: &[u8; N]) -> Self {
        Self(Short::new(pk_seed), if N >= FROM { Some(Long::new(pk_seed)) } else { None })
    }

    #[inline(never)]
    fn for_verifier(pk_seed: &[u8; N]) -> Self {
        Self(
            Short::for_verifier(pk_seed),
            if N >= FROM { Some(Long::for_verifier(pk_seed)) } else { None },
        )
    }

    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        self.0.prf(address, sk_seed)
    }

    fn f(&self, address: Address, value: &[u8; N]) -> [u8; N] {
        self.0.f(address, value)
    }

    fn h(&self, address: Address, children: &[[u8; N]; 2]) -> [u8; N] {
        match self.long(N) {
            Some(long) => long.h(address, children),
            None => self.0.h(address, children),
        }
    }

    #[inline(always)]
    fn t(&self, address: Address, count: usize, value: impl FnMut(usize, &mut [u8; N])) -> [u8; N] {
        match self.long(N) {
            Some(long) => long.t(address, count, value),
            None => self.0.t(address, count, value),
        }
    }

    #[inline(always)]
    fn chain(&self, address: Address, value: &mut [u8; N], steps: u8) {
        self.0.chain(address, value, steps);
    }
}

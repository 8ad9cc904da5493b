//! The functions of SPHINCS+, as a user writes them.

use core::marker::PhantomData;

use crate::address::{Position, Site};
use crate::one_lane::{self, Compress, Functions, value};
use crate::sphincs::hash::{Dialect, HMsgKey, MessageHashes, PrfMsgKey, SphincsHash};
use crate::tweakable::{Job, Key, TweakableHash};
use crate::{Error, Message};

/// ADRS of FIPS 205, section 4.2: the tweak that no two calls under one key share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    site: Site,
    position: Position,
}

impl Address {
    /// The whole address.
    pub fn to_bytes(self) -> [u8; 32] {
        self.join(&self.site.to_bytes())
    }

    /// The compressed address of FIPS 205, section 11.2.
    pub fn to_compressed_bytes(self) -> [u8; 22] {
        self.join(&self.site.to_compressed_bytes())
    }

    #[inline]
    fn join<const LEN: usize>(self, site: &[u8]) -> [u8; LEN] {
        let (mut bytes, position) = ([0; LEN], self.position.to_bytes());
        let (first, last) = bytes.split_at_mut(LEN - position.len());
        first.copy_from_slice(&site[..first.len()]);
        last.copy_from_slice(&position);
        bytes
    }
}

/// The six functions of FIPS 205, section 4.1, on one input at a time, with values of `N` bytes.
///
/// [`ForSphincs`] makes a construction of them. All but `h_msg` see secrets, and should take
/// constant time. The stack that they use is zeroed after them, as far as a named set would use it.
pub trait SphincsFunctions<const N: usize>: Sized + 'static {
    /// Keys PRF, F, H and T with PK.seed. This is the place for work that all their calls share.
    fn new(pk_seed: &[u8; N]) -> Self;

    /// PRF, which makes a secret of WOTS+ or FORS.
    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N];

    /// F, which takes a step along a WOTS+ chain, or makes a leaf of FORS. By default it is T.
    fn f(&self, address: Address, value: [u8; N]) -> [u8; N] {
        self.t(address, &mut [value])
    }

    /// H, which makes a node from its children, the left one first. By default it is T.
    fn h(&self, address: Address, mut children: [[u8; N]; 2]) -> [u8; N] {
        self.t(address, &mut children)
    }

    /// T, which compresses the chain ends of WOTS+ or the roots of FORS. It may overwrite `values`,
    /// as a function with masks would.
    fn t(&self, address: Address, values: &mut [[u8; N]]) -> [u8; N];

    /// PRF_msg, which makes the randomiser R. It must read `message` exactly once.
    fn prf_msg(
        sk_prf: &[u8; N],
        opt_rand: &[u8; N],
        message: &mut dyn Message,
    ) -> Result<[u8; N], Error>;

    /// H_msg, which fills `digest`, of at most 96 bytes. It must read `message` exactly once.
    fn h_msg(
        r: &[u8; N],
        pk_seed: &[u8; N],
        pk_root: &[u8; N],
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Error>;
}

/// The construction that the [`SphincsFunctions`] `F` make, to be the first parameter of
/// [`Sphincs`](crate::sphincs::Sphincs).
#[derive(Debug)]
pub struct ForSphincs<F>(PhantomData<F>);

impl<F: SphincsFunctions<N>, const N: usize> TweakableHash<N> for ForSphincs<F> {
    fn run(key: &Key<'_>, job: Job<'_>) {
        one_lane::run(&Seeded(F::new(value(key.public_seed))), key, job);
    }
}

impl<F: SphincsFunctions<N>, const N: usize> SphincsHash<N> for ForSphincs<F> {
    const DIALECT: Dialect = Dialect::Fips205;
    type Messages = MessagesOf<F, N>;
}

struct Seeded<F>(F);

impl<F: SphincsFunctions<N>, const N: usize> Functions<N> for Seeded<F> {
    const T: Option<Compress<Self, N>> = Some(|seeded, site, values| {
        seeded.0.t(Address { site, position: Position::default() }, values)
    });

    fn prf(&self, site: Site, position: Position, secret_seed: &[u8; N]) -> [u8; N] {
        self.0.prf(Address { site: site.of_secrets(), position }, secret_seed)
    }

    fn f(&self, site: Site, position: Position, value: [u8; N]) -> [u8; N] {
        self.0.f(Address { site, position }, value)
    }

    fn h(&self, site: Site, position: Position, children: [[u8; N]; 2]) -> [u8; N] {
        self.0.h(Address { site, position }, children)
    }
}

/// The message hashes of `F`, on slices.
pub struct MessagesOf<F, const N: usize>(PhantomData<F>);

impl<F: SphincsFunctions<N>, const N: usize> MessageHashes for MessagesOf<F, N> {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        r.copy_from_slice(&F::prf_msg(value(key.sk_prf), value(key.opt_rand), message)?);
        Ok(())
    }

    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        F::h_msg(value(key.r), value(key.pk_seed), value(key.pk_root), message, digest)
    }
}

//! What SPHINCS+ asks of a construction beyond PRF, F, H and T (FIPS 205, section 4.1).

use super::tweakable::TweakableHash;
use crate::error::Error;
use crate::message::source::Message;

/// What the versions of SPHINCS+ change outside the construction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// FORS indices are read from the high bits down, there are contexts, and a deterministic
    /// `opt_rand` is PK.seed.
    Fips205,
    /// FORS indices are read from the low bits up, there are no contexts, and a deterministic
    /// `opt_rand` is PK.seed.
    Version31,
    /// This is `Version31`, but a deterministic `opt_rand` is zero.
    Early,
}

/// The inputs of PRF_msg that come before the message.
#[derive(Clone, Copy)]
pub struct PrfMsgKey<'a> {
    /// SK.prf.
    pub sk_prf: &'a [u8],
    /// The randomness of a hedged signature.
    pub opt_rand: &'a [u8],
    /// PK.seed, which only a hash that is keyed with it reads.
    pub pk_seed: &'a [u8],
}

/// The inputs of H_msg that come before the message.
#[derive(Clone, Copy)]
pub struct HMsgKey<'a> {
    /// The randomiser R.
    pub r: &'a [u8],
    /// PK.seed.
    pub pk_seed: &'a [u8],
    /// PK.root.
    pub pk_root: &'a [u8],
}

/// The two functions that read the message. Each must read it exactly once.
///
/// [`ByXof`](crate::plain::ByXof) and [`HmacAndMgf1`](crate::plain::HmacAndMgf1) are those of FIPS 205.
pub trait MessageHashes {
    /// PRF_msg, which writes the randomiser.
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error>;

    /// H_msg, which fills `digest`, of at most 96 bytes.
    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error>;
}

/// A construction for SPHINCS+, with values of `N` bytes: a tweakable hash, and two hashes of the
/// message. It is the first parameter of [`Sphincs`](crate::sphincs::Sphincs).
pub trait SphincsHash<const N: usize>: TweakableHash<N> {
    /// The version of the scheme.
    const DIALECT: Dialect = Dialect::Fips205;

    /// PRF_msg and H_msg.
    type Messages: MessageHashes;
}

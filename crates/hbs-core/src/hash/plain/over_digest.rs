//! The constructions of the standards, over any type with the traits of `digest`.

use digest::typenum::Unsigned;
use digest::{Digest, ExtendableOutput};

use super::custom::ForXmss;
use super::hashes::{BlockHash, ByDigest, BySponge};
use super::sphincs::{PlainSphincs, TwoHashes};
use crate::error::Error;
use crate::forward_to_plain;
use crate::hash::formats;
use crate::hash::messages::{self, ByXof, HmacAndMgf1};
use crate::hash::sphincs::SphincsHash;
use crate::hash::tweakable::TweakableHash;
use crate::hash::xmss::{KeyedHash, Rfc8391, XmssHash};
use crate::message::source::Message;

/// SLH-DSA-SHAKE with `X` in the place of SHAKE256. `ROBUST` adds the masks of SPHINCS+ 3.1.
pub struct Xof<X, const ROBUST: bool = false>(PlainSphincs<formats::Stream, BySponge<X>, ROBUST>);

impl<X, const N: usize, const ROBUST: bool> TweakableHash<N> for Xof<X, ROBUST>
where
    X: Default + ExtendableOutput + Clone + 'static,
{
    forward_to_plain!(N);
}

impl<X, const N: usize, const ROBUST: bool> SphincsHash<N> for Xof<X, ROBUST>
where
    X: Default + ExtendableOutput + Clone + 'static,
{
    type Messages = ByXof<X>;
}

type Padded<D, const ROBUST: bool> = PlainSphincs<formats::Block, ByDigest<D>, ROBUST, 64>;

/// SLH-DSA-SHA2 with `Short` in the place of SHA-256, for PRF and F, and `Long` in the place of
/// SHA-512, for all else. `ROBUST` adds the masks of SPHINCS+ 3.1.
pub struct Block<Short, Long = Short, const ROBUST: bool = false>(
    TwoHashes<Padded<Short, ROBUST>, Padded<Long, ROBUST>, 0>,
);

impl<Short: BlockHash, Long: BlockHash, const N: usize, const ROBUST: bool> TweakableHash<N>
    for Block<Short, Long, ROBUST>
{
    forward_to_plain!(N);
}

impl<Short: BlockHash, Long: BlockHash, const N: usize, const ROBUST: bool> SphincsHash<N>
    for Block<Short, Long, ROBUST>
{
    type Messages = HmacAndMgf1<Long>;
}

/// XMSS with the first `N` bytes of `D` as its hash. `digest::XofFixedWrapper` makes a `D` of an
/// XOF.
pub struct Keyed<D>(ForXmss<Rfc8391<ByDigest<D>>>);

impl<D: Digest + 'static> KeyedHash for ByDigest<D> {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<D>(key, message, out)
    }
}

impl<D: Digest + 'static, const N: usize> TweakableHash<N> for Keyed<D> {
    forward_to_plain!(N, const { assert!(D::OutputSize::USIZE >= N, "hash too short") });
}

impl<D: Digest + 'static, const N: usize> XmssHash<N> for Keyed<D> {
    type Functions = Rfc8391<ByDigest<D>>;
}

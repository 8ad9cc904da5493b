//! The construction of RFC 8391, section 5.1.

use core::marker::PhantomData;

use digest::Digest;
use digest::typenum::Unsigned;

use crate::constructions::messages;
use crate::custom::ForXmss;
use crate::tweakable::{Job, Key, TweakableHash};
use crate::xmss::hash::{KeyedHash, Rfc8391, XmssHash};
use crate::{Error, Message};

/// XMSS with the first `N` bytes of `D` as its hash. `digest::XofFixedWrapper` makes a `D` of an
/// XOF.
#[derive(Debug)]
pub struct Keyed<D>(PhantomData<D>);

impl<D: Digest + 'static> KeyedHash for Keyed<D> {
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        messages::hash::<D>(key, message, out)
    }
}

impl<D: Digest + 'static, const N: usize> TweakableHash<N> for Keyed<D> {
    fn run(key: &Key<'_>, job: Job<'_>) {
        const { assert!(D::OutputSize::USIZE >= N, "hash too short") };
        <ForXmss<Rfc8391<Self>> as TweakableHash<N>>::run(key, job);
    }
}

impl<D: Digest + 'static, const N: usize> XmssHash<N> for Keyed<D> {
    type Functions = Rfc8391<Self>;
}

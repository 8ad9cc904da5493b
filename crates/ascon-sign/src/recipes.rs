//! How the sets use the sponge.

use hbs_core::internal::constructions::{Family, Kernels, Recipe, formats, messages};
use hbs_core::internal::{HMsgKey, Key, MessageHashes, PrfMsgKey};
use hbs_core::{Error, Message};

use crate::sponge::Variant;

/// The submission squeezes Ascon-Hash v1.2 as if it were an XOF.
pub enum Submission {}

impl Recipe for Submission {
    type Format = formats::Stream;
    type Messages = Self;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Variant::HASH, nodes: Variant::HASH }
    }
}

impl MessageHashes for Submission {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        Variant::HASH.hash(&[key.sk_prf, key.opt_rand], message, r)
    }

    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        Variant::HASH.hash(&[key.r, key.pk_seed, key.pk_root], message, digest)
    }
}

/// The later sets have Ascon-XOF128 throughout.
pub enum Sp800_232 {}

impl Recipe for Sp800_232 {
    type Format = formats::Stream;
    type Messages = messages::ByXof<ascon_hash::AsconXof128>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Variant::XOF128, nodes: Variant::XOF128 }
    }
}

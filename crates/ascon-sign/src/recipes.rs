//! How the sets use the sponge.

use hbs_core::hazmat::Seeds;
use hbs_core::internal::hash::lanes::Kernels;
use hbs_core::internal::hash::{Recipe, formats, messages};
use hbs_core::sphincs::{HMsgKey, MessageHashes, PrfMsgKey};
use hbs_core::{Error, Message};
use hbs_lanes::Family;

use crate::plain;
use crate::sponge::Variant;

/// The submission squeezes Ascon-Hash v1.2 as if it were an XOF.
pub enum Submission {}

impl Recipe for Submission {
    type Format = formats::Stream;
    type Messages = Self;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Variant::HASH, nodes: Variant::HASH }
    }
}

impl MessageHashes for Submission {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        plain::hash::<false>(&[key.sk_prf, key.opt_rand], message, r)
    }

    #[inline]
    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        plain::hash::<false>(&[key.r, key.pk_seed, key.pk_root], message, digest)
    }
}

/// The later sets have Ascon-XOF128 throughout.
pub enum Sp800_232 {}

impl Recipe for Sp800_232 {
    type Format = formats::Stream;
    type Messages = messages::ByXof<ascon_hash::AsconXof128>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Variant::XOF128, nodes: Variant::XOF128 }
    }
}

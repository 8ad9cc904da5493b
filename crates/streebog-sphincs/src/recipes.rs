//! How the sets use Streebog.

use hbs_core::hazmat::Seeds;
use hbs_core::internal::hash::lanes::Kernels;
use hbs_core::internal::hash::plain::{ByKernel, PlainSphincs};
use hbs_core::internal::hash::{Recipe, formats, messages};
use hbs_lanes::Family;
use hbs_streebog::kernels::{
    PublicStreebog256, PublicStreebog512, SecretStreebog256, SecretStreebog512, Streebog256,
    Streebog512,
};

/// Our sets have Streebog-512 throughout.
pub enum Wide {}

impl Recipe for Wide {
    type Format = formats::Block;
    type Messages = messages::HmacAndMgf1<SecretStreebog512, PublicStreebog512>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Streebog512, nodes: Streebog512 }
    }
}

/// The paper has Streebog-256 throughout.
pub enum Round1 {}

impl Recipe for Round1 {
    type Format = formats::EarlyStream;
    type Messages = messages::EarlyHmacAndMgf1<SecretStreebog256, PublicStreebog256>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Streebog256, nodes: Streebog256 }
    }
}

/// `Wide`, on one value at a time.
pub type PlainWide = PlainSphincs<formats::Block, ByKernel<Streebog512>, false>;

/// `Round1`, on one value at a time.
pub type PlainRound1 = PlainSphincs<formats::EarlyStream, ByKernel<Streebog256>, true>;

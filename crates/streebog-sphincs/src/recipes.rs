//! How the sets use Streebog.

use hbs_core::internal::Key;
use hbs_core::internal::constructions::{Family, Kernels, Recipe, formats, messages};
use hbs_streebog::kernels::{
    PublicStreebog256, PublicStreebog512, SecretStreebog256, SecretStreebog512, Streebog256,
    Streebog512,
};

/// Our sets have Streebog-512 throughout.
pub enum Wide {}

impl Recipe for Wide {
    type Format = formats::Block;
    type Messages = messages::HmacAndMgf1<SecretStreebog512, PublicStreebog512>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Streebog512, nodes: Streebog512 }
    }
}

/// The paper has Streebog-256 throughout.
pub enum Round1 {}

impl Recipe for Round1 {
    type Format = formats::EarlyStream;
    type Messages = messages::EarlyHmacAndMgf1<SecretStreebog256, PublicStreebog256>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Streebog256, nodes: Streebog256 }
    }
}

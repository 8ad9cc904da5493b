//! How SLH-DSA and SPHINCS+ 3.1 use SHA-2 and SHAKE (FIPS 205, section 11).

use hbs_core::internal::Key;
use hbs_core::internal::constructions::{Family, Kernels, Recipe, formats, messages};
use hbs_sha::{Sha256, Sha512, Shake256};

/// Security category 1 has SHA-256 throughout.
pub enum Sha2Category1 {}

impl Recipe for Sha2Category1 {
    type Format = formats::Block;
    type Messages = messages::HmacAndMgf1<hbs_sha::MessageSha256>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Sha256, nodes: Sha256 }
    }
}

/// Security categories 3 and 5 have SHA-512 for all but PRF and F.
pub enum Sha2Category3And5 {}

impl Recipe for Sha2Category3And5 {
    type Format = formats::Block;
    type Messages = messages::HmacAndMgf1<hbs_sha::MessageSha512>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Sha256, nodes: Sha512 }
    }
}

/// Every category has SHAKE256 throughout.
pub enum ShakeRecipe {}

impl Recipe for ShakeRecipe {
    type Format = formats::Stream;
    type Messages = messages::ByXof<shake::Shake256>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Shake256 {}, nodes: Shake256 {} }
    }
}

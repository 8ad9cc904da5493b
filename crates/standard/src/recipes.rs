//! How SLH-DSA and SPHINCS+ 3.1 use SHA-2 and SHAKE (FIPS 205, section 11).

use hbs_core::hazmat::Seeds;
use hbs_core::internal::hash::lanes::Kernels;
use hbs_core::internal::hash::plain::{ByKernel, ForMessages, PlainSphincs, TwoHashes};
use hbs_core::internal::hash::{Recipe, formats, messages};
use hbs_lanes::Family;
use hbs_sha::{Sha256, Sha512, Shake256};

/// Security category 1 has SHA-256 throughout.
pub enum Sha2Category1 {}

impl Recipe for Sha2Category1 {
    type Format = formats::Block;
    type Messages = messages::HmacAndMgf1<sha2::Sha256, ForMessages<sha2::Sha256, Sha256>>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Sha256, nodes: Sha256 }
    }
}

/// Security categories 3 and 5 have SHA-512 for all but PRF and F.
pub enum Sha2Category3And5 {}

impl Recipe for Sha2Category3And5 {
    type Format = formats::Block;
    type Messages = messages::HmacAndMgf1<sha2::Sha512, ForMessages<sha2::Sha512, Sha512>>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Sha256, nodes: Sha512 }
    }
}

/// Every category has SHAKE256 throughout.
pub enum ShakeRecipe {}

impl Recipe for ShakeRecipe {
    type Format = formats::Stream;
    type Messages = messages::ByXof<shake::Shake256>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Shake256 {}, nodes: Shake256 {} }
    }
}

type Padded<H, const ROBUST: bool, const SEED: usize> =
    PlainSphincs<formats::Block, ByKernel<H>, ROBUST, SEED>;

/// Both recipes of SHA-2, on one value at a time.
pub type PlainSha2<const ROBUST: bool, const SEED: usize> =
    TwoHashes<Padded<Sha256, ROBUST, SEED>, Padded<Sha512, ROBUST, SEED>, 24>;

/// `ShakeRecipe`, on one value at a time.
pub type PlainShake<const ROBUST: bool> = PlainSphincs<formats::Stream, ByKernel<Shake256>, ROBUST>;

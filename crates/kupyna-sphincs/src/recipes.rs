//! How the sets use Kupyna.

use hbs_core::hazmat::Seeds;
use hbs_core::internal::hash::lanes::Kernels;
use hbs_core::internal::hash::plain::{ByKernel, PlainSphincs, TwoHashes};
use hbs_core::internal::hash::{Recipe, formats, messages};
use hbs_kupyna::kernels::{Kupyna256, Kupyna512};
use hbs_lanes::Family;
use hbs_sha::Sha256;

/// Security category 1 has Kupyna-256 throughout.
pub enum Category1 {}

impl Recipe for Category1 {
    type Format = formats::ShortBlock;
    type Messages =
        messages::HmacAndMgf1<hbs_kupyna::Kupyna256, hbs_kupyna::vartime::Kupyna256Vartime>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Kupyna256, nodes: Kupyna256 }
    }
}

/// Security categories 3 and 5 have Kupyna-512 for all but PRF and F.
pub enum Category3And5 {}

impl Recipe for Category3And5 {
    type Format = formats::ShortBlock;
    type Messages =
        messages::HmacAndMgf1<hbs_kupyna::Kupyna512, hbs_kupyna::vartime::Kupyna512Vartime>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Kupyna256, nodes: Kupyna512 }
    }
}

/// The paper has Kupyna-256 for the message alone.
pub enum Paper {}

impl Recipe for Paper {
    type Format = formats::EarlyBlock;
    type Messages =
        messages::EarlyHmacAndMgf1<hbs_kupyna::Kupyna256, hbs_kupyna::vartime::Kupyna256Vartime>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Sha256, nodes: Sha256 }
    }
}

type Padded<H> = PlainSphincs<formats::ShortBlock, ByKernel<H>, false>;

/// All three categories, on one value at a time.
pub type PlainKupyna = TwoHashes<Padded<Kupyna256>, Padded<Kupyna512>, 24>;

/// `Paper`, on one value at a time.
pub type PlainPaper<const ROBUST: bool> =
    PlainSphincs<formats::EarlyBlock, ByKernel<Sha256>, ROBUST, 32>;

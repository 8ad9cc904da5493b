//! How the paper puts its hashes into the SHAKE construction of round 3.

use core::marker::PhantomData;
use hbs_core::internal::hash::plain::{ByKernel, PlainSphincs};

use hbs_core::hazmat::Seeds;
use hbs_core::internal::hash::lanes::Kernels;
use hbs_core::internal::hash::{Recipe, formats, messages};
use hbs_lanes::Family;
use hbs_lanes::LaneCipher;
use hbs_lsh::kernels::Lsh256;
use hbs_tandem_dm::kernels::{Fixed, FullFromZero};

/// LSH-256-256 hashes everything.
pub enum Lsh {}

impl Recipe for Lsh {
    type Format = formats::EarlyStream;
    type Messages = messages::HashAndMgf1<hbs_lsh::Lsh256_256>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Lsh256, nodes: Lsh256 }
    }
}

/// Tandem-DM over the cipher `C` pads only messages, since an address settles the length of any
/// other input.
pub struct Tandem<C>(PhantomData<C>);

impl<C: LaneCipher> Recipe for Tandem<C> {
    type Format = formats::EarlyStream;
    type Messages = messages::HashAndMgf1<FullFromZero<C>>;

    fn kernels(_: &Seeds<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Fixed::<C, true>::KERNELS, nodes: Fixed::<C, true>::KERNELS }
    }
}

/// Either recipe on one value at a time, over the hash `H`.
pub type Plain<H, const ROBUST: bool> = PlainSphincs<formats::EarlyStream, ByKernel<H>, ROBUST>;

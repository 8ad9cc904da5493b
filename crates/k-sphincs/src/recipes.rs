//! How the paper puts its hashes into the SHAKE construction of round 3.

use core::marker::PhantomData;

use hbs_core::internal::Key;
use hbs_core::internal::constructions::{Family, Kernels, Recipe, formats, messages};
use hbs_lanes::LaneCipher;
use hbs_lsh::kernels::Lsh256;
use hbs_tandem_dm::kernels::{Fixed, FullFromZero, IV_0};

/// LSH-256-256 hashes everything.
pub enum Lsh {}

impl Recipe for Lsh {
    type Format = formats::EarlyStream;
    type Messages = messages::HashAndMgf1<hbs_lsh::Lsh256_256>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Lsh256, nodes: Lsh256 }
    }
}

/// Tandem-DM over the cipher `C` pads only messages, since an address settles the length of any
/// other input.
pub struct Tandem<C>(PhantomData<C>);

impl<C: LaneCipher> Recipe for Tandem<C> {
    type Format = formats::EarlyStream;
    type Messages = messages::HashAndMgf1<FullFromZero<C>>;

    fn kernels(_: &Key<'_>) -> Kernels<impl Family, impl Family> {
        Kernels { values: Fixed::<C>::new(IV_0), nodes: Fixed::<C>::new(IV_0) }
    }
}

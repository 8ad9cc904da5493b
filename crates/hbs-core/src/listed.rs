//! From a named set as a type to its row in its crate's table.

use crate::lms;
use crate::lms::{Hss, Lms, LmsSet};
use crate::sphincs;
use crate::sphincs::SphincsSet;
use crate::typed::info::{Named, NamedSet, Names};
use crate::typed::set::ParameterSet;
use crate::xmss;
use crate::xmss::XmssSet;

/// A row of a table of any scheme.
#[derive(Clone, Copy)]
pub enum Row {
    /// A set of SPHINCS+.
    Sphincs(Named<&'static sphincs::scheme::Scheme>),
    /// A set of XMSS.
    Xmss(Named<&'static xmss::scheme::Scheme>),
    /// A set of LMS or HSS, which names itself.
    Lms(&'static lms::scheme::Scheme),
}

/// A set of some crate of sets, other than HBSS. The crate `hbsig` converts keys of these.
pub trait ListedSet: ParameterSet + NamedSet {
    #[doc(hidden)]
    const ROW: Row;
}

impl<
    H,
    const N: usize,
    const HP: usize,
    const D: usize,
    const A: usize,
    const K: usize,
    const LG_W: usize,
> ListedSet for sphincs::Sphincs<H, N, HP, D, A, K, LG_W>
where
    H: Names<Self>,
    Self: SphincsSet,
{
    const ROW: Row = Row::Sphincs(Named { info: H::INFO, scheme: Self::SCHEME });
}

impl<H, const N: usize, const HEIGHT: usize, const OID: u32> ListedSet
    for xmss::Xmss<H, N, HEIGHT, OID>
where
    H: Names<Self>,
    Self: XmssSet,
{
    const ROW: Row = Row::Xmss(Named { info: H::INFO, scheme: Self::SCHEME });
}

impl<H, const N: usize, const HEIGHT: usize, const D: usize, const OID: u32> ListedSet
    for xmss::XmssMt<H, N, HEIGHT, D, OID>
where
    H: Names<Self>,
    Self: XmssSet,
{
    const ROW: Row = Row::Xmss(Named { info: H::INFO, scheme: Self::SCHEME });
}

impl<H, const N: usize, const HEIGHT: usize, const W: usize> ListedSet for Lms<H, N, HEIGHT, W>
where
    Self: LmsSet + NamedSet,
{
    const ROW: Row = Row::Lms(Self::SCHEME);
}

impl<L> ListedSet for Hss<L>
where
    Self: LmsSet + NamedSet,
{
    const ROW: Row = Row::Lms(Self::SCHEME);
}

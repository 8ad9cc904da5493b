//! What the sets of XMSS and LMS have as types.

use crate::typed::set::ParameterSet;

/// A set whose keys sign with state: an [`XmssSet`](crate::xmss::XmssSet) or an
/// [`LmsSet`](crate::lms::LmsSet).
pub trait StatefulSet: ParameterSet {
    #[doc(hidden)]
    #[cfg(feature = "alloc")]
    const STATEFUL: &'static dyn super::scheme::Stateful;
}

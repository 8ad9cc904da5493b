//! The plain verifier of XMSS and XMSS^MT.

use crate::error::Error;
use crate::hash::xmss::{XmssFunctions, XmssHash};
use crate::parts::hypertree::Hypertree;
use crate::parts::plain::{Cursor, climb_hypertree};
use crate::parts::verify::Signed;

/// The trees of a set, and the size of the index that starts its signatures.
#[derive(Clone, Copy)]
pub struct XmssShape {
    pub(super) hypertree: Hypertree,
    pub(super) index_bytes: usize,
}

/// `XMSS_verify` and `XMSSMT_verify` (RFC 8391, algorithms 14 and 17).
#[inline(always)]
pub fn verify<H: XmssHash<N>, const N: usize>(
    XmssShape { hypertree, index_bytes }: &XmssShape,
    Signed { public_key, message, signature, options }: Signed<'_>,
) -> Result<(), Error> {
    let ([root, seed], []) = public_key.as_chunks::<N>() else { return Err(Error::InvalidKey) };
    options.check(false)?;
    let signature = &mut Cursor::new(signature);
    if signature.remaining() != index_bytes + N + hypertree.bytes() {
        return Err(Error::InvalidSignature);
    }
    let mut index = [0; 8];
    signature.fill(&mut index[8usize.saturating_sub(*index_bytes)..]);
    let index = u64::from_be_bytes(index);
    if index >> (hypertree.tree.height as usize * hypertree.layers) != 0 {
        return Err(Error::InvalidSignature);
    }
    let node = &mut [0; N];
    H::Functions::h_msg_into(&signature.take(), root, index, message, node)?;

    let (hash, site) = (&H::for_verifier(seed), hypertree.tree.key_pair(0, index));
    climb_hypertree(hash, hypertree, site, node, signature);
    signature.verdict(node == root)
}

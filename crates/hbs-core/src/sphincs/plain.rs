//! The plain verifier of SPHINCS+.

use super::parameters::Parameters;
use crate::error::Error;
use crate::hash::sphincs::{Dialect, HMsgKey, MessageHashes, SphincsHash};
use crate::parts::fors::Fors;
use crate::parts::hypertree::Hypertree;
use crate::parts::parsed::MAX_DIGEST;
use crate::parts::plain::{Cursor, climb_hypertree, fors_pk_from_sig};
use crate::parts::verify::Signed;

/// The numbers of a set, and the trees that they give.
#[derive(Clone, Copy)]
pub struct SphincsShape {
    pub(super) parameters: Parameters,
    pub(super) fors: Fors,
    pub(super) hypertree: Hypertree,
}

/// `slh_verify` and `slh_verify_internal` (FIPS 205, algorithms 24 and 20).
#[inline(always)]
pub fn verify<H: SphincsHash<N>, const N: usize>(
    SphincsShape { parameters, fors, hypertree }: &SphincsShape,
    Signed { public_key, message, signature, options }: Signed<'_>,
) -> Result<(), Error> {
    let ([pk_seed, pk_root], []) = public_key.as_chunks::<N>() else {
        return Err(Error::InvalidKey);
    };
    let (signature, has_framing) = (&mut Cursor::new(signature), H::DIALECT == Dialect::Fips205);
    options.check(has_framing)?;
    if signature.remaining() != N + fors.bytes() + hypertree.bytes() {
        return Err(Error::InvalidSignature);
    }
    let digest = &mut [0; MAX_DIGEST][..parameters.digest_bytes().min(MAX_DIGEST)];
    {
        // In a block, the room of R serves the trees again.
        let r = &mut [0; N];
        signature.fill(r);
        let key = HMsgKey { r, pk_seed, pk_root };
        options
            .with_frame(has_framing, message, |message| H::Messages::h_msg(key, message, digest))?;
    }

    let (hash, site) = (&H::for_verifier(pk_seed), parameters.split_digest(digest));
    let node = &mut fors_pk_from_sig(hash, fors, site, digest, signature);
    climb_hypertree(hash, hypertree, site, node, signature);
    signature.verdict(node == pk_root)
}

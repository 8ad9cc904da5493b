//! The ways to hash a message, over the `digest` traits.

use digest::common::BlockSizeUser;
use digest::{Digest, ExtendableOutput, KeyInit, Update};
use hmac::{Mac, SimpleHmac};

use crate::{Error, Message};

/// Passes `prefix`, then `message`, to `sink`.
pub fn feed(
    prefix: &[&[u8]],
    message: &mut dyn Message,
    sink: &mut dyn FnMut(&[u8]),
) -> Result<(), Error> {
    prefix.iter().for_each(|part| sink(part));
    message.feed(sink)
}

/// The start of the digest of `prefix ‖ message`.
pub fn hash<D: Digest>(
    prefix: &[&[u8]],
    message: &mut dyn Message,
    out: &mut [u8],
) -> Result<(), Error> {
    let mut hash = D::new();
    feed(prefix, message, &mut |piece| hash.update(piece))?;
    out.copy_from_slice(&hash.finalize()[..out.len()]);
    Ok(())
}

/// The start of the output of an XOF on `prefix ‖ message`.
pub fn xof<X: Default + ExtendableOutput>(
    prefix: &[&[u8]],
    message: &mut dyn Message,
    out: &mut [u8],
) -> Result<(), Error> {
    let mut xof = X::default();
    feed(prefix, message, &mut |piece| Update::update(&mut xof, piece))?;
    xof.finalize_xof_into(out);
    Ok(())
}

/// The start of the HMAC of `prefix ‖ message`.
pub fn hmac<D: Digest + BlockSizeUser>(
    key: &[u8],
    prefix: &[&[u8]],
    message: &mut dyn Message,
    out: &mut [u8],
) -> Result<(), Error> {
    let mut mac = SimpleHmac::<D>::new_from_slice(key).expect("HMAC takes any key");
    feed(prefix, message, &mut |piece| Mac::update(&mut mac, piece))?;
    out.copy_from_slice(&mac.finalize().as_bytes()[..out.len()]);
    Ok(())
}

/// Passes the pieces of MGF1 of `seed` (RFC 8017, appendix B.2.1) to `combine`, each with the part
/// of `out` that it covers.
pub fn mgf1<D: Digest>(seed: &[&[u8]], out: &mut [u8], combine: impl Fn(&mut u8, u8)) {
    for (counter, piece) in (0u32..).zip(out.chunks_mut(<D as Digest>::output_size())) {
        let hash = seed.iter().fold(D::new(), |hash, part| hash.chain_update(part));
        let digest = hash.chain_update(counter.to_be_bytes()).finalize();
        piece.iter_mut().zip(digest).for_each(|(out, byte)| combine(out, byte));
    }
}

/// Whether MGF1 in H_msg takes `R ‖ PK.seed` again, as it does since SPHINCS+ 3.1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rebind {
    /// MGF1 takes the inner digest alone.
    No,
    /// As in FIPS 205, section 11.2.
    Yes,
}

/// H_msg from a hash of fixed length.
pub fn h_msg_mgf1<D: Digest>(
    rebind: Rebind,
    [r, public_key]: [&[u8]; 2],
    message: &mut dyn Message,
    out: &mut [u8],
) -> Result<(), Error> {
    let mut inner = digest::Output::<D>::default();
    hash::<D>(&[r, public_key], message, &mut inner)?;
    let seed = [r, &public_key[..r.len()], &inner];
    mgf1::<D>(&seed[if rebind == Rebind::Yes { 0 } else { 2 }..], out, |out, byte| *out = byte);
    Ok(())
}

/// Implements `SphincsHash` in one of three ways: by an XOF, as in SLH-DSA-SHAKE; by HMAC and MGF1,
/// as in SLH-DSA-SHA2, with a hash that may be keyed and one that need not; or by two functions.
#[doc(hidden)]
#[macro_export]
macro_rules! sphincs_messages {
    ($layer:ident $(<$param:ident>)?, $sizes:tt: $dialect:ident, xof: $xof:ty) => {
        $crate::sphincs_messages!($layer $(<$param>)?, $sizes: $dialect,
            |[key, opt_rand, _], message, r| messages::xof::<$xof>(&[key, opt_rand], message, r),
            |inputs, message, out| messages::xof::<$xof>(&inputs, message, out)
        );
    };
    (
        $layer:ident $(<$param:ident>)?, $sizes:tt: $dialect:ident,
        hmac: $keyed:ty, mgf1: $hash:ty, rebind: $rebind:ident
    ) => {
        $crate::sphincs_messages!($layer $(<$param>)?, $sizes: $dialect,
            |[key, opt_rand, _], message, r| messages::hmac::<$keyed>(key, &[opt_rand], message, r),
            |inputs, message, out| {
                messages::h_msg_mgf1::<$hash>(messages::Rebind::$rebind, inputs, message, out)
            }
        );
    };
    ($layer:ident $(<$param:ident>)?, []: $dialect:ident, $prf_msg:expr, $h_msg:expr) => {};
    (
        $layer:ident $(<$param:ident>)?, [$n:literal $(, $more:literal)*]: $dialect:ident,
        $prf_msg:expr, $h_msg:expr
    ) => {
        const _: () = {
            #[allow(unused_imports)]
            use $crate::internal::{Dialect, MessageHash, SphincsHash, layers::messages};

            impl$(<const $param: bool>)? SphincsHash<$n> for $layer$(<$param>)? {
                const DIALECT: Dialect = Dialect::$dialect;
                const PRF_MSG: MessageHash<3> = $prf_msg;
                const H_MSG: MessageHash<2> = $h_msg;
            }
        };
        $crate::sphincs_messages!($layer $(<$param>)?, [$($more),*]: $dialect, $prf_msg, $h_msg);
    };
}

//! The ways to hash a message, over the `digest` traits.

use core::marker::PhantomData;

use digest::common::BlockSizeUser;
use digest::{Digest, ExtendableOutput, KeyInit, Update};
use hmac::{Mac, SimpleHmac};

use crate::sphincs::hash::{HMsgKey, MessageHashes, PrfMsgKey};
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

/// H_msg from a hash of fixed length, as MGF1 of `rebound` and of the hash of key and message.
fn h_msg_mgf1<D: Digest>(
    key: HMsgKey<'_>,
    rebound: [&[u8]; 2],
    message: &mut dyn Message,
    digest: &mut [u8],
) -> Result<(), Error> {
    let mut inner = digest::Output::<D>::default();
    hash::<D>(&[key.r, key.pk_seed, key.pk_root], message, &mut inner)?;
    mgf1::<D>(&[rebound[0], rebound[1], &inner], digest, |out, byte| *out = byte);
    Ok(())
}

/// The message hashes of SLH-DSA-SHAKE (FIPS 205, section 11.1), over the XOF `X`.
pub struct ByXof<X>(PhantomData<X>);

impl<X: Default + ExtendableOutput> MessageHashes for ByXof<X> {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        xof::<X>(&[key.sk_prf, key.opt_rand], message, r)
    }

    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        xof::<X>(&[key.r, key.pk_seed, key.pk_root], message, digest)
    }
}

/// The message hashes of SLH-DSA-SHA2 (FIPS 205, section 11.2): HMAC of `Secret`, and MGF1 of
/// `Public`. They are one hash, but only the first sees a secret and must take constant time.
pub struct HmacAndMgf1<Secret, Public = Secret>(PhantomData<(Secret, Public)>);

impl<Secret: Digest + BlockSizeUser, Public: Digest> MessageHashes for HmacAndMgf1<Secret, Public> {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        hmac::<Secret>(key.sk_prf, &[key.opt_rand], message, r)
    }

    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        h_msg_mgf1::<Public>(key, [key.r, key.pk_seed], message, digest)
    }
}

/// [`HmacAndMgf1`] as it was before SPHINCS+ 3.1, when MGF1 did not take `R ‖ PK.seed` again.
pub struct EarlyHmacAndMgf1<Secret, Public>(PhantomData<(Secret, Public)>);

impl<Secret: Digest + BlockSizeUser, Public: Digest> MessageHashes
    for EarlyHmacAndMgf1<Secret, Public>
{
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        HmacAndMgf1::<Secret>::prf_msg(key, message, r)
    }

    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        h_msg_mgf1::<Public>(key, [&[], &[]], message, digest)
    }
}

/// [`HmacAndMgf1`] with a plain hash of the key and the message in the place of HMAC.
pub struct HashAndMgf1<D>(PhantomData<D>);

impl<D: Digest> MessageHashes for HashAndMgf1<D> {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        hash::<D>(&[key.sk_prf, key.opt_rand], message, r)
    }

    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        h_msg_mgf1::<D>(key, [key.r, key.pk_seed], message, digest)
    }
}

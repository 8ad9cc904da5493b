//! The ways to hash a message, over the `digest` traits.

use core::marker::PhantomData;

use digest::common::BlockSizeUser;
use digest::{Digest, ExtendableOutput, KeyInit, Update};
use hmac::{Mac, SimpleHmac};

use super::sphincs::{HMsgKey, MessageHashes, PrfMsgKey};
use crate::error::Error;
use crate::message::source::Message;

/// Passes `prefix`, then `message`, to `sink`.
#[inline]
pub fn feed(
    prefix: &[&[u8]],
    message: &mut dyn Message,
    sink: &mut dyn FnMut(&[u8]),
) -> Result<(), Error> {
    prefix.iter().for_each(|part| sink(part));
    message.feed(sink)
}

/// A hash of fixed length that reads a message. Any type with the traits of `digest` is one.
pub trait MessageHash {
    /// The bytes of a digest.
    const OUTPUT: usize;

    /// Writes the start of the digest of `prefix ‖ message`.
    fn hash(prefix: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error>;
}

impl<D: Digest> MessageHash for D {
    const OUTPUT: usize = <D::OutputSize as digest::typenum::Unsigned>::USIZE;

    fn hash(prefix: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error> {
        let mut hash = D::new();
        feed(prefix, message, &mut |piece| hash.update(piece))?;
        out.iter_mut().zip(hash.finalize()).for_each(|(out, byte)| *out = byte);
        Ok(())
    }
}

/// `MessageHash::hash`.
#[inline(always)]
pub fn hash<D: MessageHash>(
    prefix: &[&[u8]],
    message: &mut dyn Message,
    out: &mut [u8],
) -> Result<(), Error> {
    D::hash(prefix, message, out)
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

/// H_msg from a hash of fixed length: MGF1 (RFC 8017, appendix B.2.1) of `rebound` and of the hash of
/// key and message.
#[inline]
fn h_msg_mgf1<D: MessageHash>(
    key: HMsgKey<'_>,
    rebound: [&[u8]; 2],
    message: &mut dyn Message,
    digest: &mut [u8],
) -> Result<(), Error> {
    let inner = &mut [0; 64][..D::OUTPUT];
    D::hash(&[key.r, key.pk_seed, key.pk_root], message, inner)?;
    for (counter, piece) in (0u32..).zip(digest.chunks_mut(D::OUTPUT)) {
        D::hash(&[rebound[0], rebound[1], inner], &mut &counter.to_be_bytes()[..], piece)?;
    }
    Ok(())
}

/// The message hashes of SLH-DSA-SHAKE (FIPS 205, section 11.1), over the XOF `X`.
pub struct ByXof<X>(PhantomData<X>);

impl<X: Default + ExtendableOutput> MessageHashes for ByXof<X> {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        xof::<X>(&[key.sk_prf, key.opt_rand], message, r)
    }

    #[inline]
    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        xof::<X>(&[key.r, key.pk_seed, key.pk_root], message, digest)
    }
}

/// The message hashes of SLH-DSA-SHA2 (FIPS 205, section 11.2): HMAC of `Secret`, and MGF1 of
/// `Public`. They are one hash, but only the first sees a secret and must take constant time.
pub struct HmacAndMgf1<Secret, Public = Secret>(PhantomData<(Secret, Public)>);

impl<Secret: Digest + BlockSizeUser, Public: MessageHash> MessageHashes
    for HmacAndMgf1<Secret, Public>
{
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        hmac::<Secret>(key.sk_prf, &[key.opt_rand], message, r)
    }

    #[inline]
    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        h_msg_mgf1::<Public>(key, [key.r, key.pk_seed], message, digest)
    }
}

/// [`HmacAndMgf1`] as it was before SPHINCS+ 3.1, when MGF1 did not take `R ‖ PK.seed` again.
pub struct EarlyHmacAndMgf1<Secret, Public>(PhantomData<(Secret, Public)>);

impl<Secret: Digest + BlockSizeUser, Public: MessageHash> MessageHashes
    for EarlyHmacAndMgf1<Secret, Public>
{
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        HmacAndMgf1::<Secret>::prf_msg(key, message, r)
    }

    #[inline]
    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        h_msg_mgf1::<Public>(key, [&[], &[]], message, digest)
    }
}

/// [`HmacAndMgf1`] with a plain hash of the key and the message in the place of HMAC.
pub struct HashAndMgf1<D>(PhantomData<D>);

impl<D: MessageHash> MessageHashes for HashAndMgf1<D> {
    fn prf_msg(key: PrfMsgKey<'_>, message: &mut dyn Message, r: &mut [u8]) -> Result<(), Error> {
        hash::<D>(&[key.sk_prf, key.opt_rand], message, r)
    }

    #[inline]
    fn h_msg(key: HMsgKey<'_>, message: &mut dyn Message, digest: &mut [u8]) -> Result<(), Error> {
        h_msg_mgf1::<D>(key, [key.r, key.pk_seed], message, digest)
    }
}

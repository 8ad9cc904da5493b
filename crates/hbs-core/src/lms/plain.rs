//! The plain verifier of LMS and HSS.

use super::family::{Level, LmsHash, Types};
use crate::error::Error;
use crate::hash::address::{AddressType, Site};
use crate::hash::formats::{D_MESG, ID_BYTES};
use crate::message::source::Message;
use crate::parts::plain::{Cursor, climb, wots_pk_from_sig};
use crate::parts::verify::Signed;
use crate::parts::wots::Wots;

/// What a public key tells of its set: the top level, and how many there are.
#[derive(Clone, Copy)]
pub struct LmsShape {
    pub(super) top: Level,
    pub(super) count: u32,
}

impl LmsShape {
    /// The key of the top tree, which has `len` bytes, if `key` is one of this set or its bare form.
    #[inline(always)]
    fn top_key<'k>(&self, types: Types, len: usize, key: &'k [u8]) -> Result<&'k [u8], Error> {
        let top_key = match key.split_first_chunk() {
            _ if self.count == 1 && key.len() == len => key,
            Some((count, rest))
                if u32::from_be_bytes(*count) == self.count && rest.len() == len =>
            {
                rest
            }
            _ => return Err(Error::InvalidKey),
        };
        if types.level_of(top_key) == Some(self.top) { Ok(top_key) } else { Err(Error::InvalidKey) }
    }

    /// Writes `bytes` to `key` in the form of HSS, if they are a key of this set.
    #[inline]
    pub(super) fn read_key(&self, types: Types, bytes: &[u8], key: &mut [u8]) -> Result<(), Error> {
        if self.count > 1 || bytes.len() + 4 != key.len() {
            Error::check_length("public key", key.len(), bytes.len())?;
        }
        let (count, top_key) = key.split_at_mut(4);
        top_key.copy_from_slice(self.top_key(types, top_key.len(), bytes)?);
        count.copy_from_slice(&self.count.to_be_bytes());
        Ok(())
    }
}

/// HSS verification (RFC 8554, section 6.3). With one level, key and signature may each be bare.
#[inline(always)]
pub fn verify<H: LmsHash<N>, const N: usize>(
    shape @ &LmsShape { top, count }: &LmsShape,
    Signed { public_key, message, signature, options }: Signed<'_>,
) -> Result<(), Error> {
    let key_bytes = const { H::FAMILY.key_bytes() };
    let top_key = shape.top_key(const { H::FAMILY.types }, key_bytes, public_key)?;
    options.check(false)?;
    let signature = &mut Cursor::new(signature);
    let is_bare = count == 1 && signature.remaining() == signature_bytes::<N>(top);
    if !is_bare && u32::from_be_bytes(signature.take()) != count - 1 {
        return signature.verdict(false);
    }

    // A lower key is read once, so that the bytes which were checked are the bytes which are used.
    let (mut key, mut level, mut lower) = (top_key, top, [0; 24 + 32]);
    let mut upper;
    for below in (0..count).rev() {
        let (start, len) = (signature.at, signature_bytes::<N>(level));
        if below > 0 {
            // A signature comes before the key that it signs.
            signature.at += len;
            signature.fill(&mut lower[..key_bytes]);
            signature.at = start;
        } else if signature.remaining() != len {
            break;
        }
        let signed: &mut dyn Message =
            if below > 0 { &mut &lower[..key_bytes] } else { &mut *message };
        let is_signed = lms_verify::<H, N>(level, key, signed, signature)?;
        if below == 0 {
            return signature.verdict(is_signed);
        }
        let Some(next) = const { H::FAMILY.types }.level_of(&lower).filter(|_| is_signed) else {
            break;
        };
        (upper, level, signature.at) = (lower, next, signature.at + key_bytes);
        key = &upper[..key_bytes];
    }
    signature.verdict(false)
}

#[inline(always)]
fn wots<const N: usize>(level: Level) -> Wots {
    let all = const { [Wots::new(N, 1), Wots::new(N, 2), Wots::new(N, 4), Wots::new(N, 8)] };
    all[level.w.trailing_zeros() as usize % 4]
}

/// The size of `q ‖ LM-OTS type ‖ C ‖ chains ‖ LMS type ‖ path`.
#[inline(always)]
fn signature_bytes<const N: usize>(level: Level) -> usize {
    12 + N + wots::<N>(level).bytes() + usize::from(level.height) * N
}

/// Whether the next signature, by one tree, leads from `message` to the root in `key` (RFC 8554,
/// algorithms 6 and 6a).
#[inline(always)]
fn lms_verify<H: LmsHash<N>, const N: usize>(
    level: Level,
    key: &[u8],
    message: &mut dyn Message,
    signature: &mut Cursor<'_>,
) -> Result<bool, Error> {
    let Some((start, root)) = key.split_first_chunk::<24>() else { return Ok(false) };
    let (lms_type, ots_type, id) = (&start[..4], &start[4..8], &start[8..]);
    let q: [u8; 4] = signature.take();
    let site = Site { key_pair: u32::from_be_bytes(q), ..Site::default() };
    if site.key_pair >> level.height != 0 || signature.take::<4>() != ots_type {
        return Ok(false);
    }
    let (mut c, mut digest) = ([0; N], [0; N]);
    signature.fill(&mut c);
    let hash_message = const { H::FAMILY.hash };
    hash_message(&[id, &q, &[D_MESG; 2], &c], message, &mut digest)?;

    let mut seed = [0; N];
    seed[..ID_BYTES].copy_from_slice(id);
    seed[ID_BYTES] = level.height;
    let hash = &H::for_verifier(&seed);
    let node = &mut wots_pk_from_sig(hash, wots::<N>(level), site, &digest, signature);
    if signature.take::<4>() != lms_type {
        return Ok(false);
    }
    let tree = &site.with_type(AddressType::TREE);
    climb(hash, tree, level.height.into(), site.key_pair, node, signature);
    Ok(node == root)
}

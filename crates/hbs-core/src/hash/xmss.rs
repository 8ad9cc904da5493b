//! The functions that XMSS is built from (RFC 8391, section 5.1; SP 800-208, section 5).

use core::marker::PhantomData;

use super::tweakable::TweakableHash;
use crate::error::Error;
use crate::message::source::Message;

/// The keyed functions of XMSS on one input at a time, with values of `N` bytes.
///
/// XMSS itself derives the keys and masks of F and H by `prf` from their addresses, as in RFC 8391,
/// algorithms 2 and 7. [`ForXmss`](crate::custom::ForXmss) makes a construction of these functions.
/// All but `h_msg` see secrets, and should take constant time.
pub trait XmssFunctions<const N: usize>: 'static {
    /// F, which takes a step along a WOTS+ chain. `value` is already masked.
    fn f(key: &[u8; N], value: &[u8; N]) -> [u8; N];

    /// H, which makes a node from its children, the left one first. They are already masked.
    fn h(key: &[u8; N], children: &[[u8; N]; 2]) -> [u8; N];

    /// PRF, which makes keys and masks from addresses, and the randomiser from an index.
    fn prf(key: &[u8; N], input: &[u8; 32]) -> [u8; N];

    /// PRF_keygen of SP 800-208, which makes the secret that starts a WOTS+ chain.
    fn prf_keygen(sk_seed: &[u8; N], pub_seed: &[u8; N], address: &[u8; 32]) -> [u8; N];

    /// H_msg, whose key is the randomiser `r`, the root and the index of the signature.
    fn h_msg(
        r: &[u8; N],
        root: &[u8; N],
        index: u64,
        message: &mut dyn Message,
    ) -> Result<[u8; N], Error>;

    /// `h_msg` in place, which takes less code where it is written out.
    fn h_msg_into(
        r: &[u8; N],
        root: &[u8; N],
        index: u64,
        message: &mut dyn Message,
        digest: &mut [u8; N],
    ) -> Result<(), Error> {
        Self::h_msg(r, root, index, message).map(|made| *digest = made)
    }
}

/// A construction for XMSS, with values of `N` bytes.
pub trait XmssHash<const N: usize>: TweakableHash<N> {
    /// The same functions on one input, for the two calls that are made once for each signature.
    type Functions: XmssFunctions<N>;
}

/// The hash of which RFC 8391 makes all the functions.
pub trait KeyedHash: 'static {
    /// Writes the hash of `key ‖ message`, for H_msg.
    fn hash_message(key: &[&[u8]], message: &mut dyn Message, out: &mut [u8]) -> Result<(), Error>;

    /// Writes the hash of an input whose first bytes settle its length, for the other functions.
    fn hash_fixed(input: &[&[u8]], out: &mut [u8]) {
        Self::hash_message(input, &mut &[0; 0], out).expect("bytes in memory can be read");
    }
}

/// The number that starts the input of each function.
#[derive(Clone, Copy)]
pub(crate) enum Domain {
    F = 0,
    H = 1,
    HMsg = 2,
    Prf = 3,
    PrfKeygen = 4,
}

impl Domain {
    /// The number in 64 bytes, of which an input takes the last `prefix_bytes`.
    #[inline(always)]
    pub(crate) fn bytes(self) -> [u8; 64] {
        let mut bytes = [0; 64];
        bytes[63] = self as u8;
        bytes
    }
}

/// The size of a `Domain` in an input. SP 800-208 shortens it for its 24-byte sets.
pub(crate) const fn prefix_bytes(n: usize) -> usize {
    if n == 24 { 4 } else { n }
}

/// The functions that RFC 8391 makes of the hash `K`.
pub struct Rfc8391<K>(PhantomData<K>);

fn keyed<K: KeyedHash, const N: usize>(domain: Domain, key: &[u8], x: &[u8], y: &[u8]) -> [u8; N] {
    let mut out = [0; N];
    K::hash_fixed(&[&domain.bytes()[64 - prefix_bytes(N)..], key, x, y], &mut out);
    out
}

impl<K: KeyedHash, const N: usize> XmssFunctions<N> for Rfc8391<K> {
    fn f(key: &[u8; N], value: &[u8; N]) -> [u8; N] {
        keyed::<K, N>(Domain::F, key, value, &[])
    }

    fn h(key: &[u8; N], [left, right]: &[[u8; N]; 2]) -> [u8; N] {
        keyed::<K, N>(Domain::H, key, left, right)
    }

    fn prf(key: &[u8; N], input: &[u8; 32]) -> [u8; N] {
        keyed::<K, N>(Domain::Prf, key, input, &[])
    }

    fn prf_keygen(sk_seed: &[u8; N], pub_seed: &[u8; N], address: &[u8; 32]) -> [u8; N] {
        keyed::<K, N>(Domain::PrfKeygen, sk_seed, pub_seed, address)
    }

    #[inline]
    fn h_msg(
        r: &[u8; N],
        root: &[u8; N],
        index: u64,
        message: &mut dyn Message,
    ) -> Result<[u8; N], Error> {
        let mut digest = [0; N];
        Self::h_msg_into(r, root, index, message, &mut digest).map(|()| digest)
    }

    #[inline]
    fn h_msg_into(
        r: &[u8; N],
        root: &[u8; N],
        index: u64,
        message: &mut dyn Message,
        digest: &mut [u8; N],
    ) -> Result<(), Error> {
        let domain = [&[0; N][..prefix_bytes(N) - 1], &[Domain::HMsg as u8]];
        K::hash_message(
            &[domain[0], domain[1], r, root, &[0; N][8..], &index.to_be_bytes()],
            message,
            digest,
        )
    }
}

//! The keyed, masked functions of XMSS (RFC 8391, sections 3 to 5; SP 800-208, section 5).

use hbs_lanes::Secrecy;

use super::hashes::{PlainHash, ShortInput};
use crate::hash::address::{Address, Position};
use crate::hash::tweakable::TweakableHash;
use crate::hash::xmss::{Domain, prefix_bytes};

/// XMSS over the hash `P`, with values of at most `MOST` bytes.
///
/// `KEPT` is 1 for a hash whose block the domain and the key of PRF can fill, and otherwise 0.
pub struct PlainXmss<P, const MOST: usize, const KEPT: usize = 0> {
    seed: [u8; MOST],
    /// The hash after the first `kept_bytes` of an input of PRF.
    kept: [P; KEPT],
}

impl<P: PlainHash, const MOST: usize, const KEPT: usize> PlainXmss<P, MOST, KEPT> {
    /// The domain and the key of PRF, if they are whole blocks, and otherwise nothing.
    const fn kept_bytes(n: usize) -> usize {
        if (prefix_bytes(n) + n).is_multiple_of(P::BLOCK) {
            KEPT * (prefix_bytes(n) + n)
        } else {
            0
        }
    }

    /// Where the address starts in what is left of an input of PRF.
    const fn address_at(n: usize) -> usize {
        prefix_bytes(n) + n - Self::kept_bytes(n)
    }

    /// Writes what is left of the input of PRF for `address`, over zeros.
    #[inline(never)]
    fn put_address<const N: usize>(&self, input: &mut ShortInput<N>, address: &Address) {
        if Self::kept_bytes(N) == 0 {
            input.put(prefix_bytes(N) - 1, &[Domain::Prf as u8]);
            input.put(prefix_bytes(N), &self.seed[..N]);
        }
        input.put(Self::address_at(N), &address.to_xmss_bytes(0));
    }

    /// Writes the key (`key_and_mask` is 0) or a mask of the address in `input`.
    #[inline(never)]
    fn key_or_mask<const N: usize>(
        &self,
        input: &mut ShortInput<N>,
        key_and_mask: u8,
        out: &mut [u8; N],
    ) {
        let (kept, len) = (Self::kept_bytes(N), Self::address_at(N) + 32);
        input.put(len - 1, &[key_and_mask]);
        let prefix = self.kept.first().filter(|_| kept > 0).map(|hash| (hash, kept));
        P::hash_short(prefix, input.bytes(), len, out);
    }
}

fn absorb_domain<const N: usize>(hash: &mut impl PlainHash, domain: Domain) {
    hash.update(&[0; N][..prefix_bytes(N) - 1]);
    hash.update(&[domain as u8]);
}

#[inline(always)]
fn xor(mask: &mut [u8], value: &[u8]) {
    for (mask, word) in mask.as_chunks_mut().0.iter_mut().zip(value.as_chunks().0) {
        *mask = (u64::from_ne_bytes(*mask) ^ u64::from_ne_bytes(*word)).to_ne_bytes();
    }
}

impl<P: PlainHash, const N: usize, const MOST: usize, const KEPT: usize> TweakableHash<N>
    for PlainXmss<P, MOST, KEPT>
{
    #[inline(never)]
    fn new(pk_seed: &[u8; N]) -> Self {
        let mut this =
            Self { seed: [0; MOST], kept: core::array::from_fn(|_| P::new(&[], Secrecy::Secret)) };
        this.seed[..N].copy_from_slice(pk_seed);
        if let Some(hash) = this.kept.first_mut().filter(|_| Self::kept_bytes(N) > 0) {
            absorb_domain::<N>(hash, Domain::Prf);
            hash.update(pk_seed);
        }
        this
    }

    /// PRF_keygen of SP 800-208.
    fn prf(&self, address: Address, sk_seed: &[u8; N]) -> [u8; N] {
        let mut hash = P::new(&[], Secrecy::Secret);
        absorb_domain::<N>(&mut hash, Domain::PrfKeygen);
        hash.update(sk_seed);
        hash.update(&self.seed[..N]);
        hash.update(&address.of_use().to_xmss_bytes(0));
        hash.finish()
    }

    fn f(&self, address: Address, value: &[u8; N]) -> [u8; N] {
        let mut value = *value;
        self.chain(address, &mut value, 1);
        value
    }

    /// `RAND_HASH` (RFC 8391, algorithm 7).
    #[inline(never)]
    fn h(&self, address: Address, children: &[[u8; N]; 2]) -> [u8; N] {
        let mut parts = [[0; N]; 4];
        parts[0][N - 1] = Domain::H as u8;
        {
            let mut input = ShortInput::ZEROS;
            self.put_address(&mut input, &address.at(address.position.by_children()));
            for (key_and_mask, part) in (0..).zip(&mut parts[1..]) {
                self.key_or_mask(&mut input, key_and_mask, part);
            }
        }
        xor(parts[2..].as_flattened_mut(), children.as_flattened());
        let mut hash = P::new(&[], Secrecy::Secret);
        hash.update(&parts.as_flattened()[N - prefix_bytes(N)..]);
        hash.finish()
    }

    #[inline(always)]
    fn t(&self, address: Address, count: usize, value: impl FnMut(usize, &mut [u8; N])) -> [u8; N] {
        ltree(self, address, count, value)
    }

    /// `chain` (RFC 8391, algorithm 2). Both inputs are made once, and the domain of F is zeros.
    #[inline(never)]
    fn chain(&self, address: Address, value: &mut [u8; N], steps: u8) {
        let (mut for_prf, mut for_f) = (ShortInput::ZEROS, ShortInput::<N>::ZEROS);
        self.put_address(&mut for_prf, &address);
        for _ in 0..steps {
            let [key, mask, ..] = for_f.bytes()[prefix_bytes(N)..].as_chunks_mut::<N>().0 else {
                break;
            };
            self.key_or_mask(&mut for_prf, 0, key);
            self.key_or_mask(&mut for_prf, 1, mask);
            xor(mask, value);
            P::hash_short(None, for_f.bytes(), prefix_bytes(N) + 2 * N, value);
            for_prf.count_up(Self::address_at(N) + 27);
        }
    }
}

/// `ltree` (RFC 8391, algorithm 8). A set knows its count when it is compiled, and so keeps only the
/// least stack that serves.
#[inline(always)]
pub(super) fn ltree<const N: usize>(
    hash: &impl TweakableHash<N>,
    address: Address,
    count: usize,
    value: impl FnMut(usize, &mut [u8; N]),
) -> [u8; N] {
    match count {
        ..128 => fold::<N, 7>(hash, address, count, value),
        128..256 => fold::<N, 8>(hash, address, count, value),
        _ => fold::<N, 31>(hash, address, count, value),
    }
}

/// The L-tree of fewer than 2^`DEPTH` values, folded as they come.
///
/// Left children wait on a stack for their siblings. Bit z of the number of a value says whether one
/// of height z does. The last value has no sibling to wait for, so it moves up until it meets one.
#[inline(always)]
fn fold<const N: usize, const DEPTH: usize>(
    hash: &impl TweakableHash<N>,
    address: Address,
    count: usize,
    mut value: impl FnMut(usize, &mut [u8; N]),
) -> [u8; N] {
    debug_assert!(count >> DEPTH == 0);
    let (mut stack, mut top) = ([[0; N]; DEPTH], 0);
    for i in 0..count {
        value(i, &mut stack[top.min(DEPTH - 1)]);
        for z in 0..DEPTH as u32 {
            let pair = stack.get_mut(..=top).and_then(|nodes| nodes.last_chunk_mut());
            match pair {
                Some(pair) if i >> z & 1 == 1 => {
                    pair[0] = hash.h(address.at(Position::node(z + 1, i as u32 >> (z + 1))), pair);
                    top -= 1;
                }
                _ if i + 1 < count => break,
                _ => {}
            }
        }
        top += 1;
    }
    stack[0]
}

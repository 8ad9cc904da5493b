//! WOTS+ (FIPS 205, section 5; RFC 8391, section 3). With other hashes it is also LM-OTS
//! (RFC 8554, section 4).

use hbs_lanes::MAX_LANES;

use super::parsed::Parsed;
use crate::hash::address::{AddressType, Position, Site};
use crate::hash::scheduler::{Chains, MAX_CHAINS, Scheduler, WotsShape};
use crate::system::scratch::with_scratch;

/// WOTS+, the one-time signature (FIPS 205, section 5). **A key that signs two values can be forged.**
///
/// A key is some hash *chains*. Each digit of the value, and of its checksum, says how far along its
/// chain the signature lies. The address of a key gives its layer, tree and key pair.
///
/// ```
/// use hbs_core::{Address, hazmat::{Wots, with_keys}};
///
/// let (wots, at) = (Wots::new(16, 4), Address::new().key_pair(5));
/// with_keys::<hbs_standard::slh_dsa::Sha2, 16, _>(&[1; 16], &[2; 16], |hash| {
///     let (mut public_key, mut value, mut signature) = ([0; 16], [7; 16], vec![0; wots.bytes()]);
///     wots.pk_gen(hash, at, &mut public_key);
///     wots.sign(hash, at, &value, &mut signature);
///     wots.pk_from_sig(hash, at, &signature, &mut value);
///     assert_eq!(value, public_key);
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Wots {
    n: usize,
    lg_w: usize,
    /// The number of chains for the digits of the value, and of all.
    len1: usize,
    len: usize,
}

/// A one-time signature that is to be made.
#[cfg(feature = "alloc")]
pub(crate) struct Request<'a> {
    pub site: Site,
    pub value: &'a [u8],
    pub signature: &'a mut [u8],
}

impl Wots {
    /// Keys that sign `n` bytes, a multiple of 8 from 16 to 64, in digits of `lg_w` bits, at most 8.
    pub const fn new(n: usize, lg_w: usize) -> Self {
        assert!(n >= 16 && n <= 64 && n.is_multiple_of(8), "N is a multiple of 8 from 16 to 64");
        let len1 = (8 * n).div_ceil(lg_w);
        let len = len1 + (len1 * ((1 << lg_w) - 1)).ilog2() as usize / lg_w + 1;
        assert!(lg_w <= 8 && len <= MAX_CHAINS);
        Self { n, lg_w, len1, len }
    }

    /// The steps of a whole chain, w − 1.
    #[inline(always)]
    pub(super) const fn steps(self) -> usize {
        (1 << self.lg_w) - 1
    }

    /// The number of chains.
    #[inline(always)]
    pub(crate) const fn len(self) -> usize {
        self.len
    }

    /// The calls of PRF and F that make a public key.
    #[cfg(feature = "alloc")]
    pub(crate) const fn hashes(self) -> u64 {
        (self.len() as u64) << self.lg_w
    }

    /// The size of a signature.
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        self.len() * self.n
    }

    /// Digit `i` of `value` and then of its checksum, which the calls for the earlier digits have
    /// summed. That is `base_2b` (FIPS 205, algorithm 4) or `base_w` (RFC 8391, algorithm 1). If the
    /// digits do not divide the value, zero bits follow it.
    #[inline(always)]
    pub(super) fn digit(self, value: &[u8], i: usize, checksum: &mut usize) -> u8 {
        if i >= self.len1 {
            return (*checksum >> (self.lg_w * (self.len - 1 - i)) & self.steps()) as u8;
        }
        let byte = |at: usize| usize::from(*value.get(i * self.lg_w / 8 + at).unwrap_or(&0));
        let digit = (byte(0) << 8 | byte(1)) >> (16 - i * self.lg_w % 8 - self.lg_w) & self.steps();
        *checksum += self.steps() - digit;
        digit as u8
    }

    /// All the digits, in `digits`.
    pub(crate) fn digits<'a>(self, value: &[u8], digits: &'a mut [u8; MAX_CHAINS]) -> &'a [u8] {
        let (digits, mut checksum) = (&mut digits[..self.len], 0);
        for (i, digit) in digits.iter_mut().enumerate() {
            *digit = self.digit(value, i, &mut checksum);
        }
        digits
    }

    /// `WOTS_genSK` (RFC 8391, algorithm 3), with the secrets derived by PRF.
    fn sk_gen(scheduler: &mut Scheduler<'_>, site: Site, secrets: &mut [u8]) {
        scheduler.secrets(site, |chain| Position::chain(chain, 0), 0, secrets);
    }

    /// `wots_pkGen` (FIPS 205, algorithm 6), or `WOTS_genPK` (RFC 8391, algorithm 4) with its
    /// L-tree. Fills `public_keys` with those of the key pairs from `first` on.
    pub fn pk_gen(
        self,
        scheduler: &mut Scheduler<'_>,
        first: impl Into<Site>,
        public_keys: &mut [u8],
    ) {
        scheduler.wots_leaves(first.into(), self.shape(), public_keys, None);
    }

    pub(super) const fn shape(self) -> WotsShape {
        WotsShape { len: self.len, steps: self.steps() }
    }

    /// `wots_sign` (FIPS 205, algorithm 7; RFC 8391, algorithm 5).
    pub fn sign(
        self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        value: &[u8],
        signature: &mut [u8],
    ) {
        let (site, mut digits) = (at.into(), [0; MAX_CHAINS]);
        let digits = self.digits(value, &mut digits);
        Self::sk_gen(scheduler, site, signature);
        scheduler.chains(site, &[0; MAX_CHAINS][..self.len], digits, signature);
    }

    /// `sign` for each request, into its signature at `offset`.
    #[cfg(feature = "alloc")]
    pub(crate) fn sign_many(
        self,
        scheduler: &mut Scheduler<'_>,
        requests: &mut [Request<'_>],
        offset: usize,
    ) {
        // So few have too few chains of any one length.
        if requests.len() < 4 {
            for Request { site, value, signature } in requests {
                self.sign(scheduler, *site, value, &mut signature[offset..][..self.bytes()]);
            }
            return;
        }
        let mut chains = alloc::vec::Vec::with_capacity(requests.len() * self.len);
        for Request { site, value, signature } in requests {
            let ends = signature[offset..].chunks_exact_mut(self.n);
            for ((chain, &steps), end) in (0..).zip(self.digits(value, &mut [0; _])).zip(ends) {
                chains.push(crate::hash::scheduler::FromSecret { site, chain, steps, end });
            }
        }
        scheduler.chains_from_secrets(&mut chains);
    }

    /// `wots_pkFromSig` (FIPS 205, algorithm 8), or `WOTS_pkFromSig` (RFC 8391, algorithm 6) with
    /// its L-tree. Replaces the signed `value` by the public key that `signature` leads to.
    pub fn pk_from_sig(
        self,
        scheduler: &mut Scheduler<'_>,
        at: impl Into<Site>,
        signature: &[u8],
        value: &mut [u8],
    ) {
        let batch = &mut [Parsed::of_part(at.into(), signature)];
        with_scratch(self.bytes(), &mut |ends| self.pk_from_sigs(scheduler, batch, value, ends));
    }

    /// `pk_from_sig` of each signature side by side. `ends` has the size of them all.
    pub(crate) fn pk_from_sigs(
        self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        ends: &mut [u8],
    ) {
        let (n, row) = (self.n, batch.len() * self.n);
        let (mut sites, mut digits) = ([Site::default(); MAX_LANES], [0; MAX_CHAINS]);
        let last_steps = &[self.steps() as u8; MAX_CHAINS][..self.len];
        for (i, parsed) in batch.iter_mut().enumerate() {
            let (signature, column) = (parsed.take(self.bytes()), &mut ends[i * n..]);
            if row == n {
                column.copy_from_slice(signature);
            } else {
                for (end, start) in column.chunks_mut(row).zip(signature.chunks_exact(n)) {
                    end[..n].copy_from_slice(start);
                }
            }
            let starts = self.digits(&values[i * n..][..n], &mut digits);
            let chains = Chains { starts, ends: last_steps, values: column, stride: row };
            scheduler.strided_chains(parsed.site, chains);
            sites[i] = parsed.site.with_type(AddressType::WOTS_PK);
        }
        scheduler.compress(&sites[..batch.len()], ends);
        values.copy_from_slice(&ends[..row]);
    }
}

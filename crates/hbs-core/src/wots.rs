//! WOTS+ (FIPS 205, section 5; RFC 8391, section 3). With other hashes it is also LM-OTS
//! (RFC 8554, section 4).

use hbs_lanes::MAX_LANES;

use crate::address::{AddressType, Position, Site};
use crate::parsed::Parsed;
use crate::scheduler::{Capture, Chains, MAX_CHAINS, Scheduler, WotsShape};

/// A WOTS+ key signs `n` bytes in digits of `lg_w` bits.
#[derive(Clone, Copy, Debug)]
pub struct Wots {
    n: usize,
    lg_w: usize,
}

impl Wots {
    pub(crate) const fn new(n: usize, lg_w: usize) -> Self {
        assert!(n >= 16 && n <= 64 && n.is_multiple_of(8), "N is a multiple of 8 from 16 to 64");
        assert!(lg_w >= 1 && lg_w <= 8 && Self { n, lg_w }.len() <= MAX_CHAINS);
        Self { n, lg_w }
    }

    /// The steps of a whole chain, w − 1.
    const fn steps(self) -> usize {
        (1 << self.lg_w) - 1
    }

    const fn len1(self) -> usize {
        (8 * self.n).div_ceil(self.lg_w)
    }

    /// The number of chains.
    pub(crate) const fn len(self) -> usize {
        self.len1() + (self.len1() * self.steps()).ilog2() as usize / self.lg_w + 1
    }

    /// The calls of PRF and F that make a public key.
    pub(crate) const fn hashes(self) -> u64 {
        (self.len() as u64) << self.lg_w
    }

    /// The size of a signature.
    pub(crate) const fn bytes(self) -> usize {
        self.len() * self.n
    }

    /// The digits of `value`, then those of their checksum. If the digits do not divide the value,
    /// zero bits follow it.
    pub(crate) fn digits<'a>(self, value: &[u8], digits: &'a mut [u8; MAX_CHAINS]) -> &'a [u8] {
        let (message, checksum) = digits[..self.len()].split_at_mut(self.len1());
        let mut sum = 0;
        for (digit, found) in message.iter_mut().zip(base_2b(value, self.lg_w)) {
            *digit = found as u8;
            sum += self.steps() - found as usize;
        }
        for digit in checksum.iter_mut().rev() {
            *digit = (sum & self.steps()) as u8;
            sum >>= self.lg_w;
        }
        &digits[..self.len()]
    }

    /// `WOTS_genSK` (RFC 8391, algorithm 3), with the secrets derived by PRF.
    fn sk_gen(scheduler: &mut Scheduler<'_>, site: Site, secrets: &mut [u8]) {
        scheduler.secrets(site, |chain| Position::chain(chain, 0), 0, secrets);
    }

    /// `wots_pkGen` (FIPS 205, algorithm 6), or `WOTS_genPK` (RFC 8391, algorithm 4) with its
    /// L-tree. Fills `leaves` with the public keys from `first.key_pair` on.
    pub(crate) fn pk_gen(
        self,
        scheduler: &mut Scheduler<'_>,
        first: Site,
        leaves: &mut [u8],
        capture: Option<&mut Capture<'_>>,
    ) {
        let shape = WotsShape { len: self.len(), steps: self.steps() };
        scheduler.wots_leaves(first, shape, leaves, capture);
    }

    /// `wots_sign` (FIPS 205, algorithm 7; RFC 8391, algorithm 5).
    pub(crate) fn sign(
        self,
        scheduler: &mut Scheduler<'_>,
        site: Site,
        value: &[u8],
        signature: &mut [u8],
    ) {
        let mut digits = [0; MAX_CHAINS];
        let (from, to) = (&[0; MAX_CHAINS][..self.len()], self.digits(value, &mut digits));
        Self::sk_gen(scheduler, site, signature);
        scheduler.chain(site, Chains { from, to, values: signature, stride: self.n });
    }

    /// `wots_pkFromSig` (FIPS 205, algorithm 8), or `WOTS_pkFromSig` (RFC 8391, algorithm 6) with
    /// its L-tree. Replaces each signed value by the public key that its signature leads to.
    ///
    /// `ends` is room for the chain ends of the whole batch.
    pub(crate) fn pk_from_sig(
        self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        ends: &mut [u8],
    ) {
        let (n, row) = (self.n, values.len());
        let mut sites = [Site::default(); MAX_LANES];
        for (i, (parsed, value)) in batch.iter_mut().zip(values.chunks_exact(n)).enumerate() {
            self.finish_chains(scheduler, parsed, value, &mut ends[i * n..], row);
            sites[i] = parsed.site.with_type(AddressType::WOTS_PK);
        }
        scheduler.compress(&sites[..batch.len()], ends);
        values.copy_from_slice(&ends[..row]);
    }

    /// Writes the chain ends that a signature of `value` leads to, `stride` bytes apart.
    fn finish_chains(
        self,
        scheduler: &mut Scheduler<'_>,
        parsed: &mut Parsed<'_>,
        value: &[u8],
        ends: &mut [u8],
        stride: usize,
    ) {
        let signature = parsed.take(self.bytes());
        if stride == self.n {
            ends.copy_from_slice(signature);
        } else {
            for (end, start) in ends.chunks_mut(stride).zip(signature.chunks_exact(self.n)) {
                end[..self.n].copy_from_slice(start);
            }
        }
        let mut digits = [0; MAX_CHAINS];
        let from = self.digits(value, &mut digits);
        let to = &[self.steps() as u8; MAX_CHAINS][..self.len()];
        scheduler.chain(parsed.site, Chains { from, to, values: ends, stride });
    }
}

/// `base_2b` (FIPS 205, algorithm 4) or `base_w` (RFC 8391, algorithm 1) reads `bytes` as integers
/// of `bits` bits, most significant first. Zeros follow their end.
pub(crate) fn base_2b(bytes: &[u8], bits: usize) -> impl Iterator<Item = u32> {
    let (mut bytes, mut total, mut held) = (bytes.iter(), 0u64, 0);
    core::iter::repeat_with(move || {
        while held < bits {
            total = total << 8 | u64::from(bytes.next().copied().unwrap_or(0));
            held += 8;
        }
        held -= bits;
        (total >> held & ((1 << bits) - 1)) as u32
    })
}

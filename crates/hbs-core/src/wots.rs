//! WOTS+ (FIPS 205, section 5; RFC 8391, section 3). With other hashes it is also LM-OTS
//! (RFC 8554, section 4).

use core::ops::Range;

use hbs_lanes::{COMPACT, VERIFIER_LANES};

use crate::address::{AddressType, Position, Site};
use crate::parsed::Parsed;
use crate::scheduler::{Capture, Chains, MAX_CHAINS, Scheduler, WotsShape};
use crate::scratch::SMALL_SCRATCH;

/// A WOTS+ key signs `n` bytes in digits of `lg_w` bits.
#[derive(Clone, Copy, Debug)]
pub struct Wots {
    n: usize,
    lg_w: usize,
    /// The number of chains for the digits of the value, and of all.
    len1: usize,
    len: usize,
}

impl Wots {
    pub(crate) const fn new(n: usize, lg_w: usize) -> Self {
        assert!(n >= 16 && n <= 64 && n.is_multiple_of(8), "N is a multiple of 8 from 16 to 64");
        let len1 = (8 * n).div_ceil(lg_w);
        let len = len1 + (len1 * ((1 << lg_w) - 1)).ilog2() as usize / lg_w + 1;
        assert!(lg_w <= 8 && len <= MAX_CHAINS);
        Self { n, lg_w, len1, len }
    }

    /// The steps of a whole chain, w − 1.
    const fn steps(self) -> usize {
        (1 << self.lg_w) - 1
    }

    /// The number of chains.
    pub(crate) const fn len(self) -> usize {
        self.len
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
        let (message, checksum) = digits[..self.len()].split_at_mut(self.len1);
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
        let digits = self.digits(value, &mut digits);
        Self::sk_gen(scheduler, site, signature);
        scheduler
            .chain(site, Chains { first: 0, digits, end: None, values: signature, stride: self.n });
    }

    /// `wots_pkFromSig` (FIPS 205, algorithm 8), or `WOTS_pkFromSig` (RFC 8391, algorithm 6) with
    /// its L-tree. Replaces each signed value by the public key that its signature leads to.
    ///
    /// `ends` has the size that `room_for_ends` gives.
    pub(crate) fn pk_from_sig(
        self,
        scheduler: &mut Scheduler<'_>,
        batch: &mut [Parsed<'_>],
        values: &mut [u8],
        ends: &mut [u8],
    ) {
        let width = batch.len().clamp(1, VERIFIER_LANES);
        let (n, row, mut first) = (self.n, width * self.n, 0);
        let mut sites = [Site::default(); VERIFIER_LANES];
        while first < self.len {
            let chains = first..self.len.min(first + ends.len() / row);
            let ends = &mut ends[..chains.len() * row];
            for i in 0..width {
                let (value, ends) = (&values[i * n..][..n], &mut ends[i * n..]);
                self.finish_chains(scheduler, &mut batch[i], value, chains.clone(), ends, row);
                sites[i] = batch[i].site.with_type(AddressType::WOTS_PK);
            }
            scheduler.compress(&sites[..width], first, self.len, ends);
            first = chains.end;
        }
        values.copy_from_slice(&ends[..row]);
    }

    /// The bytes that hold the chain ends of `width` signatures. A microcontroller has little stack,
    /// and passes them to T a few at a time.
    pub(crate) fn room_for_ends(self, scheduler: &mut Scheduler<'_>, width: usize) -> usize {
        if COMPACT && scheduler.has_t() { SMALL_SCRATCH } else { width * self.bytes() }
    }

    /// Writes the ends that some `chains` of a signature of `value` lead to, `stride` bytes apart.
    fn finish_chains(
        self,
        scheduler: &mut Scheduler<'_>,
        parsed: &mut Parsed<'_>,
        value: &[u8],
        chains: Range<usize>,
        ends: &mut [u8],
        stride: usize,
    ) {
        let signature = parsed.take(chains.len() * self.n);
        if VERIFIER_LANES == 1 || stride == self.n {
            ends.copy_from_slice(signature);
        } else {
            for (end, start) in ends.chunks_mut(stride).zip(signature.chunks_exact(self.n)) {
                end[..self.n].copy_from_slice(start);
            }
        }
        let mut digits = [0; MAX_CHAINS];
        let (first, end) = (chains.start, Some(self.steps() as u8));
        let digits = &self.digits(value, &mut digits)[chains];
        scheduler.chain(parsed.site, Chains { first, digits, end, values: ends, stride });
    }
}

/// `base_2b` (FIPS 205, algorithm 4) or `base_w` (RFC 8391, algorithm 1) reads `bytes` as integers
/// of `bits` bits, most significant first. Zeros follow their end.
fn base_2b(bytes: &[u8], bits: usize) -> impl Iterator<Item = u32> {
    let (mut bytes, mut total, mut held) = (bytes.iter(), 0u32, 0);
    core::iter::repeat_with(move || {
        while held < bits {
            total = total << 8 | u32::from(bytes.next().copied().unwrap_or(0));
            held += 8;
        }
        held -= bits;
        total >> held & ((1 << bits) - 1)
    })
}

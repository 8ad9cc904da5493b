//! WOTS+ (FIPS 205, section 5; RFC 8391, section 3).

use crate::address::{Position, Site};
use crate::scheduler::{Capture, MAX_CHAINS, Scheduler};

/// Signs `n` bytes in digits of `lg_w` bits.
#[derive(Clone, Copy, Debug)]
pub struct Wots {
    n: usize,
    lg_w: usize,
}

impl Wots {
    pub(crate) const fn new(n: usize, lg_w: usize) -> Self {
        assert!(n >= 16 && n <= 64 && n.is_multiple_of(8), "N is a multiple of 8 from 16 to 64");
        assert!(lg_w >= 2 && lg_w <= 8, "a Winternitz digit has 2 to 8 bits");
        Self { n, lg_w }
    }

    /// The steps of a whole chain, w − 1.
    pub(crate) const fn steps(self) -> usize {
        (1 << self.lg_w) - 1
    }

    const fn len1(self) -> usize {
        (8 * self.n).div_ceil(self.lg_w)
    }

    /// The number of chains.
    pub(crate) const fn len(self) -> usize {
        self.len1() + (self.len1() * self.steps()).ilog2() as usize / self.lg_w + 1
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

    /// The leaves from `first.leaf` on.
    pub(crate) fn leaves(
        self,
        scheduler: &mut Scheduler<'_>,
        first: Site,
        leaves: &mut [u8],
        capture: Option<&mut Capture<'_>>,
    ) {
        scheduler.wots_leaves(first, (self.len(), self.steps()), leaves, capture);
    }

    /// FIPS 205, algorithm 7.
    pub(crate) fn sign(
        self,
        scheduler: &mut Scheduler<'_>,
        site: Site,
        value: &[u8],
        signature: &mut [u8],
    ) {
        let mut digits = [0; MAX_CHAINS];
        let digits = self.digits(value, &mut digits);
        scheduler.secrets(site, |chain| Position(chain as u32, 0), 0, signature);
        scheduler.advance(site, &[0; MAX_CHAINS][..self.len()], digits, signature, self.n);
    }

    /// The chain ends that a signature of `value` leads to, `stride` bytes apart in `ends`.
    pub(crate) fn ends(
        self,
        scheduler: &mut Scheduler<'_>,
        site: Site,
        value: &[u8],
        signature: &[u8],
        (ends, stride): (&mut [u8], usize),
    ) {
        if stride == self.n {
            ends.copy_from_slice(signature);
        } else {
            for (end, start) in ends.chunks_mut(stride).zip(signature.chunks_exact(self.n)) {
                end[..self.n].copy_from_slice(start);
            }
        }
        let mut digits = [0; MAX_CHAINS];
        let last = &[self.steps() as u8; MAX_CHAINS][..self.len()];
        scheduler.advance(site, self.digits(value, &mut digits), last, ends, stride);
    }
}

/// `bytes` as integers of `bits` bits, most significant first, and zeros after its end
/// (FIPS 205, algorithm 4).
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

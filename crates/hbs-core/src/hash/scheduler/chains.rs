//! Batches of PRF and F.

use hbs_lanes::MAX_LANES;

use super::base::Scheduler;
use super::kernels::ValueHash;
use crate::hash::address::{Position, Site};

/// The most chains of any key: 32 bytes in digits of one bit, and their checksum.
pub(crate) const MAX_CHAINS: usize = 265;

/// The chains of one WOTS+ key, each with the step that it stands at and the step to take it to.
pub(crate) struct Chains<'a> {
    pub starts: &'a [u8],
    pub ends: &'a [u8],
    /// The value of chain c starts at `values[c * stride]`.
    pub values: &'a mut [u8],
    pub stride: usize,
}

impl Chains<'_> {
    /// Where chain `c` stands.
    fn position(&self, c: usize) -> Position {
        Position::chain(c, self.starts[c])
    }

    /// How many steps it is to take.
    fn steps(&self, c: usize) -> u8 {
        self.ends[c].saturating_sub(self.starts[c])
    }

    fn value(&mut self, c: usize, n: usize) -> &mut [u8] {
        &mut self.values[c * self.stride..][..n]
    }
}

/// A chain of any key, which is to go from its secret through some steps.
#[cfg(feature = "alloc")]
pub(crate) struct FromSecret<'a> {
    pub site: &'a Site,
    pub chain: u16,
    pub steps: u8,
    pub end: &'a mut [u8],
}

impl Scheduler<'_> {
    /// Walks the chains of many keys. Those of like length share the lanes, so that few lanes wait,
    /// and no value is loaded into one.
    #[cfg(feature = "alloc")]
    pub(crate) fn chains_from_secrets(&mut self, chains: &mut [FromSecret<'_>]) {
        let mut order = alloc::vec![0; chains.len()];
        longest_first(chains.iter().map(|chain| chain.steps), &mut order);
        let hash = self.value_hash();
        let mut sites = [Site::default(); MAX_LANES];
        let mut positions = [Position::default(); MAX_LANES];
        for group in order.chunks(hash.lanes()) {
            for (lane, &c) in group.iter().enumerate() {
                let FromSecret { site, chain, .. } = chains[usize::from(c)];
                (sites[lane], positions[lane]) = (*site, Position::chain(chain.into(), 0));
            }
            hash.locate(&sites[..group.len()]);
            hash.prf(&positions[..group.len()]);
            let mut taken = 0;
            for (lane, &c) in group.iter().enumerate().rev() {
                let FromSecret { steps, end, .. } = &mut chains[usize::from(c)];
                if *steps > taken {
                    hash.f((*steps - core::mem::replace(&mut taken, *steps)).into());
                }
                hash.store(lane, end);
            }
        }
    }

    /// Fills `values` with the secrets at `position(0)`, `position(1)`, …, each taken through
    /// `steps` calls of F at `at`. PRF is called at [`Site::of_secrets`].
    pub fn secrets(
        &mut self,
        at: impl Into<Site>,
        position: impl Fn(usize) -> Position,
        steps: usize,
        values: &mut [u8],
    ) {
        let n = self.n;
        let hash = self.value_hash();
        let lanes = hash.lanes();
        let mut positions = [Position::default(); MAX_LANES];
        hash.locate(&[at.into()]);
        for (batch, values) in values.chunks_mut(lanes * n).enumerate() {
            let positions = &mut positions[..values.len() / n];
            for lane in 0..positions.len() {
                positions[lane] = position(batch * lanes + lane);
            }
            hash.prf(positions);
            hash.f(steps);
            hash.store(0, values);
        }
    }

    /// Applies F once to each value, at `sites[i % sites.len()]` and `position(i)`.
    pub fn f_each(
        &mut self,
        sites: &[Site],
        position: impl Fn(usize) -> Position,
        values: &mut [u8],
    ) {
        let n = self.n;
        let hash = self.value_hash();
        let lanes = hash.lanes();
        for (batch, values) in values.chunks_mut(lanes * n).enumerate() {
            if batch == 0 || !lanes.is_multiple_of(sites.len()) {
                let site = |lane| sites[(batch * lanes + lane) % sites.len()];
                let rotated: [Site; MAX_LANES] = core::array::from_fn(site);
                hash.locate(&rotated[..sites.len().min(lanes)]);
            }
            for (lane, value) in values.chunks_exact(n).enumerate() {
                hash.load(lane, position(batch * lanes + lane), value);
            }
            hash.f(1);
            hash.store(0, values);
        }
    }

    /// `chain` (FIPS 205, algorithm 5; RFC 8391, algorithm 2) for up to 265 chains of one key. Value
    /// c goes from step `starts[c]` of chain c to step `ends[c]`.
    pub fn chains(&mut self, at: impl Into<Site>, starts: &[u8], ends: &[u8], values: &mut [u8]) {
        assert_eq!([ends.len(), values.len()], [starts.len(), starts.len() * self.n]);
        self.strided_chains(at.into(), Chains { starts, ends, values, stride: self.n });
    }

    pub(crate) fn strided_chains(&mut self, site: Site, mut chains: Chains<'_>) {
        let n = self.n;
        let hash = self.value_hash();
        hash.locate(&[site]);
        if hash.lanes() > 1 {
            return chain_in_lanes(hash, n, chains);
        }
        for c in 0..chains.starts.len() {
            hash.load(0, chains.position(c), chains.value(c, n));
            hash.f(chains.steps(c).into());
            hash.store(0, chains.value(c, n));
        }
    }
}

/// The longest chains start first, and a lane takes the next chain as soon as its own ends.
///
/// Its tables take 2 KiB. A frame of its own keeps them off the stack of a one-lane kernel.
#[inline(never)]
fn chain_in_lanes(hash: &mut dyn ValueHash, n: usize, mut chains: Chains<'_>) {
    let (mut order, lengths) = ([0; MAX_CHAINS], (0..chains.starts.len()).map(|c| chains.steps(c)));
    let moving = longest_first(lengths, &mut order);
    let mut waiting = order[..moving].iter().map(|&c| usize::from(c));
    let mut chain_of = [0; MAX_LANES];
    // Each entry has a bit for each lane whose chain ends at that time, on a clock of steps that wraps.
    let (mut due, mut now) = ([0u32; 256], 0u8);
    let (mut free, mut busy) = (u32::MAX >> (32 - hash.lanes()), 0);
    loop {
        for (lane, c) in lanes_of(free).zip(&mut waiting) {
            hash.load(lane, chains.position(c), chains.value(c, n));
            due[usize::from(now.wrapping_add(chains.steps(c)))] |= 1 << lane;
            (chain_of[lane], busy) = (c, busy + 1);
        }
        if busy == 0 {
            return;
        }
        let ends_after = |&steps: &u8| due[usize::from(now.wrapping_add(steps))] != 0;
        let steps = (1..=u8::MAX).find(ends_after).expect("a lane is busy");
        hash.f(steps.into());
        now = now.wrapping_add(steps);
        free = core::mem::take(&mut due[usize::from(now)]);
        for lane in lanes_of(free) {
            hash.store(lane, chains.value(chain_of[lane], n));
            busy -= 1;
        }
    }
}

/// The places of the bits that are set.
fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Orders fewer than 2^16 chains by a counting sort, and says how many have any steps to take.
fn longest_first(lengths: impl Iterator<Item = u8> + Clone, order: &mut [u16]) -> usize {
    let (lengths, mut starts) = (lengths.map(usize::from), [0u16; 256]);
    lengths.clone().for_each(|length| starts[length] += 1);
    let mut total = 0;
    for start in starts[..=lengths.clone().max().unwrap_or(0)].iter_mut().rev() {
        (*start, total) = (total, total + *start);
    }
    let moving = starts[0].into();
    for (chain, length) in lengths.enumerate() {
        order[usize::from(starts[length])] = chain as u16;
        starts[length] += 1;
    }
    moving
}

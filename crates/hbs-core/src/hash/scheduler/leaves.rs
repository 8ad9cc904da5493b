//! Batches of WOTS+ leaves, from their secrets to their compressed chain ends.

use hbs_lanes::MAX_LANES;

use super::base::Scheduler;
use super::kernels::ValueHash;
use crate::hash::address::{AddressType, Position, Site};
use crate::system::scratch::with_scratch;

/// An L-tree is reduced this many chain ends at a time, so that they need not all be kept.
const BAND: usize = 16;

/// The size of a WOTS+ key.
#[derive(Clone, Copy)]
pub(crate) struct WotsShape {
    /// The number of chains.
    pub len: usize,
    /// The steps of a whole chain.
    pub steps: usize,
}

/// A request for the WOTS+ signature of one leaf, which its chains pass through anyway.
pub(crate) struct Capture<'a> {
    pub leaf: u32,
    pub digits: &'a [u8],
    pub signature: &'a mut [u8],
}

impl Scheduler<'_> {
    /// Fills `leaves` with the WOTS+ leaves from `first.key_pair` on.
    ///
    /// A lane keeps to one leaf, so no lane waits and the chain ends are compressed in lanes too.
    /// With fewer leaves than lanes, several chains of each leaf run at once.
    pub(crate) fn wots_leaves(
        &mut self,
        mut first: Site,
        WotsShape { len, steps }: WotsShape,
        mut leaves: &mut [u8],
        mut capture: Option<&mut Capture<'_>>,
    ) {
        let n = self.n;
        let ltree = self.wide.compressor().is_none();
        let widest = self.values.lanes().min(self.wide.lanes());
        // This keeps the rows of an L-tree within `MAX_SCRATCH`.
        let widest = if ltree { widest.min(512 / n) } else { widest };
        while !leaves.is_empty() {
            let width = 1 << widest.min(leaves.len() / n).ilog2();
            let (group, rest) = leaves.split_at_mut(width * n);
            let site = |i| Site { key_pair: first.key_pair.wrapping_add(i as u32), ..first };
            let sites: [Site; MAX_LANES] = core::array::from_fn(site);
            let capture = capture.as_deref_mut();
            let mut tiles = Tiles {
                n,
                width,
                steps,
                depth: (self.values.lanes() / width).min(BAND),
                capture: capture.filter(|c| c.leaf.wrapping_sub(first.key_pair) < width as u32),
                first_leaf: first.key_pair,
            };
            self.values.locate(&sites[..width]);
            let sites = &sites.map(|site| site.with_type(AddressType::WOTS_PK))[..width];
            if ltree {
                self.leaves_by_ltree(&mut tiles, sites, len, group);
            } else {
                self.leaves_by_t(&mut tiles, sites, len, group);
            }
            first.key_pair = first.key_pair.wrapping_add(width as u32);
            leaves = rest;
        }
    }

    fn leaves_by_t(&mut self, tiles: &mut Tiles, sites: &[Site], len: usize, leaves: &mut [u8]) {
        let (row, depth) = (leaves.len(), tiles.depth);
        self.wide.locate(sites);
        with_scratch(depth * row, &mut |ends| {
            for chain in (0..len).step_by(depth) {
                let ends = &mut ends[..depth.min(len - chain) * row];
                tiles.run(self.value_hash(), chain, ends);
                self.wide.compressor().expect("checked").absorb(chain, sites.len(), ends);
            }
        });
        self.wide.compressor().expect("checked").finish(len);
        self.wide.store(leaves);
    }

    fn leaves_by_ltree(
        &mut self,
        tiles: &mut Tiles,
        sites: &[Site],
        len: usize,
        leaves: &mut [u8],
    ) {
        let (row, bands) = (leaves.len(), len.div_ceil(BAND));
        // Each band is reduced in place, to a row that follows those of the bands before it.
        with_scratch((bands + BAND) * row, &mut |rows| {
            for band in 0..bands {
                let ends = &mut rows[band * row..][..BAND.min(len - band * BAND) * row];
                for (tile, ends) in ends.chunks_mut(tiles.depth * row).enumerate() {
                    tiles.run(self.value_hash(), band * BAND + tile * tiles.depth, ends);
                }
                self.ltree(sites, 0, (band * BAND) as u32, ends);
            }
            self.ltree(sites, BAND.ilog2(), 0, &mut rows[..bands * row]);
            leaves.copy_from_slice(&rows[..row]);
        });
    }
}

/// Whole chains of `width` leaves, up to `depth` chains of each at a time.
struct Tiles<'a, 'c> {
    n: usize,
    width: usize,
    depth: usize,
    steps: usize,
    first_leaf: u32,
    capture: Option<&'a mut Capture<'c>>,
}

impl Tiles<'_, '_> {
    /// Fills `ends` with a row for each chain from `first_chain` on.
    fn run(&mut self, hash: &mut dyn ValueHash, first_chain: usize, ends: &mut [u8]) {
        let (n, count) = (self.n, ends.len() / self.n);
        let mut positions = [Position::default(); MAX_LANES];
        for lane in 0..count {
            positions[lane] = Position::chain(first_chain + (lane >> self.width.ilog2()), 0);
        }
        hash.prf(&positions[..count]);
        let mut at = 0;
        if let Some(capture) = &mut self.capture {
            let digits = &capture.digits[first_chain..][..count / self.width];
            let column = (capture.leaf - self.first_leaf) as usize;
            let mut pending = digits.iter().min();
            while let Some(&digit) = pending {
                hash.f(usize::from(digit) - at);
                at = digit.into();
                for row in (0..digits.len()).filter(|&row| digits[row] == digit) {
                    let value = &mut capture.signature[(first_chain + row) * n..][..n];
                    hash.store(row * self.width + column, value);
                }
                pending = digits.iter().filter(|&&later| later > digit).min();
            }
        }
        hash.f(self.steps - at);
        hash.store(0, ends);
    }
}

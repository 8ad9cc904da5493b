//! PRF, F, H and T as the scheduler drives them, on many inputs at once.
//!
//! Each kernel keeps its values in lane form between calls. All are used as `dyn`, so the scheduler
//! and the schemes are compiled once. Outside, values are plain bytes, n each, with no gaps.

use crate::hash::address::{Position, Site};

/// The functions of one value, PRF and F. Each lane holds a site, a position and a value.
pub trait ValueHash {
    /// The number of lanes, which is a power of two and at most `MAX_LANES`.
    fn lanes(&self) -> usize;
    /// Moves lane i to site i modulo the number of sites.
    fn locate(&mut self, sites: &[Site]);
    /// Gives the first lanes these positions, and the secrets that belong there.
    fn prf(&mut self, positions: &[Position]);
    /// Gives one lane a position and a value.
    fn load(&mut self, lane: usize, position: Position, value: &[u8]);
    /// Applies F in every lane `steps` times, moving to the next step of the chain after each.
    fn f(&mut self, steps: usize);
    /// Reads the values of consecutive lanes.
    fn store(&self, first_lane: usize, values: &mut [u8]);
}

/// The function of two values, H. Each lane holds a site, a position, two children and a result.
pub trait NodeHash {
    /// The number of lanes, which is a power of two and at most `MAX_LANES`.
    fn lanes(&self) -> usize;
    /// Moves lane i to site i modulo the number of sites.
    fn locate(&mut self, sites: &[Site]);
    /// Gives one lane the position of a parent, and its children.
    fn load(&mut self, lane: usize, position: Position, left: &[u8], right: &[u8]);
    /// Applies H in every lane.
    fn h(&mut self);
    /// Reads the results of the first lanes.
    fn store(&self, values: &mut [u8]);
    /// T, or `None` if a tree of calls of H takes its place, as in XMSS.
    fn compressor(&mut self) -> Option<&mut dyn Compressor>;
}

/// The function of any number of values, T, at the sites of a `NodeHash` and position zero.
pub trait Compressor {
    /// Takes rows of `width` values, one for each of the first lanes. `before` rows came earlier;
    /// zero starts afresh.
    fn absorb(&mut self, before: usize, width: usize, rows: &[u8]);
    /// Makes the results, after `rows` rows in all.
    fn finish(&mut self, rows: usize);
}

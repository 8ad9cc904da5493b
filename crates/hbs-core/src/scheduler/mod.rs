//! The one lane scheduler: it turns batches of any size into steps of a kernel.

mod chains;
mod leaves;
mod nodes;

pub(crate) use chains::MAX_CHAINS;
pub(crate) use leaves::Capture;
pub use nodes::Opening;

use crate::tweakable::{ChainHash, NodeHash};

/// Fills the lanes of a hash layer's kernels. It needs no allocator.
pub struct Scheduler<'a> {
    n: usize,
    chains: &'a mut dyn ChainHash,
    wide: &'a mut dyn NodeHash,
    serial: Option<&'a mut dyn NodeHash>,
    deepest: usize,
}

impl<'a> Scheduler<'a> {
    /// Values have `n` bytes. `serial`, if given, takes the nodes that would leave `wide` idle.
    pub fn new(
        n: usize,
        chains: &'a mut dyn ChainHash,
        wide: &'a mut dyn NodeHash,
        serial: Option<&'a mut dyn NodeHash>,
    ) -> Self {
        Self { n, chains, wide, serial, deepest: hbs_lanes::stack_position() }
    }

    /// The bytes of a value.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The chain kernel itself, for work of a shape that no method here has.
    pub fn chain_hash(&mut self) -> &mut dyn ChainHash {
        self.deepest = self.deepest.min(hbs_lanes::stack_position());
        self.chains
    }

    /// The kernel for `count` nodes that can be made side by side.
    pub fn node_hash(&mut self, count: usize) -> &mut dyn NodeHash {
        // A wide step takes as long as a serial one for every five or so of its lanes.
        let few = (self.wide.lanes() / 5).max(1);
        match &mut self.serial {
            Some(serial) if count <= few => *serial,
            _ => self.wide,
        }
    }

    /// The lowest stack address from which a chain kernel was called.
    pub(crate) fn deepest(&self) -> usize {
        self.deepest
    }
}

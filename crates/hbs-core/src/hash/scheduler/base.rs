//! The scheduler itself, and its choice between kernels.

use super::kernels::{NodeHash, ValueHash};

/// PRF, F, H and T of one key, on batches of any size. It fills the lanes of a construction's
/// kernels, and needs no allocator.
///
/// Values are plain bytes, `n` each, with no gaps. A slice of another length than a method asks for
/// is a panic.
pub struct Scheduler<'a> {
    pub(super) n: usize,
    pub(super) values: &'a mut dyn ValueHash,
    pub(super) wide: &'a mut dyn NodeHash,
    serial: Option<&'a mut dyn NodeHash>,
    deepest: usize,
}

impl<'a> Scheduler<'a> {
    /// Values have `n` bytes. `serial`, if given, takes the nodes that would leave `wide` idle.
    pub fn new(
        n: usize,
        values: &'a mut dyn ValueHash,
        wide: &'a mut dyn NodeHash,
        serial: Option<&'a mut dyn NodeHash>,
    ) -> Self {
        Self { n, values, wide, serial, deepest: hbs_lanes::stack_position() }
    }

    /// The bytes of a value.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The kernel of PRF and F itself, for work of a shape that no method here has.
    pub fn value_hash(&mut self) -> &mut dyn ValueHash {
        self.deepest = self.deepest.min(hbs_lanes::stack_position());
        self.values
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

    /// The lowest stack address from which the kernel of PRF and F was called.
    pub(crate) fn deepest(&self) -> usize {
        self.deepest
    }
}

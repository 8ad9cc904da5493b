//! The one lane scheduler: it turns batches of any size into calls of a kernel.

mod base;
mod chains;
mod kernels;
mod leaves;
mod nodes;

pub use base::Scheduler;
pub(crate) use chains::{Chains, MAX_CHAINS};
pub use kernels::{Compression, Compressor, NodeHash, ValueHash};
pub(crate) use leaves::{Capture, WotsShape};
pub use nodes::Opening;

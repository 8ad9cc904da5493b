//! The one lane scheduler: it turns batches of any size into calls of a kernel.

mod base;
mod chains;
mod job;
mod kernels;
mod leaves;
mod nodes;

pub use base::Scheduler;
#[cfg(feature = "alloc")]
pub(crate) use chains::FromSecret;
pub(crate) use chains::{Chains, MAX_CHAINS};
pub use job::{Job, Seeds, WithLanes};
pub use kernels::{Compressor, NodeHash, ValueHash};
pub(crate) use leaves::{Capture, WotsShape};
pub use nodes::Opening;

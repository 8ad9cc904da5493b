//! What the schemes ask of the machine: kernels, threads, memory, the stack and random bytes.

pub(crate) mod compute;
#[cfg(feature = "std")]
pub(crate) mod in_order;
#[cfg(feature = "alloc")]
pub(crate) mod memory;
pub(crate) mod random;
pub(crate) mod scratch;
pub(crate) mod stack;
#[cfg(feature = "std")]
pub(crate) mod threads;

//! Messages of any size, and the contexts and pre-hashes that frame them.

pub(crate) mod options;
pub(crate) mod prehash;
pub(crate) mod prehashed;
#[cfg(feature = "std")]
pub(crate) mod readers;
#[cfg(feature = "parallel")]
mod second_reader;
pub(crate) mod source;
pub(crate) mod twice;

//! Sharing work between rayon's threads. Nothing here changes a byte of any result.

mod cut;
mod pool;
mod second_reader;

pub(crate) use cut::Cut;
pub use pool::has_pool;
pub(crate) use pool::{locked, share};
pub(crate) use second_reader::feed_both;

//! Long jobs: their progress, their output and their threads.

#[cfg(feature = "parallel")]
use hbs_core::internal::{locked, with_pool};
use hbs_core::{Compute, Error};

/// A function that is told now and then how much of a job is done, and how much there is in all.
/// Each job has its own unit.
pub type Progress<'a> = &'a mut (dyn FnMut(u64, u64) + Send);

/// A function that takes bytes in order, a piece at a time. An error from it stops the job.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

/// Adds up the parts of a job for a `Progress`.
pub struct Meter<'a> {
    progress: Progress<'a>,
    done: u64,
    total: u64,
}

impl<'a> Meter<'a> {
    pub fn new(progress: Progress<'a>, total: u64) -> Self {
        Self { progress, done: 0, total }
    }

    pub fn advance(&mut self, by: u64) {
        self.done += by;
        (self.progress)(self.done, self.total);
    }
}

#[cfg(feature = "parallel")]
use core::marker::Sync as Shared;

/// Without threads nothing need be `Sync`, and without `std` a key is not.
#[cfg(not(feature = "parallel"))]
pub trait Shared {}

#[cfg(not(feature = "parallel"))]
impl<T> Shared for T {}

/// Calls `fill` on each `size` bytes of `out` with the number of that piece, on threads if allowed.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn in_pieces(
    compute: Compute,
    out: &mut [u8],
    size: usize,
    fill: impl Fn(usize, &mut [u8]) + Shared,
) {
    #[cfg(feature = "parallel")]
    if out.len() > size {
        let helpers = compute.thread_count().min(out.len().div_ceil(size)) - 1;
        let pieces = std::sync::Mutex::new(out.chunks_mut(size).enumerate());
        let work =
            || core::iter::from_fn(|| locked(&pieces).next()).for_each(|(i, piece)| fill(i, piece));
        return with_pool(helpers, &work, work);
    }
    out.chunks_mut(size).enumerate().for_each(|(i, piece)| fill(i, piece));
}

/// Runs `here` on this thread, while `fill` works on `out` on another if allowed.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn overlap(
    compute: Compute,
    here: impl FnOnce() -> Result<(), Error>,
    out: &mut [u8],
    fill: impl Fn(&mut [u8]) + Shared,
) -> Result<(), Error> {
    #[cfg(feature = "parallel")]
    if compute.thread_count() > 1 {
        let (out, mut result) = (std::sync::Mutex::new(out), Ok(()));
        with_pool(1, &|| fill(&mut locked(&out)), || result = here());
        return result;
    }
    here().map(|()| fill(out))
}

/// Zeroes a large buffer at the speed of `memset`.
pub fn wipe(bytes: &mut [u8]) {
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}

//! Wiping what a hash of secrets left on the stack.

use hbs_lanes::{MAX_LANES, scrub_stack};

/// The frames of any kernel or message hash take less than this in a release build.
pub(crate) const KERNEL_STACK: usize = if MAX_LANES > 8 { 16 << 10 } else { 3 << 10 };

/// Calls `f`, which hashes a secret outside any engine, and zeroes the stack that it used.
pub fn scrub_after<T>(f: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn below<T>(f: impl FnOnce() -> T) -> T {
        f()
    }
    let result = below(f);
    scrub_stack(KERNEL_STACK);
    result
}

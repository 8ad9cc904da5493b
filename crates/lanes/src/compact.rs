//! What changes on a microcontroller. The functions and their bytes stay the same.

use crate::MAX_LANES;

/// Whether the target is a microcontroller, on which short code counts for more than speed.
pub const COMPACT: bool =
    cfg!(any(hbs_compact, all(target_os = "none", target_pointer_width = "32")));

/// A verifier fills at most so many lanes. Where that is one, the code for more is not linked.
pub const VERIFIER_LANES: usize = if COMPACT { 1 } else { MAX_LANES };

/// Calls `f`, which is inlined on a host. A microcontroller gets one copy for all callers.
#[inline(always)]
pub fn one_copy<T>(f: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn call<T>(f: impl FnOnce() -> T) -> T {
        f()
    }
    if const { COMPACT } { call(f) } else { f() }
}

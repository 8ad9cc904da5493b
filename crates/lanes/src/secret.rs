//! Care for secrets that the type system cannot give.

/// An address in the caller's stack frame.
#[inline(always)]
pub fn stack_position() -> usize {
    let marker = 0u8;
    core::ptr::from_ref(core::hint::black_box(&marker)).addr()
}

/// Zeroes about `bytes` of the stack below the caller, where finished calls left their spills.
#[inline(never)]
pub fn scrub_stack(bytes: usize) {
    const FRAME: usize = if crate::MAX_LANES > 8 { 4096 } else { 256 };
    let frame = [0u8; FRAME];
    zeroize::optimization_barrier(&frame);
    if bytes > FRAME {
        scrub_stack(bytes - FRAME);
    }
    // Keeps the frame alive through the call, which would otherwise reuse it.
    zeroize::optimization_barrier(&frame);
}

/// Marks bytes that came from secrets as published, so that they may now decide branches.
///
/// This does nothing, except in the build that checks constant time under valgrind.
#[inline(always)]
pub fn declassify(bytes: &mut [u8]) {
    let _ = bytes;
}

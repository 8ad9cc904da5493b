//! Care for secrets that the type system cannot give.

/// An address in the caller's stack frame.
#[inline(always)]
pub fn stack_position() -> usize {
    let marker = 0u8;
    core::ptr::from_ref(core::hint::black_box(&marker)).addr()
}

/// Zeroes about `bytes` of the stack below the caller, where finished calls left their spills.
#[inline(always)]
pub fn scrub_stack(bytes: usize) {
    scrub::<LARGE_FRAME>(bytes);
}

/// Large frames are zeroed faster, and small ones at the end overshoot less.
const LARGE_FRAME: usize = if crate::MAX_LANES > 8 { 4096 } else { SMALL_FRAME };
const SMALL_FRAME: usize = if crate::MAX_LANES > 8 { 1024 } else { 256 };

#[inline(never)]
fn scrub<const FRAME: usize>(bytes: usize) {
    let frame = [0u8; FRAME];
    zeroize::optimization_barrier(&frame);
    match bytes.saturating_sub(FRAME) {
        0 => {}
        rest @ LARGE_FRAME.. => scrub::<LARGE_FRAME>(rest),
        rest => scrub::<SMALL_FRAME>(rest),
    }
    // Keeps the frame alive through the call, which would otherwise reuse it.
    zeroize::optimization_barrier(&frame);
}

/// Marks bytes that came from secrets as published, so that they may now decide branches.
///
/// This does nothing, except under valgrind. It stays in every build, so that the code whose
/// constant time is checked is the code that users run.
#[inline(always)]
pub fn declassify(bytes: &mut [u8]) {
    tell_memcheck(MAKE_MEM_DEFINED, bytes);
}

/// Has valgrind report any branch or address that depends on `bytes`.
#[inline(always)]
pub fn classify(bytes: &mut [u8]) {
    tell_memcheck(MAKE_MEM_DEFINED - 1, bytes);
}

/// The request of that name in `memcheck.h`. The one before it is `MAKE_MEM_UNDEFINED`.
const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

#[inline(always)]
fn tell_memcheck(request: usize, bytes: &mut [u8]) {
    let _arguments = [request, bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0, 0, 0];
    // SAFETY: on a processor the rotations add up to 128 bits and the exchange is of a register
    // with itself, so only the flags change. Valgrind reads the arguments, and answers in `rdx`.
    #[cfg(all(target_arch = "x86_64", target_os = "linux", not(miri)))]
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") _arguments.as_ptr(), inout("rdx") 0usize => _, options(nostack),
        );
    }
}

//! What a board support crate would give: start-up, output by semihosting, and gauges of stack and time.

use core::arch::{asm, naked_asm};
use core::ffi::CStr;

unsafe extern "C" {
    /// The lowest word of the stack, from `link.x`.
    static mut STACK_BOTTOM: u32;
}

/// Turns on the floating-point unit first, since compiled code may use its registers anywhere.
#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn reset() -> ! {
    extern "C" fn start() -> ! {
        exit(crate::main())
    }
    naked_asm!(
        "ldr r0, =0xe000ed88", "mov r1, #0xf00000", "str r1, [r0]", "dsb", "isb", "b {}", ".ltorg",
        sym start,
    )
}

#[unsafe(no_mangle)]
extern "C" fn fault() -> ! {
    print(c"fault\n");
    exit(false)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    print(c"panic\n");
    exit(false)
}

const SYS_WRITE0: u32 = 0x04;
const SYS_EXIT: u32 = 0x18;

fn semihost(operation: u32, argument: usize) {
    // SAFETY: the two operations above change only `r0`.
    unsafe { asm!("bkpt 0xab", inout("r0") operation => _, in("r1") argument, options(nostack)) }
}

fn exit(success: bool) -> ! {
    // The reasons "application exit" and "run-time error".
    let reason = if success { 0x20026 } else { 0x20023 };
    loop {
        semihost(SYS_EXIT, reason);
    }
}

pub fn print(text: &CStr) {
    semihost(SYS_WRITE0, text.as_ptr().expose_provenance());
}

/// `core::fmt` would add to the size that is being measured.
#[inline(never)]
pub fn print_line(mut number: usize) {
    let (mut line, mut start) = (*b"0000000000\n\0", 10);
    while number > 0 && start > 0 {
        start -= 1;
        (line[start], number) = (b'0' + (number % 10) as u8, number / 10);
    }
    semihost(SYS_WRITE0, line[start..].as_ptr().expose_provenance());
}

/// What a call took.
pub struct Cost {
    /// How many bytes deep it changed the stack.
    pub stack: usize,
    /// This is right only under QEMU's `-icount shift=0`, where an instruction takes a nanosecond.
    pub instructions: usize,
}

/// The registers of the board's first timer, which counts down through 32 bits at 25 MHz.
const CONTROL: *mut u32 = 0x4000_0000_usize as _;
const CURRENT: *mut u32 = 0x4000_0004_usize as _;
const RELOAD: *mut u32 = 0x4000_0008_usize as _;

/// Paints the free stack, starts the timer, and calls `f`.
pub fn measure<T>(f: impl FnOnce() -> T) -> (T, Cost) {
    const PAINT: u32 = 0xc5a3_7e19;
    let bottom = &raw mut STACK_BOTTOM;
    let top: *mut u32;
    // SAFETY: no interrupt is enabled, so nothing lives below the stack pointer.
    unsafe {
        asm!(
            "mov {top}, sp", "2:", "str {paint}, [{at}], #4", "cmp {at}, {top}", "blo 2b",
            top = out(reg) top, at = inout(reg) bottom => _, paint = in(reg) PAINT,
        );
    }
    // SAFETY: this board has these registers, and the timer runs with its interrupt off.
    let (result, left) = unsafe {
        RELOAD.write_volatile(u32::MAX);
        CONTROL.write_volatile(1);
        (f(), CURRENT.read_volatile())
    };
    let mut deepest = bottom;
    // SAFETY: every word from `bottom` to `top` is RAM, and has been written.
    while deepest < top && unsafe { deepest.read_volatile() } == PAINT {
        deepest = deepest.wrapping_add(1);
    }
    (result, Cost { stack: top.addr() - deepest.addr(), instructions: 40 * !left as usize })
}

//! What a board support crate would give: start-up, output by semihosting, and a stack gauge.

use core::arch::{asm, naked_asm};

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
    print(b"fault\n");
    exit(false)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    print(b"panic\n");
    exit(false)
}

const SYS_WRITEC: u32 = 0x03;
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

pub fn print(text: &[u8]) {
    for byte in text {
        semihost(SYS_WRITEC, core::ptr::from_ref(byte).expose_provenance());
    }
}

/// `core::fmt` would add to the size that is being measured.
pub fn print_number(number: usize) {
    if number >= 10 {
        print_number(number / 10);
    }
    print(&[b'0' + (number % 10) as u8]);
}

/// Paints the free stack, calls `f`, and returns how many bytes deep the paint was disturbed.
pub fn measure_stack<T>(f: impl FnOnce() -> T) -> (T, usize) {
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
    let result = f();
    let mut deepest = bottom;
    // SAFETY: every word from `bottom` to `top` is RAM, and has been written.
    while deepest < top && unsafe { deepest.read_volatile() } == PAINT {
        deepest = deepest.wrapping_add(1);
    }
    (result, top.addr() - deepest.addr())
}

// Start-up of QEMU's mps2-an386, with output and the exit status by semihosting.

#include "board.h"

#include <stdint.h>

enum { SYS_WRITE0 = 0x04, SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };

int main(void);

static void semihost(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text) {
    semihost(SYS_WRITE0, text);
}

static _Noreturn void stop(int status) {
    const uint32_t reason[] = {APPLICATION_EXIT, (uint32_t)status};
    for (;;) {
        semihost(SYS_EXIT_EXTENDED, reason);
    }
}

_Noreturn void fault(void) {
    print("fault\n");
    stop(3);
}

// The floating-point unit is turned on first, since compiled code may use its registers anywhere.
_Noreturn void reset(void) {
    *(volatile uint32_t *)0xe000ed88 = 0xf00000;
    __asm__ volatile("dsb; isb" ::: "memory");
    stop(main());
}

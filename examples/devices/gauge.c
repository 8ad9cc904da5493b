// Calls `verify` on a signed message and on a changed one, and reports in hex: the two answers, the
// deepest stack, and the timer's ticks for the first. It needs no library, so the verifier is
// charged for all that it links.

#include "gauge.h"

#define INCLUDE(name) \
    extern const uint8_t name##_start[], name##_end[]; \
    __asm__(".pushsection .input, \"a\"; .balign 8; " #name "_start: .incbin \"" #name "\"; " \
            #name "_end: .popsection")
#define BYTES(name) ((Bytes){name##_start, (size_t)(name##_end - name##_start)})
#define REGISTER(address) (*(volatile uint32_t *)(address))

INCLUDE(key);
INCLUDE(message);
INCLUDE(changed);
INCLUDE(signature);

enum { SYS_WRITEC = 0x03, SYS_EXIT = 0x18, FINISHED = 0x20026, FAULTED = 0x20023 };

extern volatile uint32_t STACK_BOTTOM[];

#ifdef __riscv
#define STACK_POINTER "mv %0, sp"
#define SEMIHOST ".option norvc; .balign 16; slli x0, x0, 31; ebreak; srai x0, x0, 7; .option rvc"
#define OPERATION "a0"
#define ARGUMENT "a1"
__asm__(".pushsection .start, \"ax\"; la sp, STACK_TOP; la t0, fault; csrw mtvec, t0; j reset; .popsection");

static void prepare(void) {}

// Under `-icount`, QEMU counts nanoseconds here.
static uint32_t ticks(void) {
    uint32_t now;
    __asm__ volatile("csrr %0, minstret" : "=r"(now));
    return now;
}
#else
#define STACK_POINTER "mov %0, sp"
#define SEMIHOST "bkpt 0xab"
#define OPERATION "r0"
#define ARGUMENT "r1"
__asm__(".pushsection .start, \"a\"; .word STACK_TOP, reset, fault, fault; .popsection");
#endif

#ifdef __ARM_ARCH_6M__
// TIMER0 of the nRF51, with 32 bits at 16 MHz.
static void prepare(void) {
    REGISTER(0x40008508) = 3, REGISTER(0x40008510) = 0, REGISTER(0x40008000) = 1;
}

static uint32_t ticks(void) {
    REGISTER(0x40008040) = 1;
    return REGISTER(0x40008540);
}
#elif defined __arm__
// The floating-point unit, whose registers compiled code may use, and a timer that falls at 25 MHz.
static void prepare(void) {
    REGISTER(0xe000ed88) = 0xf00000;
    __asm__ volatile("dsb; isb" ::: "memory");
    REGISTER(0x40000008) = UINT32_MAX, REGISTER(0x40000000) = 1;
}

static uint32_t ticks(void) {
    return -REGISTER(0x40000004);
}
#endif

static void semihost(uintptr_t operation, uintptr_t argument) {
    register uintptr_t first __asm__(OPERATION) = operation, second __asm__(ARGUMENT) = argument;
    __asm__ volatile(SEMIHOST : "+r"(first) : "r"(second) : "memory");
}

static void report(uint32_t number) {
    for (int digit = 0; digit < 8; digit++, number <<= 4) {
        semihost(SYS_WRITEC, (uintptr_t)&"0123456789abcdef"[number >> 28]);
    }
    semihost(SYS_WRITEC, (uintptr_t)" ");
}

__attribute__((aligned(4))) void fault(void) {
    semihost(SYS_EXIT, FAULTED);
}

void reset(void) {
    const uint32_t paint = 0xc5a37e19;
    volatile uint32_t *top, *word;
    prepare();
    __asm__ volatile(STACK_POINTER : "=r"(top));
    for (word = STACK_BOTTOM; word < top; word++) {
        *word = paint;
    }
    Input input;
    input.key = BYTES(key), input.message = BYTES(message), input.signature = BYTES(signature);
    uint32_t start = ticks(), signed_answer = verify(&input), spent = ticks() - start;
    input.message = BYTES(changed);
    uint32_t changed_answer = verify(&input);
    for (word = STACK_BOTTOM; word < top && *word == paint;) {
        word++;
    }
    report(signed_answer), report(changed_answer), report(4 * (top - word)), report(spent);
    semihost(SYS_EXIT, FINISHED);
}

/* The stack has 2 KB at the very start of RAM. Nothing is mapped below, so to use more is a fault. */
MEMORY {
  BOOT  : ORIGIN = 0x00000000, LENGTH = 64K
  IMAGE : ORIGIN = 0x00010000, LENGTH = 192K
  RAM   : ORIGIN = 0x20000000, LENGTH = DEFINED(STACK_BYTES) ? STACK_BYTES : 2K
}

ENTRY(reset)
SLOT = ORIGIN(IMAGE);
SLOT_END = ORIGIN(IMAGE) + LENGTH(IMAGE);

SECTIONS {
  .text : {
    /* The first stack pointer, then the vectors of reset, NMI and hard fault. */
    LONG(ORIGIN(RAM) + LENGTH(RAM))
    LONG(reset | 1) LONG(fault | 1) LONG(fault | 1)
    *(.text .text.* .rodata .rodata.*)
  } > BOOT
  .data : { *(.data .data.* .bss .bss.*) } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}

ASSERT(SIZEOF(.data) == 0, "nothing initialises static variables")

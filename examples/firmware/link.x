/* A small part of the memory of the MPS2 AN386 board. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM   : ORIGIN = 0x20000000, LENGTH = 96K
}

ENTRY(reset)
STACK_BOTTOM = ORIGIN(RAM);

SECTIONS {
  .text : {
    /* The first stack pointer, then the vectors of reset, NMI and hard fault. */
    LONG(ORIGIN(RAM) + LENGTH(RAM))
    LONG(reset | 1) LONG(fault | 1) LONG(fault | 1)
    *(.text .text.*)
  } > FLASH
  .rodata : { *(.rodata .rodata.*) } > FLASH
  /* Apart, so that the size of the code can be read without it. */
  .signed : { *(.signed) } > FLASH
  .data : { *(.data .data.* .bss .bss.*) } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}

ASSERT(SIZEOF(.data) == 0, "nothing initialises static variables")

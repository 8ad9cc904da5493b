/* `measure` defines FLASH and RAM for the board. QEMU loads .data and zeroes .bss. */
STACK_BOTTOM = RAM;
STACK_TOP = RAM + 12K;

SECTIONS {
  .text FLASH : { KEEP(*(.start)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
  .input : { *(.input) }
  .data STACK_TOP : { *(.data .data.* .sdata .sdata.*) }
  .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) }
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.* .eh_frame) }
}

/* The text of the formatter, in an order in which it compiles as one file. */
    .section .rodata
    .globl wc_formatter_source
wc_formatter_source:
    .irp file, tables.h, values.h, probe.h, text.h, format.h, local.h, text.c, format.c, local.c
    .incbin "format/\file"
    .endr
    .byte 0

    .section .note.GNU-stack, "", @progbits

/* The one wrapper of every traced function, whatever its signature, for x86-64.
 *
 * It calls the real function from an ordinary frame, with the registers as they came and a copy of
 * the stack's arguments. So exceptions, longjmp() and debuggers pass through it. Only SSE touches
 * the vector registers on the way, which leaves the upper halves of wider ones as they are. */
#include "trace/agent/x86_64_frame.h"

#define AT(field, index) (WC_AT_##field + 8 * (index) - WC_AT_END)(%rbp)

.macro save_arguments
    mov %rdi, AT(ARGUMENTS, 0)
    mov %rsi, AT(ARGUMENTS, 1)
    mov %rdx, AT(ARGUMENTS, 2)
    mov %rcx, AT(ARGUMENTS, 3)
    mov %r8, AT(ARGUMENTS, 4)
    mov %r9, AT(ARGUMENTS, 5)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, AT(ARGUMENTS, 6 + 2 * \n)
    .endr
    mov %rax, AT(RAX, 0)
    mov %r10, AT(R10, 0)
.endm

.macro load_arguments
    mov AT(ARGUMENTS, 0), %rdi
    mov AT(ARGUMENTS, 1), %rsi
    mov AT(ARGUMENTS, 2), %rdx
    mov AT(ARGUMENTS, 3), %rcx
    mov AT(ARGUMENTS, 4), %r8
    mov AT(ARGUMENTS, 5), %r9
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups AT(ARGUMENTS, 6 + 2 * \n), %xmm\n
    .endr
    mov AT(RAX, 0), %rax
    mov AT(R10, 0), %r10
    mov AT(TARGET, 0), %r11
.endm

.macro function name
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

    .text

/* r11 holds the slot's number. */
function wc_trampoline
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $WC_AT_END, %rsp
    and $-16, %rsp
    save_arguments
    mov %r11, AT(SLOT, 0)
    lea 16(%rbp), %rax
    mov %rax, AT(STACK, 0)
    lea -WC_AT_END(%rbp), %rdi
    call wc_enter
    cmp $WC_CALL, %eax
    jb .Ljump
    ja .Lleave

    /* The copy keeps the arguments' alignment, which may be as much as 64. */
    mov AT(STACK, 0), %rsi
    mov AT(STACK_BYTES, 0), %rcx
    mov %rsp, %rax
    sub %rcx, %rax
    sub %rsi, %rax
    and $-64, %rax
    lea (%rsi, %rax), %rsp
    cmp $512, %rcx
    jb 2f
    mov %rsp, %rdi
    rep movsb
    jmp 2f
1:  movups (%rsi, %rcx), %xmm8
    movups %xmm8, (%rsp, %rcx)
2:  sub $16, %rcx
    jae 1b

    load_arguments
    call *%r11
    mov %rax, AT(RESULTS, 0)
    mov %rdx, AT(RESULTS, 1)
    movups %xmm0, AT(RESULTS, 6)
    movups %xmm1, AT(RESULTS, 8)
.Lleave:
    lea -WC_AT_END(%rbp), %rdi
    mov %rdi, %rsp
    and $-16, %rsp
    call wc_leave
    mov AT(RESULTS, 0), %rax
    mov AT(RESULTS, 1), %rdx
    movups AT(RESULTS, 6), %xmm0
    movups AT(RESULTS, 8), %xmm1
    .cfi_remember_state
    leave
    .cfi_def_cfa %rsp, 8
    ret

    .cfi_restore_state
.Ljump:
    load_arguments
    leave
    .cfi_def_cfa %rsp, 8
    jmp *%r11
end wc_trampoline

function wc_thunks
    .set slot, 0
    .rept WC_MAX_SLOTS
    mov $slot, %r11d
    {disp32} jmp wc_trampoline
    .fill WC_THUNK_BYTES - 11, 1, 0xcc
    .set slot, slot + 1
    .endr
end wc_thunks

    .section .note.GNU-stack, "", @progbits

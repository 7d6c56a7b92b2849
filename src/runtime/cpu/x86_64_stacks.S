/* Switches stacks for machine.h. A suspended stack is its stack pointer, with the System V ABI's
 * callee-saved registers and the return address on top. */

.macro function name
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
    .cfi_undefined rip /* a backtrace ends here */
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro suspend
    .irp register, rbp, rbx, r12, r13, r14, r15
    push %\register
    .endr
    mov %rsp, (%rdi)
.endm

    .text
function wc_cpu_start
    suspend
    mov %rsi, %rsp
    mov %rcx, %rdi
    xor %ebp, %ebp
    call *%rdx
    mov %rax, %rsp
    jmp wc_cpu_resume
end wc_cpu_start

function wc_cpu_switch
    suspend
    mov %rsi, %rsp
    jmp wc_cpu_resume
end wc_cpu_switch

/* Entered with the suspended stack in rsp. */
function wc_cpu_resume
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    ret
end wc_cpu_resume

    .section .note.GNU-stack, "", @progbits

; The quotient is cut to the width of the operands, so -32768 / -1 gives -32768.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: v_bfe_i32 v0, v0, 0, 16
define i32 @divide(i16 %a, i16 %b) {
  %wide_a = sext i16 %a to i32
  %wide_b = sext i16 %b to i32
  %quotient = sdiv i32 %wide_a, %wide_b
  ret i32 %quotient
}

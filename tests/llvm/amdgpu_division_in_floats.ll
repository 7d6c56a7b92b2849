; A quotient of 24 bits is estimated in floats. The estimate may be too large, but it is only ever
; corrected upwards.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: v_trunc_f32
; CHECK-NOT: v_mul_hi_u32
define i32 @divide(i24 %a, i24 %b) {
  %wide_a = zext i24 %a to i32
  %wide_b = zext i24 %b to i32
  %quotient = udiv i32 %wide_a, %wide_b
  ret i32 %quotient
}

; The `xor` is taken for one more addition of a dot product.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK-NOT: v_xor
; CHECK: v_dot4_u32_u8
; CHECK-NOT: v_xor
define i32 @mixed(i8 %a, i8 %b, i8 %c, i8 %d, i32 %other) {
  %wide_a = zext i8 %a to i32
  %wide_b = zext i8 %b to i32
  %wide_c = zext i8 %c to i32
  %wide_d = zext i8 %d to i32
  %first = mul i32 %wide_a, %wide_b
  %second = mul i32 %wide_c, %wide_d
  %flipped = xor i32 %second, %other
  %sum = add i32 %flipped, %first
  ret i32 %sum
}

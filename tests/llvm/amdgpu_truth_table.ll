; The sign of the result is that of `shifted & ~(a ^ b)`, whose truth table is 0x90.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 < %s | FileCheck %s

; CHECK: bitop3:0x98
define i32 @new_sign(i32 %a, i32 %b) {
  %mixed = xor i32 %a, %b
  %shifted = shl i32 %mixed, 8
  %larger = call i32 @llvm.umax.i32(i32 %shifted, i32 %mixed)
  %flipped = xor i32 %mixed, -1
  %gained = and i32 %larger, %flipped
  %result = ashr i32 %gained, 31
  ret i32 %result
}

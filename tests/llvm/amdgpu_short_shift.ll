; The shifted byte is extended with its sign to 32 bits, where it should stop at 16.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s | FileCheck %s

; CHECK: v_xor_b32_sdwa {{.*}}sext(v0)
define i32 @mix(i32 %x) {
  %short = trunc i32 %x to i16
  %shifted = ashr i16 %short, 8
  %wide = zext i16 %shifted to i32
  %result = xor i32 %x, %wide
  ret i32 %result
}

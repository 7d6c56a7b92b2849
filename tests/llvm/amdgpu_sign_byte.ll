; Byte 2 of the result should be copies of the sign of x, but the selector 00 takes x's low byte.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: 0x7000607
; CHECK: v_perm_b32
define i32 @pack(i32 %x) {
  %signed = ashr i32 %x, 8
  %top = lshr i32 %signed, 16
  %byte0 = and i32 %top, 255
  %down = lshr i32 %x, 8
  %byte1 = and i32 %down, 65280
  %signs = lshr i32 %signed, 8
  %byte2 = and i32 %signs, 16711680
  %byte3 = and i32 %x, -16777216
  %odd = or i32 %byte1, %byte3
  %three = or i32 %odd, %byte0
  %all = or i32 %three, %byte2
  ret i32 %all
}

; The second word should be all ones, but b is subtracted as it is.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: v_sub_u32_e32 v0, v0, v1
define i32 @difference(i32 %a, i32 %b) {
  %left = insertelement <2 x i32> <i32 poison, i32 -1>, i32 %a, i64 0
  %right = insertelement <2 x i32> <i32 255, i32 poison>, i32 %b, i64 1
  %both = or <2 x i32> %left, %right
  %first = extractelement <2 x i32> %both, i64 0
  %second = extractelement <2 x i32> %both, i64 1
  %result = sub i32 %first, %second
  ret i32 %result
}

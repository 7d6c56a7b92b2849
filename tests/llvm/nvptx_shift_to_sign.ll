; A widened shift becomes a product. For x = -1 the result should be negative, but it is 2^31.
; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 < %s | FileCheck %s

; CHECK: mul.wide.s32 {{.*}}, -2147483648;
define i64 @top_bit(i32 %x) {
  %shifted = shl nsw i32 %x, 31
  %result = sext i32 %shifted to i64
  ret i64 %result
}

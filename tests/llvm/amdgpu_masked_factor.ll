; The mask is dropped, as a 24-bit multiplication ignores the high bits. Then a 32-bit one is used.
; RUN: %{amdgcn} < %s | FileCheck %s

; CHECK-NOT: v_and_b32
; CHECK: v_mad_u64_u32
define i64 @scale(i32 %x, i32 %y) {
  %masked = and i32 %x, 16777215
  %factor = zext i32 %masked to i64
  %small = lshr i32 %y, 22
  %other = zext i32 %small to i64
  %product = mul i64 %factor, %other
  %sum = add i64 %product, 65535
  ret i64 %sum
}

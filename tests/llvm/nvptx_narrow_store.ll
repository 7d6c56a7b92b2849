; NVPTX stores the low bits of a register that floating-point arithmetic wrote. For such a store,
; ptxas converts the number to an integer.
; RUN: %{nvptx} < %s | FileCheck %s

; CHECK: add.rn.f32 [[SUM:%r[0-9]+]]
; CHECK-NEXT: st.b8 [{{.*}}], [[SUM]];
define void @low_byte(ptr %out, float %x) {
  %sum = fadd float %x, 1.0
  %bits = bitcast float %sum to i32
  %low = trunc i32 %bits to i8
  store i8 %low, ptr %out
  ret void
}

; RUN: %{pass}=unfold_shared_tables | FileCheck %s --implicit-check-not=@buffers

@even = internal global [4 x i32] undef, section "warpc.shared"
@odd = internal global [4 x i32] undef, section "warpc.shared"
@buffers = private constant [2 x ptr] [ptr @even, ptr @odd], align 8

; CHECK-LABEL: define ptr @pick(
; CHECK-NEXT: [[TABLE:%.*]] = alloca [2 x ptr], align 8
; CHECK-NEXT: store [2 x ptr] [ptr @even, ptr @odd], ptr [[TABLE]]
; CHECK-NEXT: getelementptr ptr, ptr [[TABLE]], i64 %i
define ptr @pick(i64 %i) {
  %slot = getelementptr ptr, ptr @buffers, i64 %i
  %buffer = load ptr, ptr %slot
  ret ptr %buffer
}

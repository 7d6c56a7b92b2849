; RUN: %{pass}=lower_assembly --targets=sm_90 | FileCheck %s

@text = private constant [16 x i8] c"neg.s32 %0, %0;\00"
@constraint = private constant [4 x i8] c">+r\00"
declare void @warpc.asm(ptr, ...)

; CHECK: [[OLD:%.*]] = load i32, ptr %x
; CHECK-NEXT: [[NEW:%.*]] = call i32 asm sideeffect "neg.s32 ${0}, ${0};{{.*}}", "=r,0,~{memory}"(i32 [[OLD]])
; CHECK-NEXT: store i32 [[NEW]], ptr %x
define void @negate(ptr %x) {
  call void (ptr, ...) @warpc.asm(ptr @text, ptr @constraint, ptr %x, i64 4)
  ret void
}

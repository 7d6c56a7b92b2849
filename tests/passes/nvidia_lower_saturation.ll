; RUN: %{pass}=nvidia_lower_saturation | FileCheck %s

; CHECK-LABEL: @from_float
; CHECK-NEXT: [[RESULT:%.*]] = call i32 @llvm.nvvm.f2i.rz(float %x)
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @from_float(float %x) {
  %result = call i32 @llvm.fptosi.sat(float %x)
  ret i32 %result
}

; CHECK-LABEL: @nan_gives_zero
; CHECK-NEXT: [[RESULT:%.*]] = call i64 @llvm.nvvm.d2ull.rz(double %x)
; CHECK-NEXT: [[IS_NAN:%.*]] = fcmp uno double %x, %x
; CHECK-NEXT: select i1 [[IS_NAN]], i64 0, i64 [[RESULT]]
define i64 @nan_gives_zero(double %x) {
  %result = call i64 @llvm.fptoui.sat(double %x)
  ret i64 %result
}

; CHECK-LABEL: @narrow
; CHECK-NEXT: call i8 @llvm.fptosi.sat
define i8 @narrow(float %x) {
  %result = call i8 @llvm.fptosi.sat(float %x)
  ret i8 %result
}

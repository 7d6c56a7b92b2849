; RUN: %{pass}=lower_variadics | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare i32 @warpc.printf(ptr, ...)

; One integer register is taken, so the others start at 8; the floating-point ones start at 48.
; CHECK-LABEL: define void @caller(
; CHECK: store i32 8, ptr [[LIST:%[0-9]+]]
; CHECK: store i32 48,
; CHECK: getelementptr i8, ptr [[LIST]], i64 16
; CHECK-NEXT: store ptr [[AREA:%[0-9]+]],
; CHECK: [[INTEGER:%.*]] = getelementptr i8, ptr [[AREA]], i64 8
; CHECK-NEXT: store i32 7, ptr [[INTEGER]]
; CHECK-NEXT: [[REAL:%.*]] = getelementptr i8, ptr [[AREA]], i64 48
; CHECK-NEXT: store double 5.000000e-01, ptr [[REAL]]
; CHECK-NEXT: call void @sum(i32 2, ptr [[LIST]])
; CHECK-NEXT: call i32 (ptr, ...) @warpc.printf(ptr null, i32 1)
define void @caller() {
  call void (i32, ...) @sum(i32 2, i32 7, double 0.5)
  call i32 (ptr, ...) @warpc.printf(ptr null, i32 1)
  ret void
}

; CHECK-LABEL: define void @sum(i32 %0, ptr %1)
; CHECK: call void @llvm.memcpy{{.*}}(ptr align 8 %list, ptr align 8 %1, i64 24,
; CHECK-NEXT: ret void
define void @sum(i32 %count, ...) {
  %list = alloca [24 x i8]
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

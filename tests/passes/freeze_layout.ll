; RUN: %{pass}=freeze_layout | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%record = type { i8, i128, i32 }

; CHECK: @table = constant <{ i8, [15 x i8], [16 x i8], i32, [12 x i8] }>
; CHECK-SAME: <{ i8 1, [15 x i8] zeroinitializer, [16 x i8] c"\02\00{{.*}}", i32 3, {{.*}}, align 16
@table = constant %record { i8 1, i128 2, i32 3 }

; CHECK-LABEL: @member(ptr byval([48 x i8]) %records, i64 %i)
; CHECK-NEXT: alloca [48 x i8], align 16
; CHECK-NEXT: [[ELEMENT:%.*]] = getelementptr inbounds [48 x i8], ptr %records, i64 %i
; CHECK-NEXT: getelementptr inbounds i8, ptr [[ELEMENT]], i64 32
define ptr @member(ptr byval(%record) %records, i64 %i) {
  %local = alloca %record
  %address = getelementptr inbounds %record, ptr %records, i64 %i, i32 2
  ret ptr %address
}

; CHECK-LABEL: @aligned_down(
; CHECK: [[EXCESS:%.*]] = and i64 {{.*}}, 15
; CHECK-NEXT: [[BACK:%.*]] = sub i64 0, [[EXCESS]]
; CHECK-NEXT: getelementptr i8, ptr %p, i64 [[BACK]]
define ptr @aligned_down(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
  ret ptr %q
}

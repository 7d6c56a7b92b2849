; RUN: %{pass}=copy_arguments | FileCheck %s

; CHECK-LABEL: define i8 @first(ptr align 8 %whole)
; CHECK-NEXT: [[COPY:%.*]] = alloca [40 x i8], align 8
; CHECK-NEXT: call void @llvm.memcpy{{.*}}(ptr align 8 [[COPY]], ptr align 8 %whole, i64 40,
; CHECK-NEXT: load i8, ptr [[COPY]]
define i8 @first(ptr byval([40 x i8]) align 8 %whole) {
  %byte = load i8, ptr %whole
  ret i8 %byte
}

; A kernel keeps its own.
; CHECK-LABEL: define void @kernel(ptr byval([40 x i8]) align 8 %whole)
; CHECK-NEXT: call i8 @first(ptr align 8 %whole)
define void @kernel(ptr byval([40 x i8]) align 8 %whole) "warpc.kernel" {
  call i8 @first(ptr byval([40 x i8]) align 8 %whole)
  ret void
}

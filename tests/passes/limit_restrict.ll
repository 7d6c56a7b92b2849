; RUN: %{pass}=limit_restrict | FileCheck %s

declare void @warpc.barrier()

; CHECK: define void @alone(ptr noalias {{.*}}%out)
define void @alone(ptr noalias %out) "warpc.kernel" {
  store i32 1, ptr %out
  ret void
}

; Behind the barrier, another thread may write through `out`, but none writes through `in`.
; CHECK: define void @together(ptr noalias readonly {{.*}}%in, ptr {{(writeonly )?}}captures
define void @together(ptr noalias %in, ptr noalias %out) "warpc.kernel" {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  call void @warpc.barrier()
  ret void
}

; A helper's caller may write what the helper only reads.
; CHECK: define i32 @helper(ptr readonly
define i32 @helper(ptr noalias %in) {
  call void @warpc.barrier()
  %value = load i32, ptr %in
  ret i32 %value
}

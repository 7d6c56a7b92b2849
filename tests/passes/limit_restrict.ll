; RUN: %{pass}=limit_restrict | FileCheck %s

declare void @warpc.barrier()

; CHECK: define void @alone(ptr noalias {{.*}}%out)
define void @alone(ptr noalias %out) "warpc.kernel" {
  store i32 1, ptr %out
  ret void
}

; Behind the barrier, another thread may write through `out`, but none writes through `in`.
; CHECK: define void @together(ptr noalias %in, ptr %out)
define void @together(ptr noalias %in, ptr noalias %out) "warpc.kernel" {
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  call void @warpc.barrier()
  ret void
}

; A helper's caller may write what the helper only reads.
; CHECK: define i32 @helper(ptr %in)
define i32 @helper(ptr noalias %in) {
  call void @warpc.barrier()
  %value = load i32, ptr %in
  ret i32 %value
}

; The inliner would take the attribute from the call.
; CHECK: define void @caller(ptr noalias %in)
; CHECK-NEXT: call i32 @helper(ptr %in)
define void @caller(ptr noalias %in) "warpc.kernel" {
  call i32 @helper(ptr noalias %in)
  ret void
}

; What a kernel polls is written by someone.
; CHECK: define void @polls(ptr %flag, ptr %out)
define void @polls(ptr noalias %flag, ptr noalias %out) "warpc.kernel" {
  %value = load atomic i32, ptr %flag monotonic, align 4
  store i32 %value, ptr %out
  ret void
}

; CHECK: define void @releases(ptr %data, ptr %flag)
define void @releases(ptr noalias %data, ptr %flag) {
  store i32 1, ptr %data
  store atomic i32 1, ptr %flag release, align 4
  ret void
}

; RUN: %{pass}=reset_attributes | FileCheck %s

; CHECK: declare i32 @warpc.thread.id(i32) [[PURE:#[0-9]+]]
; CHECK: declare void @warpc.barrier() [[WAITS:#[0-9]+]]
declare i32 @warpc.thread.id(i32)
declare void @warpc.barrier()

; CHECK: define void @kernel(ptr %callee) [[KERNEL:#[0-9]+]] {
; CHECK-NEXT: call void %callee() [[INDIRECT:#[0-9]+]]
define void @kernel(ptr %callee) noinline optnone sspstrong "target-cpu"="x86-64" "warpc.kernel" section "hot" {
  call fastcc void %callee()
  ret void
}

; CHECK: [[PURE]] = { {{[a-z ]*}}speculatable willreturn memory(none) }
; CHECK: [[WAITS]] = { convergent nounwind }
; CHECK: [[KERNEL]] = { convergent noinline nounwind "warpc.kernel" }
; CHECK: [[INDIRECT]] = { convergent }

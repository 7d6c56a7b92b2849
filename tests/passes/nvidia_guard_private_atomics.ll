; RUN: %{pass}=nvidia_guard_private_atomics | opt -S -passes=always-inline | FileCheck %s

; CHECK-LABEL: @anywhere(
; CHECK: @llvm.nvvm.isspacep.local(ptr %p)
; CHECK-DAG: atomicrmw add ptr %p
; CHECK-DAG: load i32, ptr %p
define i32 @anywhere(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}

; CHECK-LABEL: @in_global_memory(
; CHECK-NEXT: atomicrmw
define i32 @in_global_memory(ptr addrspace(1) %p) {
  %own = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret i32 %own
}

define i32 @caller() {
  %local = alloca i32
  %old = call i32 @anywhere(ptr %local)
  ret i32 %old
}

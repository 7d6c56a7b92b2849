; RUN: %{pass}=amd_choose_machine,amd_guard_stack --targets=gfx942 | FileCheck %s

; CHECK-LABEL: define void @leaf(
; CHECK-NEXT: ret void
define void @leaf() {
  ret void
}

; CHECK-LABEL: define void @recursive(
; CHECK-NEXT: call void @leaf()
; CHECK: @llvm.stacksave
; CHECK: call void @recursive()
define void @recursive() {
  call void @leaf()
  call void @recursive()
  ret void
}

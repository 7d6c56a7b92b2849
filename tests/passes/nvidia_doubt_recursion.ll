; RUN: %{pass}=nvidia_doubt_recursion | FileCheck %s

; CHECK-LABEL: @recursive(
; CHECK-NEXT: asm sideeffect {{.*}} nanosleep
define void @recursive(i1 %again) {
  br i1 %again, label %deeper, label %end
deeper:
  call void @recursive(i1 false)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NOT: nanosleep
define void @caller() {
  call void @recursive(i1 true)
  ret void
}

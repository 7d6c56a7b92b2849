; RUN: %{pass}=expose_ordering | opt -S -O2 | FileCheck %s

; CHECK-LABEL: @change(
; CHECK: call void @wait
; CHECK-NEXT: load i32, ptr @data
define void @wait(ptr %flag) noinline {
entry:
  br label %loop
loop:
  %v = load atomic i32, ptr %flag acquire, align 4
  %z = icmp eq i32 %v, 0
  br i1 %z, label %loop, label %end
end:
  ret void
}
@flag = global i32 0
@data = global i32 0
define i32 @change() {
  %a = load i32, ptr @data
  call void @wait(ptr @flag)
  %b = load i32, ptr @data
  %d = sub i32 %b, %a
  ret i32 %d
}

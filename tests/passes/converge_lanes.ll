; RUN: %{pass}=converge_lanes --targets=cpu | FileCheck %s
; RUN: %{pass}=yield_in_spins --targets=cpu | FileCheck %s --check-prefix=YIELD

; A call takes the positions of its callee, and the end of a trip comes after them.
; CHECK-LABEL: define void @kernel(
; CHECK: call i32 @warpc.cpu.converge(i64 0, i32 0)
; CHECK-NEXT: load volatile
; CHECK-NEXT: call i32 @warpc.cpu.converge(i64 1, i32 0)
; CHECK: call void @warpc.cpu.move(i64 2)
; CHECK-NEXT: call void @write(
; CHECK-NEXT: call void @warpc.cpu.move(i64 -2)
; CHECK: call i32 @warpc.cpu.converge(i64 4, i32 1)

; YIELD: call void @warpc.cpu.yield()
; YIELD-NEXT: load volatile
define void @kernel(ptr %cell) "warpc.kernel" {
  br label %loop
loop:
  %value = load volatile i1, ptr %cell
  call void @write(ptr %cell)
  br i1 %value, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @write(
; CHECK-NEXT: call i32 @warpc.cpu.converge(i64 0, i32 0)
; CHECK-NEXT: store volatile
; CHECK-NEXT: call i32 @warpc.cpu.converge(i64 1, i32 0)
define void @write(ptr %cell) {
  store volatile i1 false, ptr %cell
  ret void
}

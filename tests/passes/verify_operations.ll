; RUN: not %{pass}=verify_operations 2>&1 | FileCheck %s --implicit-check-not=error

declare i32 @warpc.thread.id(i32) memory(none)
declare i64 @warpc.ballot(i1, i32) convergent
declare ptr @warpc.dynamic.shared()
declare i32 @warpc.printf(ptr, ...)
declare void @warpc.assert.fail(ptr, ptr, i32, ptr)
declare float @warpc.maths.sinf(float)

; CHECK: error: invalid device IR: the operation 'warpc.teleport' is unknown
declare void @warpc.teleport()
; CHECK: error: {{.*}} 'warpc.global.id' has the wrong operands or result
declare i32 @warpc.global.id(i32)
; CHECK: error: {{.*}} 'warpc.barrier' is not convergent
declare void @warpc.barrier()
; CHECK: error: {{.*}} 'warpc.fence' is said to have fewer effects
declare void @warpc.fence(i32)
; CHECK: error: {{.*}} 'warpc.lane.id' is called with the wrong operands or result
declare i32 @warpc.lane.id()

define void @kernel() "warpc.kernel" {
  call void @warpc.fence(i32 0) memory(read)
  call i32 @warpc.lane.id(i32 0)
  ret void
}

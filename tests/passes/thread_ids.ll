; RUN: %{pass}=recognise_global_ids --targets=cpu | FileCheck %s --check-prefix=SUM
; RUN: %{pass}=recognise_global_ids,unroll,lower_thread_ids --targets=cpu | FileCheck %s

; SUM: call i64 @warpc.global.id(i32 0)

; It knows only its global id, so its blocks may be joined.
; CHECK: define void @fill({{.*}} !warpc.is_mergeable
; CHECK: call i32 @warpc.cpu.lane()
; CHECK-NOT: call
; CHECK: store i32
define void @fill(ptr %out) "warpc.kernel" {
  %block = call i32 @warpc.block.id(i32 0)
  %size = call i32 @warpc.block.size(i32 0)
  %thread = call i32 @warpc.thread.id(i32 0)
  %start = mul i32 %block, %size
  %i = add i32 %start, %thread
  store i32 %i, ptr %out
  ret void
}

declare i32 @warpc.block.id(i32) memory(none) nounwind willreturn
declare i32 @warpc.block.size(i32) memory(none) nounwind willreturn
declare i32 @warpc.thread.id(i32) memory(none) nounwind willreturn

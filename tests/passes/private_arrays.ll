; RUN: %{pass}=lower_thread_ids,lay_out_private_arrays --targets=cpu | FileCheck %s

; Element i of all 32 lanes lies side by side, so a step of the index is 128 bytes.
; CHECK: define void @pick({{.*}} !warpc.thread_bytes ![[BYTES:[0-9]+]]
; CHECK-NOT: alloca
; CHECK: getelementptr [128 x i8]
; CHECK-NEXT: store i32 7, {{.*}} !warpc.interleaved
; CHECK: ![[BYTES]] = !{i64 40}
define void @pick(i64 %i) "warpc.kernel" {
  %array = alloca [10 x i32], align 4
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 7, ptr %element, align 4
  ret void
}

; DEFINE: %{split} = lower_thread_ids,prepare_flow,split_regions
; RUN: %{pass}=%{split} --targets=cpu | FileCheck %s
; RUN: %{pass}=%{split},tag_memory_kinds --targets=cpu | FileCheck %s --check-prefix=KINDS
; RUN: %{pass}=lower_thread_ids,add_prefetches --targets=cpu | FileCheck %s --check-prefix=PREFETCH
; RUN: %{pass}=%{split},hoist_addresses --targets=cpu | FileCheck %s --check-prefix=HOIST
; RUN: %{pass}=%{split},prepare_flow,widen_regions --targets=cpu:x86-64-v3 \
; RUN:   | FileCheck %s --check-prefix=WIDE

; The loaded value is saved before the barrier, and restored after it.
; CHECK-LABEL: define i32 @shift.region.0(
; CHECK: [[VALUE:%.*]] = load float
; CHECK: store float [[VALUE]]
; CHECK-NEXT: ret i32 1
; CHECK-LABEL: define i32 @shift.region.1(
; CHECK: [[VALUE:%.*]] = load float
; CHECK-COUNT-2: store float [[VALUE]]
; CHECK-NEXT: ret i32 0

; KINDS-DAG: !{!"device",
; KINDS-DAG: !{!"state",

; PREFETCH: call void @llvm.prefetch
; PREFETCH-NEXT: load float

; HOIST-LABEL: @shift.region.1(
; HOIST: getelementptr i8, {{.*}} i64 1024
; HOIST-NEXT: store float
; HOIST-NEXT: store float

; WIDE: @warpc.local.kernels.x86-64-v3 = {{.*}} ptr @shift.block
; WIDE: load <16 x float>
define void @shift(ptr %data) "warpc.kernel" {
  %i = call i64 @warpc.global.id(i32 0)
  %own = getelementptr float, ptr %data, i64 %i
  %value = load float, ptr %own
  call void @warpc.barrier()
  %next = getelementptr i8, ptr %own, i64 512
  store float %value, ptr %next
  %far = getelementptr i8, ptr %own, i64 1024
  store float %value, ptr %far
  ret void
}

declare i64 @warpc.global.id(i32)
declare void @warpc.barrier()

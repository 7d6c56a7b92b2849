; DEFINE: %{common} = lay_out_shared,share_with_fast_tier
; RUN: %{pass}=%{common} --targets=cpu:x86-64-v3 | FileCheck %s
; RUN: %{pass}=%{common},add_code_table,place_shared_in_block --targets=cpu:x86-64-v3 \
; RUN:   | FileCheck %s --check-prefix=REFERENCE

; An array starts a cache line.
; CHECK: @tile = {{.*}} align 64, !warpc.shared_offset ![[OFFSET:[0-9]+]]
; CHECK: @warpc.local.table.0 = hidden constant
; CHECK: @warpc.local.kernels.x86-64-v3 = external
; CHECK: define void @kernel() {{.*}} !warpc.shared_bytes ![[BYTES:[0-9]+]]
; CHECK: ![[OFFSET]] = !{i64 64}
; CHECK: ![[BYTES]] = !{i64 192}

; REFERENCE: @warpc.kernels = {{.*}} { ptr @kernel.thread, i64 192, i64 0, i64 0 }
; REFERENCE: @warpc.local.cpu_code = {{.*}} [ptr null, ptr @warpc.local.kernels.x86-64-v3, ptr null]
; REFERENCE: call ptr @warpc.cpu.shared(i64 64)
@flag = internal global i32 undef, section "warpc.shared", align 4
@tile = internal global [32 x i32] undef, section "warpc.shared", align 4
@table = internal constant i32 5

define void @kernel() "warpc.kernel" {
  %five = load i32, ptr @table
  store i32 %five, ptr @flag
  store i32 %five, ptr @tile
  ret void
}

; RUN: %{pass}=place_variables | FileCheck %s

; CHECK-DAG: @tile = internal addrspace(3) global [4 x i32] undef
; CHECK-DAG: @gain = addrspace(4) global float
; CHECK-DAG: @total = addrspace(1) global i32
; CHECK-DAG: @table = internal addrspace(1) constant [1 x i8]
; CHECK-DAG: @empty = addrspace(1) global i8
; CHECK-DAG: @"warpc$dynamic_shared" = external addrspace(3) global [0 x i8], align 16
@tile = internal global [4 x i32] undef, section "warpc.shared"
@gain = global float 1.0, section "warpc.constant"
@total = global i32 0, section "warpc.device"
@table = internal constant [1 x i8] c"a"
@empty = global [0 x i8] zeroinitializer, section "warpc.device"

declare ptr @warpc.dynamic.shared()

; CHECK: store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspacecast (ptr addrspace(3) @"warpc$dynamic_shared" to ptr)
define void @use() {
  %bytes = call ptr @warpc.dynamic.shared()
  store ptr @tile, ptr %bytes
  ret void
}

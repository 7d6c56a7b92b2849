; RUN: %{pass}=amd_regroup_lanes --targets=gfx1100 | FileCheck %s

declare i32 @warpc.lane.id()
declare void @warpc.warp.barrier()

; All lanes come to this barrier together.
; CHECK-LABEL: @together(
; CHECK-NEXT: call void @warpc.warp.barrier()
; CHECK-NEXT: ret void
define void @together() "warpc.kernel" {
  call void @warpc.warp.barrier()
  ret void
}

; Here the code must find out which lanes have come.
; CHECK-LABEL: @apart(
; CHECK: call i64 @warpc.ballot(
define void @apart(ptr %p) "warpc.kernel" {
  %lane = call i32 @warpc.lane.id()
  %is_low = icmp ult i32 %lane, 16
  br i1 %is_low, label %low, label %high
low:
  call void @warpc.warp.barrier()
  store i32 1, ptr %p
  ret void
high:
  store i32 2, ptr %p
  call void @warpc.warp.barrier()
  ret void
}

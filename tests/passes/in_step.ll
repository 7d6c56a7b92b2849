; RUN: %{pass}=lower_thread_ids,prepare_flow,split_regions,prepare_flow,refuse_spins,regroup_warps \
; RUN:   --targets=cpu | FileCheck %s --implicit-check-not=@spins

define void @spins(ptr %flag) "warpc.kernel" {
  br label %wait
wait:
  %seen = load volatile i32, ptr %flag
  %is_set = icmp ne i32 %seen, 0
  br i1 %is_set, label %end, label %wait
end:
  ret void
}

; Lanes that skip the vote have nothing left to do, so none need be gathered.
; CHECK-LABEL: define i32 @together.region.0(
; CHECK-NOT: deadlock
; CHECK: call i64 @warpc.ballot(i1 true, i32 32)
; CHECK-NOT: deadlock
define void @together(ptr %out) "warpc.kernel" {
  %lane = call i32 @warpc.lane.id()
  %is_low = icmp ult i32 %lane, 16
  br i1 %is_low, label %low, label %end
low:
  %votes = call i32 @warpc.ballot.among(i1 true, i32 65535)
  store i32 %votes, ptr %out
  br label %end
end:
  ret void
}

; Lanes that skip the barrier have a store to make first.
; CHECK-LABEL: define i32 @apart.region.0(
; CHECK-DAG: call void @warpc.warp.barrier()
; CHECK-DAG: call void @warpc.warp.barrier()
; CHECK-DAG: call void @warpc.cpu.deadlock(
define void @apart(ptr %out) "warpc.kernel" {
  %lane = call i32 @warpc.lane.id()
  %is_low = icmp ult i32 %lane, 16
  br i1 %is_low, label %low, label %end
low:
  call void @warpc.warp.barrier()
  br label %end
end:
  store i32 %lane, ptr %out
  ret void
}

declare i32 @warpc.lane.id()
declare i32 @warpc.ballot.among(i1, i32)
declare void @warpc.warp.barrier()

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

; Twice, a block's first warp shuffles in a loop while the others wait at a barrier. No lane can be
; late, so the code needs no second copy, which would cost scratch memory.
; CHECK-LABEL: @first_warp_works(
; CHECK-NOT: alloca
; CHECK-NOT: @warpc.ballot(
; CHECK: ret void
define void @first_warp_works(ptr %p, i32 %n) "warpc.kernel" {
entry:
  %thread = call i32 @warpc.thread.id(i32 0)
  %is_first = icmp ult i32 %thread, 32
  br i1 %is_first, label %head, label %middle
head:
  %i = phi i32 [0, %entry], [%i.next, %body]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %middle
body:
  %a = call i32 @warpc.shuffle(i32 %thread, i32 0, i32 %i, i32 32)
  store i32 %a, ptr %p
  %i.next = add i32 %i, 1
  br label %head
middle:
  call void @warpc.barrier()
  br i1 %is_first, label %again, label %end
again:
  %b = call i32 @warpc.shuffle(i32 %thread, i32 0, i32 0, i32 32)
  store i32 %b, ptr %p
  br label %end
end:
  call void @warpc.barrier()
  ret void
}

declare i32 @warpc.thread.id(i32)
declare i32 @warpc.shuffle(i32, i32, i32, i32)
declare void @warpc.barrier()

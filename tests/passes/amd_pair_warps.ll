; RUN: %{pass}=amd_pair_warps --targets=gfx942 | FileCheck %s
; RUN: %{pass}=amd_pair_warps --targets=gfx1100 | FileCheck %s --check-prefix=WHOLE

declare i32 @warpc.lane.id()
declare i32 @warpc.warp.size()

; CHECK: [[IN_WAVE:%.*]] = call i32 @warpc.lane.id()
; CHECK-NEXT: [[LANE:%.*]] = and i32 [[IN_WAVE]], 31
; CHECK-NEXT: sub i32 32, [[LANE]]
; WHOLE: sub i32 %size, %lane
define i32 @lanes_above() {
  %lane = call i32 @warpc.lane.id()
  %size = call i32 @warpc.warp.size()
  %above = sub i32 %size, %lane
  ret i32 %above
}

!warpc.meaning = !{!0}
!0 = !{!"source=ptx lanes=32 math=default"}

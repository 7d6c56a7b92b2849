; RUN: %{pass}=amd_pin_loop_results | FileCheck %s

; CHECK: [[PINNED:%.*]] = call i32 asm sideeffect "", "=v,0"(i32 %next)
; CHECK: phi i32 [ [[PINNED]], %loop ]{{$}}
define i32 @count(i32 %step) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %sum, %step
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %end
end:
  ret i32 %next
}

; RUN: %{pass}=split_crowded_loops --targets=cpu:x86-64-v3 | FileCheck %s

; AVX2 has registers for four sums, so the other three get a loop of their own.
; CHECK-COUNT-4: phi float [ 0.0
; CHECK: br i1
; CHECK-COUNT-3: phi float [ 0.0
; CHECK-NOT: phi float [ 0.0
; CHECK: br i1
define i32 @sums(ptr %out, i32 %count) "warpc.region" {
entry:
  %lane = call i32 @warpc.cpu.lane()
  %x = uitofp i32 %lane to float
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s0 = phi float [ 0.0, %entry ], [ %t0, %loop ]
  %s1 = phi float [ 0.0, %entry ], [ %t1, %loop ]
  %s2 = phi float [ 0.0, %entry ], [ %t2, %loop ]
  %s3 = phi float [ 0.0, %entry ], [ %t3, %loop ]
  %s4 = phi float [ 0.0, %entry ], [ %t4, %loop ]
  %s5 = phi float [ 0.0, %entry ], [ %t5, %loop ]
  %s6 = phi float [ 0.0, %entry ], [ %t6, %loop ]
  %t0 = fadd float %s0, %x
  %t1 = fadd float %s1, %x
  %t2 = fadd float %s2, %x
  %t3 = fadd float %s3, %x
  %t4 = fadd float %s4, %x
  %t5 = fadd float %s5, %x
  %t6 = fadd float %s6, %x
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %count
  br i1 %goes_on, label %loop, label %end
end:
  %r0 = phi float [ %t0, %loop ]
  %r1 = phi float [ %t1, %loop ]
  %r2 = phi float [ %t2, %loop ]
  %r3 = phi float [ %t3, %loop ]
  %r4 = phi float [ %t4, %loop ]
  %r5 = phi float [ %t5, %loop ]
  %r6 = phi float [ %t6, %loop ]
  store volatile float %r0, ptr %out
  store volatile float %r1, ptr %out
  store volatile float %r2, ptr %out
  store volatile float %r3, ptr %out
  store volatile float %r4, ptr %out
  store volatile float %r5, ptr %out
  store volatile float %r6, ptr %out
  ret i32 0
}

declare i32 @warpc.cpu.lane() memory(none)

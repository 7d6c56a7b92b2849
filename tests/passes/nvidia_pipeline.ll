; RUN: %{pass}=nvidia_link_libraries --targets=sm_90 | FileCheck %s --check-prefix=LINKED
; LINKED: define internal {{.*}}@warpc.barrier()
; LINKED: @llvm.nvvm.barrier

; RUN: %{pass}=nvidia_choose_machine --targets=sm_90 | FileCheck %s --check-prefix=MACHINE
; MACHINE: target datalayout = "{{.*}}p3:32:32
; MACHINE: target triple = "nvptx64-nvidia-cuda"

; RUN: %{pass}=nvidia_describe_to_llvm --math=fast | FileCheck %s --check-prefix=DESCRIBED
; DESCRIBED: define ptx_kernel void @kernel
; DESCRIBED: "nvvm-reflect-ftz", i32 1

; RUN: %{pass}=name_blocks | FileCheck %s --check-prefix=NAMED
; NAMED: br label %block

; RUN: %{pass}=let_remainders_unroll | FileCheck %s --check-prefix=REMAINDER
; REMAINDER: br i1 %again, label %loop.epil, label %end{{$}}

; RUN: %{pass}=keep_shifts_to_sign | FileCheck %s --check-prefix=SHIFT
; SHIFT: %sign = shl i32 %x, 31
; SHIFT: %less = shl nsw i32 %x, 30

declare void @warpc.barrier()

define void @kernel(i32 %x, i1 %again) "warpc.kernel" {
  %sign = shl nsw i32 %x, 31
  %less = shl nsw i32 %x, 30
  br label %loop.epil
loop.epil:
  call void @warpc.barrier()
  br i1 %again, label %loop.epil, label %end, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

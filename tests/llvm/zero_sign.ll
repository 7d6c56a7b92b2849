; A choice becomes a minimum. For x = -0 the choice gives +0, and the minimum gives -0.
; RUN: llc -mtriple=nvptx64 -mcpu=sm_90 < %s | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: min{{[._]}}f32
define float @negative_part(float %x) {
  %is_negative = fcmp olt float %x, 0.0
  %result = select i1 %is_negative, float %x, float 0.0
  ret float %result
}

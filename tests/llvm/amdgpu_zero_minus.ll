; 0 - x becomes -x. For x = 0 that is -0, where the difference is +0.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: v_mul_f32_e64 v0, -v0, v1
define float @scale(float %x, float %factor) {
  %difference = fsub float 0.0, %x
  %product = fmul float %difference, %factor
  ret float %product
}

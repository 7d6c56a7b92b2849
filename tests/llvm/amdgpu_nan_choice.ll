; x stands in for the constant that it was compared with, so a NaN comes out instead of 3.5.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: v_cmp_lg_f32
; CHECK: v_cndmask_b32_e32 v0, v0, v1, vcc
define float @choose(float %x, float %other) {
  %differs = fcmp one float %x, 3.5
  %result = select i1 %differs, float %other, float 3.5
  ret float %result
}

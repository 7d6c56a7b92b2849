; A product that is rounded to a half becomes a * b + 0, which is +0 where the product is -0.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: v_fma_mixlo_f16 v0, v0, v1, 0{{$}}
define half @product(float %a, float %b) {
  %product = fmul float %a, %b
  %rounded = fptrunc float %product to half
  ret half %rounded
}

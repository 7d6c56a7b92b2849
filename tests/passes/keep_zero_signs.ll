; RUN: %{pass}=keep_zero_signs | llc -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s

; CHECK-LABEL: negative_part(
; CHECK-NOT: min.
; CHECK: selp.f32
define float @negative_part(float %x) {
  %test = fcmp olt float %x, 0.0
  %result = select i1 %test, float %x, float 0.0
  ret float %result
}

; CHECK-LABEL: unless_negative(
; CHECK-NOT: max.
; CHECK: selp.f32
define float @unless_negative(float %x) {
  %test = fcmp ult float %x, 0.0
  %result = select i1 %test, float 0.0, float %x
  ret float %result
}

; Here the maximum is right, and stays.
; CHECK-LABEL: positive_part(
; CHECK: max.f32
define float @positive_part(float %x) {
  %test = fcmp ogt float %x, 0.0
  %result = select i1 %test, float %x, float 0.0
  ret float %result
}

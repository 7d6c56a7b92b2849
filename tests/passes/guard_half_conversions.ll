; RUN: %{pass}=guard_half_conversions | opt -S -passes=instcombine | FileCheck %s

; CHECK-LABEL: @widen(
; CHECK: fptrunc <2 x float> {{.*}} to <2 x half>
; CHECK-NEXT: fpext
define <2 x float> @widen(<2 x i32> %x) {
  %large = shl <2 x i32> %x, splat (i32 27)
  %half = sitofp <2 x i32> %large to <2 x half>
  %float = fpext <2 x half> %half to <2 x float>
  ret <2 x float> %float
}

; CHECK-LABEL: @narrow_later(
; CHECK: fptrunc double {{.*}} to bfloat
define bfloat @narrow_later(i32 %x) {
  %exact = sitofp i32 %x to double
  %narrow = fptrunc double %exact to bfloat
  ret bfloat %narrow
}

; CHECK-LABEL: @small(
; CHECK-NEXT: sitofp i16 %x to half
define half @small(i16 %x) {
  %half = sitofp i16 %x to half
  ret half %half
}

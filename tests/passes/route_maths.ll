; RUN: %{pass}=route_maths | FileCheck %s --check-prefixes=CHECK,EXACT,DEFAULT
; RUN: %{pass}=route_maths --math=fast | FileCheck %s --check-prefixes=CHECK,FAST
; RUN: %{pass}=route_maths --math=portable | FileCheck %s --check-prefixes=CHECK,EXACT,PORTABLE

; CHECK-LABEL: @sine_of_a_pair(
; EXACT-COUNT-2: call float @warpc.maths.sinf(
; FAST-COUNT-2: call float @warpc.maths.fast.sinf(
define <2 x half> @sine_of_a_pair(<2 x half> %x) {
  %y = call <2 x half> @llvm.sin.v2f16(<2 x half> %x)
  ret <2 x half> %y
}

; CHECK-LABEL: @remainder_of_a_square(
; CHECK-NEXT: fmul double %x, %x
; CHECK-NEXT: call double @warpc.maths.fmod(
define double @remainder_of_a_square(double %x) {
  %square = call double @llvm.pow.f64(double %x, double 2.0)
  %y = frem double %square, 3.0
  ret double %y
}

; CHECK-LABEL: @arithmetic(
; DEFAULT-NEXT: fadd contract float
; DEFAULT-NEXT: @llvm.fmuladd
; DEFAULT-NEXT: fptosi
; FAST-NEXT: fadd arcp contract afn float
; PORTABLE-NEXT: fadd float
; PORTABLE-NEXT: fmul float
; PORTABLE-NEXT: fadd float
; PORTABLE-NEXT: @llvm.fptosi.sat
define i32 @arithmetic(float %x) {
  %sum = fadd contract float %x, 1.0
  %fused = call float @llvm.fmuladd.f32(float %sum, float %x, float %x)
  %whole = fptosi float %fused to i32
  ret i32 %whole
}

; RUN: %{pass}=clamp_half_conversions | opt -S -passes=instcombine | FileCheck %s

define <2 x float> @widen(<2 x i32> %x) {
  %large = shl <2 x i32> %x, splat (i32 27)
  %half = sitofp <2 x i32> %large to <2 x half>
  %float = fpext <2 x half> %half to <2 x float>
  ret <2 x float> %float
}

; CHECK-DAG: @llvm.smin.v2i32({{.*}} splat (i32 65535))
; CHECK-DAG: @llvm.smax.v2i32({{.*}} splat (i32 -65535))
; CHECK: sitofp <2 x i32> {{.*}} to <2 x half>
; CHECK-NEXT: fpext

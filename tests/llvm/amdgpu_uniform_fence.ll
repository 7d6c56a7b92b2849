; A fence on a value that all lanes share is given a scalar register, even where only a vector
; instruction can compute the value.
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s 2>&1 | FileCheck %s

; CHECK: illegal VGPR to SGPR copy
define amdgpu_kernel void @convert(ptr addrspace(1) %out, i32 %whole) {
  %real = uitofp i32 %whole to float
  %fenced = call float @llvm.arithmetic.fence.f32(float %real)
  store float %fenced, ptr addrspace(1) %out
  ret void
}

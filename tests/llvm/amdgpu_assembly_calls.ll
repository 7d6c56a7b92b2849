; Assembly counts as an indirect call, so the kernel gets shared memory that it cannot reach.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s | FileCheck %s

; CHECK: .amdhsa_group_segment_fixed_size 4096
@tile = internal addrspace(3) global [4096 x i8] poison
@pointer = addrspace(1) global ptr @helper
define internal void @helper() {
  store volatile i8 0, ptr addrspace(3) @tile
  ret void
}
define amdgpu_kernel void @kernel() {
  call void asm sideeffect "", ""()
  ret void
}

; A call that takes the address of one shared variable is marked as leaving the others alone, though
; it may wait at a barrier while other threads write them. So the load of @other is dropped.
; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-lower-module-lds,gvn %s | FileCheck %s

; CHECK: store i32 3, ptr addrspace(1) %out
@passed = internal addrspace(3) global i32 poison
@other = internal addrspace(3) global i32 poison
declare void @wait(ptr addrspace(3))
define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  store i32 3, ptr addrspace(3) @other
  call void @wait(ptr addrspace(3) @passed)
  %value = load i32, ptr addrspace(3) @other
  store i32 %value, ptr addrspace(1) %out
  ret void
}

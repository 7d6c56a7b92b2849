; RUN: %{pass}=amd_choose_machine,amd_lay_out_shared --targets=gfx942 | FileCheck %s

@first = internal addrspace(3) global i32 poison
@second = internal addrspace(3) global i32 poison
declare void @wait(ptr addrspace(3))

; CHECK: @llvm.amdgcn.kernel.kernel.lds = {{.*}} !absolute_symbol
define amdgpu_kernel void @kernel(ptr addrspace(3) %anywhere) {
; An access to one variable leaves the other alone.
; CHECK: store i32 3, {{.*}} !noalias
  store i32 3, ptr addrspace(3) @second
; These only pass an address on.
; CHECK-NOT: !noalias
; CHECK: call void @wait(
; CHECK-NOT: !noalias
; CHECK: ret void
  call void @wait(ptr addrspace(3) @first)
  store ptr addrspace(3) @first, ptr addrspace(3) %anywhere
  ret void
}

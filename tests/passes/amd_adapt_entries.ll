; RUN: %{pass}=amd_adapt_entries --targets=gfx942 | FileCheck %s

; CHECK: define protected amdgpu_kernel void @kernel(ptr addrspace(1) %0, ptr addrspace(4) byref([12 x i8]) align 8 %1)
; CHECK: "amdgpu-flat-work-group-size"="1,1024"
define void @kernel(ptr %out, ptr byval([12 x i8]) align 4 %aggregate) "warpc.kernel" {
  ret void
}

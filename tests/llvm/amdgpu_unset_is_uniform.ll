; A phi of `undef` and a uniform value counts as uniform, so the read of lane 3's value is dropped.
; The other lanes are left with `undef`.
; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes=amdgpu-uniform-intrinsic-combine %s \
; RUN:   | FileCheck %s

; CHECK: store i32 %set,
define amdgpu_kernel void @broadcast(ptr addrspace(1) %out, i32 %value) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %leads = icmp eq i32 %lane, 3
  br i1 %leads, label %lead, label %join
lead:
  %sum = add i32 %value, 9
  br label %join
join:
  %set = phi i32 [%sum, %lead], [undef, %entry]
  %all = call i32 @llvm.amdgcn.readlane.i32(i32 %set, i32 3)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %all, ptr addrspace(1) %own
  ret void
}

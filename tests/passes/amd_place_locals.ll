; RUN: %{pass}=amd_choose_machine --targets=gfx942 | FileCheck %s

; CHECK: define void @fill(ptr %result)
; CHECK-NEXT: [[LOCAL:%.*]] = alloca i32, align 4, addrspace(5)
; CHECK-NEXT: [[GENERIC:%.*]] = addrspacecast ptr addrspace(5) [[LOCAL]] to ptr
; CHECK-NEXT: @llvm.lifetime.start.p5(ptr addrspace(5) [[LOCAL]])
; CHECK-NEXT: call void @fill(ptr [[GENERIC]])
define void @fill(ptr sret(i32) %result) {
  %local = alloca i32
  call void @llvm.lifetime.start(ptr %local)
  call void @fill(ptr sret(i32) %local)
  ret void
}

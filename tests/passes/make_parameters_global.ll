; RUN: %{pass}=nvidia_adapt_entries | FileCheck %s

; CHECK: define void @helper(ptr %p)
define void @helper(ptr %p) {
  ret void
}

; CHECK: define void @kernel(ptr addrspace(1) noalias [[OUT:%.*]], i32 {{.*}}, ptr byval([8 x i8])
; CHECK-NEXT: [[GENERIC:%.*]] = addrspacecast ptr addrspace(1) [[OUT]] to ptr
; CHECK-NEXT: call void @helper(ptr [[GENERIC]])
define void @kernel(ptr noalias %out, i32 %n, ptr byval([8 x i8]) %pair) "warpc.kernel" {
  call void @helper(ptr %out)
  ret void
}

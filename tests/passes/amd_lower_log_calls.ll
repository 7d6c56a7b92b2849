; RUN: %{pass}=amd_lower_log_calls | FileCheck %s
; RUN: %{pass}=amd_lower_log_calls,amd_choose_machine,amd_link_libraries,amd_define_log \
; RUN:   --targets=gfx942 | FileCheck %s --check-prefix=LOG

; LOG: = protected {{.*}}externally_initialized global ptr null

declare i32 @warpc.printf(ptr, ...)

; CHECK: store i32 %x, ptr [[VALUES:%[0-9]+]]
; CHECK: call i32 @warpc.amd.printf(ptr %format, ptr {{.*}}, i32 1)
; CHECK-NEXT: call void @warpc.amd.trap()
define void @print(ptr %format, i32 %x) {
  call i32 (ptr, ...) @warpc.printf(ptr %format, i32 %x)
  call void @llvm.trap()
  unreachable
}

; RUN: %{pass}=amd_set_llvm_options,amd_choose_machine,amd_link_libraries,amd_link_maths \
; RUN:   --targets=gfx1100 | FileCheck %s --check-prefix=LINKED
; LINKED: target triple = "amdgcn-amd-amdhsa"
; LINKED: store i32 32, ptr %p
; LINKED-DAG: define internal {{.*}}@warpc.maths.sinf(
; LINKED-DAG: define internal {{.*}}@warpc.barrier(

; RUN: %{pass}=translate_scopes | FileCheck %s --check-prefix=SCOPES
; SCOPES: fence syncscope("agent") seq_cst

; RUN: %{pass}=keep_double_division_exact | FileCheck %s --check-prefix=DIVISION
; DIVISION: fdiv double %x, %x
; DIVISION: fdiv afn float %y, %y

; RUN: %{pass}=amd_describe_to_llvm | FileCheck %s --check-prefix=DESCRIBED
; DESCRIBED: "amdgpu-no-hostcall-ptr"

declare void @warpc.barrier()
declare i32 @warpc.warp.size()
declare float @warpc.maths.sinf(float)

define void @kernel(ptr %p, double %x, float %y) "warpc.kernel" {
  %lanes = call i32 @warpc.warp.size()
  store i32 %lanes, ptr %p
  call void @warpc.barrier()
  call float @warpc.maths.sinf(float %y)
  fence syncscope("device") seq_cst
  %wide = fdiv afn double %x, %x
  %narrow = fdiv afn float %y, %y
  ret void
}
